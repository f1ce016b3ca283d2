package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"sluice/engine/column"
	"sluice/engine/connect/cache"
	"sluice/engine/connect/dimension"
	"sluice/engine/connect/excel"
	"sluice/engine/connect/flatfile"
	"sluice/engine/connect/sqldb"
	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/engine/transform"
	"sluice/engine/transform/join"
)

// CarryRenames finds the columns to which the draft's settings of a component give other names than
// the workspace's do, and rewrites all that follows it to use the new ones. If that would mix up columns, it says why and changes nothing.
func (d *Draft) CarryRenames(component string) error {
	before := d.workspace.document(d.workspace.project).Plan(d.View.Package, d.workspace.Catalog.lastKnown(func() {})).Task(d.View.Task).Graph
	traceOf := func(n *flow.Node) []traced {
		settings, _ := n.Kind.Decode(n.Component.Settings)
		return trace(settings, n.Inputs, n.Shape.Columns)
	}
	edited := d.Plan(d.View.Task).Graph.Node(component)
	given := map[string]renames{component: renamesBetween(traceOf(before.Node(component)), traceOf(edited))}
	carried := d.Draft()
	for _, node := range before.Order() {
		r := arrivingAt(node, given)
		if r == nil {
			continue
		}
		changeSettings(node.Kind.Kind, &carried.Task().Component(node.Name).Settings, func(settings any) {
			given[node.Name] = r.rewrite(settings)
			if s, fillsCache := settings.(*cache.TransformSettings); fillsCache {
				carried.renameCached(s.Connection, r.renamed[0], r.before[0].Columns)
			}
		})
		if r.confused != "" {
			return fmt.Errorf("%s matches columns by name, and would now take another for its %q; choose a name that its other inputs do not have", node.Name, r.confused)
		}
	}
	carried.Commit()
	return nil
}

// renaming is a change to the names of the columns that arrive at a component. Each list has an entry per input.
type renaming struct {
	renamed       []renames
	before, after []flow.Input
	// known is set if all the columns are, and not only those that are renamed.
	known bool
	// confused names a column of a Union All that no settings could keep as it was.
	confused string
}

// arrivingAt returns what the renames that components give mean for a node, or nil if nothing.
func arrivingAt(node *flow.Node, given map[string]renames) *renaming {
	r, affected := &renaming{known: true}, false
	for _, input := range node.Inputs {
		renamed := maps.Clone(given[input.From])
		if input.Columns == nil {
			r.known = false
			for _, name := range slices.Sorted(maps.Keys(renamed)) {
				input.Columns = append(input.Columns, column.Column{Name: name})
			}
		}
		maps.DeleteFunc(renamed, func(from, _ string) bool { return !slices.Contains(input.Columns.Names(), from) })
		r.renamed, r.before = append(r.renamed, renamed), append(r.before, input)
		r.after, affected = append(r.after, flow.Input{From: input.From, Columns: renamed.applyTo(input.Columns)}), affected || len(renamed) > 0
	}
	if !affected {
		return nil
	}
	return r
}

// rewrite makes settings do with the new names what they did with the old, and returns the names that then change in their output.
func (r *renaming) rewrite(settings any) renames {
	if s, isUnion := settings.(*transform.UnionAllSettings); isUnion && len(s.Columns) == 0 && r.aligns() {
		given := renames{}
		for _, renamed := range r.renamed {
			maps.Copy(given, renamed)
		}
		return given
	}
	before := trace(settings, r.before, nil)
	r.prepare(settings)
	for _, field := range spec.Fields(settings) {
		if input := field.Input(); input >= 0 {
			r.renamed[input].follow(field, r.before[input].Columns)
		} else if _, isExpression := field.Value().(spec.Expression); isExpression {
			field.Set(expr.RenameColumns(field.Text(), r.before[0].Columns, r.after[0].Columns.Names()))
		}
	}
	given, after := renames{}, trace(settings, r.after, nil)
	for i := range min(len(before), len(after)) {
		if before[i].name != after[i].name {
			given[before[i].name] = after[i].name
		}
	}
	return given
}

// prepare writes down what settings leave to a column's name, where the new one would change that.
func (r *renaming) prepare(settings any) {
	switch s := settings.(type) {
	case *sqldb.DestinationSettings:
		r.pinMappings(&s.Columns)
	case *flatfile.DestinationSettings:
		// A file that is written anew takes the new names, and one that is added to must keep its own.
		if s.Mode == "append" {
			r.pinMappings(&s.Columns)
		}
	case *excel.DestinationSettings:
		if s.Mode == excel.Append {
			r.pinMappings(&s.Columns)
		}
	case *transform.UnpivotSettings:
		// A column's name is the default for its key, which is data.
		for i, c := range s.Columns {
			if name := spelling(r.before[0].Columns, string(c.Input)); r.renamed[0][name] != "" {
				s.Columns[i].Key = cmp.Or(c.Key, name)
			}
		}
	case *dimension.Settings:
		for i := range s.Keys {
			r.pinTarget(&s.Keys[i].Mapping)
		}
		for i := range s.Attributes {
			r.pinTarget(&s.Attributes[i].Mapping)
		}
	case *transform.DerivedColumnSettings:
		for i := range s.Columns {
			r.keepRole(&s.Columns[i].Name)
		}
	case *transform.DataConversionSettings:
		for i := range s.Columns {
			r.keepRole(&s.Columns[i].As)
		}
	case *join.Settings:
		r.prepareJoin(s)
	case *transform.UnionAllSettings:
		r.rewriteUnion(s)
	}
}

func (r *renaming) pinMappings(mappings *[]flow.Mapping) {
	if len(*mappings) == 0 && r.known {
		*mappings = byName(r.before[0].Columns)
	}
	for i := range *mappings {
		r.pinTarget(&(*mappings)[i])
	}
}

// byName returns the mappings that a destination has while it lists none.
func byName(input column.Schema) (mappings []flow.Mapping) {
	for _, c := range input {
		mappings = append(mappings, flow.Mapping{Input: spec.InputColumn(c.Name)})
	}
	return mappings
}

func (r *renaming) pinTarget(m *flow.Mapping) {
	if r.renamed[0][spelling(r.before[0].Columns, string(m.Input))] != "" {
		m.Target = cmp.Or(m.Target, string(m.Input))
	}
}

// keepRole sees that a result which replaced an input column still does, and that one which was new still is.
func (r *renaming) keepRole(name *string) {
	if to := r.renamed[0][*name]; to != "" {
		*name = to
	} else if now := r.after[0].Columns.Names(); slices.Contains(now, *name) && !slices.Contains(r.before[0].Columns.Names(), *name) {
		*name = column.UnusedName(*name, now)
	}
}

// renameCached follows renamed columns into a cache's index, and into the Lookups that read it.
func (d *Draft) renameCached(connection spec.ConnectionName, renamed renames, columns column.Schema) {
	if declared := d.Project.Connection(string(connection)); declared != nil && declared.Kind == cache.ConnectionKind.Name {
		changeSettings(cache.ConnectionKind.Kind, &declared.Settings, func(settings any) {
			for _, field := range spec.Fields(settings) {
				if field.Key == "index" {
					renamed.follow(field, columns)
				}
			}
		})
	}
	for _, pkg := range d.Project.Packages {
		for task := range pkg.AllTasks() {
			for i, component := range task.Components {
				if component.Kind != lookup.Kind.Name {
					continue
				}
				changeSettings(lookup.Kind.Kind, &task.Components[i].Settings, func(settings any) {
					if settings.(*lookup.Settings).Connection == connection {
						renameStored(settings, renamed, columns)
					}
				})
			}
		}
	}
}
