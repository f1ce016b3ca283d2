// Package spec is how a kind of component, task or connection describes itself: its
// name, help and typed settings. It also holds the words that planning is done
// in: problems, parameter values and the catalog of tables and files.
package spec

import (
	"fmt"

	"sluice/project"
)

// Kind describes one kind of component, task or connection. The toolbox, the default
// editor and validation all come from it.
type Kind struct {
	// Name is the kind as a project file spells it.
	Name string
	// Title is the kind as the designer shows it.
	Title string
	Help  string
	Icon  string
	// Aliases are other words to search by, such as SSIS's names.
	Aliases []string
	// Hidden keeps the designer from offering the kind, which only an import makes.
	Hidden bool
	// NewSettings returns a pointer to empty settings. See Field for their tags.
	NewSettings func() any
}

func (k Kind) name() string { return k.Name }

// FindKind returns the kind with that name. what says what they are kinds of.
func FindKind[K interface{ name() string }](what string, kinds []K, name string) (none K, err error) {
	var names []string
	for _, kind := range kinds {
		if kind.name() == name {
			return kind, nil
		}
		names = append(names, kind.name())
	}
	return none, fmt.Errorf("there is no kind of %s %q%s", what, name, project.Suggest(name, names))
}

// Offer is something that a connection can be used for. A ConnectionName
// setting names the one it needs in its "needs" tag.
type Offer string

// The offers.
const (
	// Rows is any connection that rows can be read from.
	Rows     Offer = "rows"
	Database Offer = "database"
	Cache    Offer = "cache"
	FlatFile Offer = "flat file"
	Workbook Offer = "workbook"
)
