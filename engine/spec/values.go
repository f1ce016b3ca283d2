package spec

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/project"
)

// Values holds what ${name} stands for, each a vector of one row. A nil
// vector is a name that is declared but has no value.
type Values map[string]*column.Vector

func (v Values) lookUp(name string) (*column.Vector, error) {
	name = strings.TrimSpace(name)
	value, declared := v[name]
	switch {
	case !declared:
		return nil, fmt.Errorf("there is no parameter %q%s", name, project.Suggest(name, slices.Sorted(maps.Keys(v))))
	case value == nil:
		return nil, fmt.Errorf("the parameter %q has no value; give it a default, or pass --param %s=VALUE", name, name)
	}
	return value, nil
}

// Expand replaces each ${name} in text. $${ stands for a plain ${.
func (v Values) Expand(text string) (string, error) {
	var expanded []byte
	for {
		before, rest, found := strings.Cut(text, "${")
		expanded = append(expanded, before...)
		if !found {
			return string(expanded), nil
		}
		if strings.HasSuffix(before, "$") {
			expanded, text = append(expanded, '{'), rest
			continue
		}
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return "", errors.New("a ${ has no closing }; write $${ for a plain ${")
		}
		value, err := v.lookUp(name)
		if err != nil {
			return "", err
		}
		if !value.IsNull(0) {
			expanded = value.AppendText(expanded, 0)
		}
		text = after
	}
}

// LoneName returns the name in text that is just ${name}.
func LoneName(text string) (string, bool) {
	rest, opened := strings.CutPrefix(text, "${")
	name, after, closed := strings.Cut(rest, "}")
	return strings.TrimSpace(name), opened && closed && after == ""
}

// Arguments returns the values for the ? markers of some SQL.
func (v Values) Arguments(written []project.Literal) ([]*column.Vector, error) {
	arguments := make([]*column.Vector, len(written))
	for i, literal := range written {
		var err error
		if arguments[i], err = v.Argument(literal); err != nil {
			return nil, fmt.Errorf("parameter %d: %w", i+1, err)
		}
	}
	return arguments, nil
}

// Argument returns the value for a ? in SQL. A lone ${name} keeps its type.
func (v Values) Argument(written project.Literal) (*column.Vector, error) {
	if name, ok := LoneName(written.Text); ok {
		return v.lookUp(name)
	}
	if written.Bare {
		for _, kind := range []column.Kind{column.Int, column.Float, column.Bool} {
			if value, err := column.ParseValue(written.Text, column.Of(kind)); err == nil {
				return value, nil
			}
		}
	}
	text, err := v.Expand(written.Text)
	if err != nil {
		return nil, err
	}
	return column.ParseValue(text, column.Of(column.Text))
}

// checkSQL catches a parameter written into SQL, where it would be taken as plain text.
func (v Values) checkSQL(statement SQL) error {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		if strings.Contains(string(statement), "${"+name+"}") {
			return fmt.Errorf("SQL does not take ${%s}; write ? there and list ${%s} under parameters", name, name)
		}
	}
	return nil
}
