package workspace

import (
	"cmp"
	"slices"

	"sluice/engine/column"
	"sluice/engine/spec"
)

// renames has the new name of each column that has one, by its old.
type renames map[string]string

// renamesBetween pairs the columns of one origin whose names differ.
func renamesBetween(before, after []traced) renames {
	found := renames{}
	fresh := slices.DeleteFunc(slices.Clone(after), func(c traced) bool { return slices.Contains(before, c) })
	for _, old := range before {
		if i := slices.IndexFunc(fresh, func(c traced) bool { return c.origin == old.origin }); i >= 0 && !slices.Contains(after, old) {
			found[old.name] = fresh[i].name
			fresh = slices.Delete(fresh, i, i+1)
		}
	}
	return found
}

// applyTo returns columns under their new names.
func (r renames) applyTo(columns column.Schema) column.Schema {
	columns = slices.Clone(columns)
	for i, c := range columns {
		columns[i].Name = cmp.Or(r[c.Name], c.Name)
	}
	return columns
}

// follow rewrites a setting that names one of the columns.
func (r renames) follow(field spec.Field, columns column.Schema) {
	if to := r[spelling(columns, field.Text())]; to != "" {
		field.Set(to)
	}
}
