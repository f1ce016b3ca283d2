package flatfile

import (
	"fmt"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/project"
)

// inNamedOrder returns a mapping for each of the connection's fields or column names, if it lists them. One that no column fills has noInput.
func (f *File) inNamedOrder(mapped []flow.Mapped) ([]flow.Mapped, error) {
	names, noun := f.settings.Names, "column"
	if f.ruler != nil {
		names, noun = f.ruler.names, "field"
	}
	if len(names) == 0 {
		return mapped, nil
	}
	ordered := make([]flow.Mapped, len(names))
	for i, name := range names {
		ordered[i] = flow.Mapped{Input: noInput, Target: name}
	}
	for _, m := range mapped {
		position := column.FindName(names, m.Target)
		if position < 0 {
			return nil, fmt.Errorf("the connection has no %s %q%s", noun, m.Target, project.Suggest(m.Target, names))
		} else if ordered[position].Input != noInput {
			return nil, fmt.Errorf("two columns go to the %s %q", noun, names[position])
		}
		ordered[position].Input = m.Input
	}
	return ordered, nil
}
