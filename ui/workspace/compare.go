package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"sluice/engine/column"
	"sluice/engine/connect/dimension"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Difference is how a component's table or file differs from what the project knew of it.
type Difference struct {
	Node *flow.Node
	// Missing are the columns that the component uses and that are gone, and Dropped those that it did not use.
	Missing []Missing
	Dropped []string
	Added   []Added
	Retyped []Retyped
	// Spare names the columns that could stand in for a missing one.
	Spare []string
	// expected is the columns that the component uses, in order.
	expected column.Schema
}

// Missing is a column that is gone. The component is to use the one named Use, or none if Remove is set.
type Missing struct {
	Name, Use         string
	Removable, Remove bool
}

// Added is a new column. Take says that the component is to read or write it, which it can if Usable is set.
type Added struct {
	column.Column
	Usable, Take bool
}

// Retyped is a column that has another type now.
type Retyped struct {
	Name     string
	From, To column.Type
}

// IsMismatch reports whether a problem is about a column that a component's table or file lacks.
func (w *Workspace) IsMismatch(problem spec.Problem) bool {
	graph := View{Package: problem.Package, Task: problem.Task}.graph(w.analysis)
	if graph == nil || graph.Node(problem.Component) == nil {
		return false
	}
	difference := w.Compare(graph.Node(problem.Component))
	return difference != nil && slices.ContainsFunc(difference.Missing, func(m Missing) bool { return strings.Contains(problem.Message, `"`+m.Name+`"`) })
}

// Compare returns how a component's table or file has changed, as far as the catalog knows, with what to do about it. It is nil if it has not.
func (w *Workspace) Compare(node *flow.Node) *Difference {
	now := node.Shape.Columns
	if node.Dataset == nil || now == nil {
		return nil
	}
	var former column.Schema
	if known := w.Catalog.answers[digest(node.Dataset.Key())]; known != nil {
		former = known.former
	}
	d := &Difference{Node: node, expected: expectedBy(node, former)}
	used := map[string]bool{}
	for _, c := range d.expected {
		if i := now.Find(c.Name); i >= 0 {
			used[now[i].Name] = true
		} else {
			d.Missing = append(d.Missing, Missing{Name: c.Name, Removable: isRemovable(node.Settings, c.Name)})
		}
	}
	for _, c := range former {
		if i := now.Find(c.Name); i < 0 && d.expected.Find(c.Name) < 0 {
			d.Dropped = append(d.Dropped, c.Name)
		} else if i >= 0 && now[i].Type != c.Type {
			d.Retyped = append(d.Retyped, Retyped{now[i].Name, c.Type, now[i].Type})
		}
	}
	d.findAdded(former, used)
	if d.propose(); len(d.Missing)+len(d.Dropped)+len(d.Added)+len(d.Retyped) == 0 {
		return nil
	}
	return d
}

// findAdded lists the unused columns that are new. Without the former columns to go by, any may be.
func (d *Difference) findAdded(former column.Schema, used map[string]bool) {
	chosen := sourceColumns(d.Node.Settings)
	_, isDestination := d.Node.Settings.(*sqldb.DestinationSettings)
	unknown := len(d.Missing) > 0 && (former == nil || slices.Equal(former, d.Node.Shape.Columns))
	for _, c := range d.Node.Shape.Columns {
		if used[c.Name] {
			continue
		}
		if d.Spare = append(d.Spare, c.Name); unknown || former != nil && former.Find(c.Name) < 0 {
			mappable := isDestination && d.Node.Input.Find(c.Name) >= 0
			d.Added = append(d.Added, Added{c, chosen != nil || mappable, chosen != nil && len(*chosen) == 0 || mappable && !unknown})
		}
	}
}

// expectedBy lists the stored columns that a component uses.
func expectedBy(node *flow.Node, former column.Schema) (expected column.Schema) {
	settings, _ := node.Kind.Decode(node.Component.Settings)
	spellOut(settings, node.Input, former)
	listed := map[string]bool{"": true}
	for _, field := range spec.Fields(settings) {
		if name := field.Text(); field.Stored() && !listed[name] && !strings.Contains(name, "${") {
			expected, listed[name] = append(expected, column.Column{Name: name}), true
		}
	}
	return expected
}

// spellOut writes down the stored columns that settings leave to be found by name.
func spellOut(settings any, input, stored column.Schema) {
	if chosen := sourceColumns(settings); chosen != nil {
		*chosen = orAll(*chosen, stored)
	}
	pin := func(m *flow.Mapping) { m.Target = cmp.Or(m.Target, string(m.Input)) }
	switch s := settings.(type) {
	case *sqldb.DestinationSettings:
		s.Columns = orDefault(s.Columns, func() []flow.Mapping { return byName(input) })
		for i := range s.Columns {
			pin(&s.Columns[i])
		}
	case *dimension.Settings:
		for i := range s.Keys {
			pin(&s.Keys[i].Mapping)
		}
		for i := range s.Attributes {
			pin(&s.Attributes[i].Mapping)
		}
	}
}

// isRemovable reports whether a component can do without a stored column, as it cannot without a key.
func isRemovable(settings any, name string) bool {
	return !slices.ContainsFunc(spec.Fields(settings), func(field spec.Field) bool {
		return field.Stored() && field.Text() == name && !slices.Contains([]string{"columns", "returns", "attributes"}, field.Key)
	})
}

// Letters returns a name without its case and what parts its words.
func Letters(name string) string { return separators.Replace(strings.ToLower(name)) }

var separators = strings.NewReplacer(" ", "", "_", "", "-", "")

// propose gives each missing column the new one whose name is most like its own, if any is much like it.
func (d *Difference) propose() {
	const least = 0.5
	type pair struct {
		missing, added int
		likeness       float64
	}
	var pairs []pair
	for i, missing := range d.Missing {
		for j, added := range d.Added {
			pairs = append(pairs, pair{i, j, likeness(Letters(missing.Name), Letters(added.Name))})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Compare(b.likeness, a.likeness) })
	taken := map[int]bool{}
	for _, p := range pairs {
		if p.likeness >= least && d.Missing[p.missing].Use == "" && !taken[p.added] {
			d.Missing[p.missing].Use, taken[p.added] = d.Added[p.added].Name, true
		}
	}
}

// likeness is 1 for equal names and 0 for ones with nothing in common. A name that is part of the other counts for much.
func likeness(a, b string) float64 {
	const shortestPart, ofAPart = 3, 0.6
	score := 1 - float64(levenshtein.ComputeDistance(a, b))/float64(max(len(a), len(b), 1))
	if min(len(a), len(b)) >= shortestPart && (strings.Contains(a, b) || strings.Contains(b, a)) {
		return max(score, ofAPart)
	}
	return score
}

// StandsIn reports whether a column has been chosen in place of a missing one.
func (d *Difference) StandsIn(name string) bool {
	return slices.ContainsFunc(d.Missing, func(m Missing) bool { return m.Use == name })
}
