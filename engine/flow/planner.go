package flow

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// Planner is what a kind's Plan function works with, for one component.
type Planner struct {
	// Input is the columns that arrive by the first input, or nil while they are unknown.
	Input column.Schema
	// Inputs has every input, in order.
	Inputs []Input

	context  *Context
	node     *Node
	problems []spec.Problem
	assigns  []string
	// sql is what SQL has last returned.
	sql string
	// unsettled is set once the component depends on a place that an earlier task may change.
	unsettled bool
}

func (p *Planner) report(severity spec.Severity, field, message string) {
	p.problems = append(p.problems, spec.Problem{Severity: severity, Field: field, Message: message})
}

// Errorf reports a problem that stops the run. field is the key of the setting to change.
func (p *Planner) Errorf(field, format string, args ...any) {
	p.report(spec.Error, field, fmt.Sprintf(format, args...))
}

// Warnf reports a doubt.
func (p *Planner) Warnf(field, format string, args ...any) {
	p.report(spec.Warning, field, fmt.Sprintf(format, args...))
}

const mayBeSeenTo = " (an earlier task may see to that)"

// Mismatchf reports that a table or file is not as the settings expect. That is
// only a warning while an earlier task may still change it.
func (p *Planner) Mismatchf(field, format string, args ...any) {
	if p.unsettled {
		p.Warnf(field, format+mayBeSeenTo, args...)
	} else {
		p.Errorf(field, format, args...)
	}
}

// Faulty reports whether the setting has an error, which makes further ones about it noise.
func (p *Planner) Faulty(field string) bool {
	return slices.ContainsFunc(p.problems, func(problem spec.Problem) bool {
		return problem.Field == field && problem.Severity == spec.Error
	})
}

// Connection returns the connection that the "connection" setting names, or nil.
func (p *Planner) Connection() Connection {
	field := spec.FieldOf(p.node.Settings, "connection")
	if p.Faulty(field.Key) {
		return nil
	}
	connection, err := p.context.Connect(field.Text(), field.Needs())
	if err != nil {
		p.Errorf(field.Key, "%v", err)
	}
	p.node.Connection = connection
	return connection
}

// Values has the parameters and variables.
func (p *Planner) Values() spec.Values { return p.context.Values }

// Variable returns the type of a variable that the component is to set with Env.Assign.
func (p *Planner) Variable(field, name string) (t column.Type, found bool) {
	if value := p.context.Values[name]; value != nil && slices.Contains(p.context.Variables, name) {
		p.assigns = append(p.assigns, name)
		return value.Type, true
	}
	if name != "" {
		p.Errorf(field, "the package has no variable %q to set%s", name, project.Suggest(name, p.context.Variables))
	}
	return t, false
}

// Arguments returns the values for a statement's ? markers.
func (p *Planner) Arguments(written []project.Literal) ([]*column.Vector, bool) {
	arguments, err := p.context.Values.Arguments(written)
	if err != nil {
		p.Errorf("parameters", "%v", err)
	}
	return arguments, err == nil
}

// Dataset returns what the component reads, or nil. It fills in the request's arguments.
func (p *Planner) Dataset(request Request) Dataset {
	connection := p.Connection()
	arguments, ok := p.Arguments(request.Parameters)
	request.Arguments = arguments
	if connection == nil || !ok || p.Faulty("table") {
		return nil
	}
	query, known := p.SQL(request.SQLSource())
	if request.Query = spec.SQL(query); !known {
		return nil
	}
	dataset, err := connection.Dataset(request)
	if err != nil {
		p.Errorf("table", "%v", err)
		return nil
	}
	p.node.Dataset = dataset
	return dataset
}

// Shape asks the catalog about the component's table or file. It has no columns if unknown or at fault.
func (p *Planner) Shape(subject spec.Subject) spec.Shape {
	place := spec.PlaceIn(p.context.Catalog, subject.Place())
	if shape, made := p.context.Made[place]; made {
		p.node.Shape = shape
		return shape
	}
	mask, isMask := subject.(spec.Mask)
	p.unsettled = slices.ContainsFunc(p.context.Unsettled, func(other string) bool {
		return other == place || isMask && filepath.Dir(other) == filepath.Dir(place) && mask.Covers(filepath.Base(other))
	})
	shape, err := p.context.Catalog.Shape(subject)
	if err != nil {
		if errors.Is(err, spec.ErrNoPassword) {
			p.Errorf("connection", "%v", err)
		} else if !errors.Is(err, spec.ErrUnknown) {
			p.Mismatchf("connection", "%v", err)
		}
		shape = spec.Shape{}
	}
	p.node.Shape = shape
	return shape
}

// InputRows is about how many rows the sources have that the input comes from, or 0 if that is unknown.
func (p *Planner) InputRows() int64 { return p.node.sourceRows() }

func (n *Node) sourceRows() (rows int64) {
	if len(n.feeds) == 0 {
		return n.Shape.Rows
	}
	for _, l := range n.feeds {
		if l != nil && (l.input == 0 || n.Kind.ManyInputs) {
			part := l.from.sourceRows()
			if rows += part; part == 0 {
				return 0
			}
		}
	}
	return rows
}

// InputColumn returns the position of a column of the first input, or -1 if it is unknown or missing.
func (p *Planner) InputColumn(field string, name spec.InputColumn) int {
	return p.ColumnIn(0, field, string(name))
}

// ColumnIn is InputColumn for any of the inputs.
func (p *Planner) ColumnIn(input int, field, name string) int {
	columns, label := p.Inputs[input].Columns, "the input"
	if ports := p.node.Kind.Inputs; ports != nil {
		label = "the " + ports[input].Name + " input"
	}
	position := columns.Find(name)
	if position < 0 && columns != nil && name != "" {
		p.Errorf(field, "%s has no column %q%s", label, name, project.Suggest(name, columns.Names()))
	}
	return position
}

// ColumnOf returns the position of a column in the component's table or file,
// which label names, or -1 if it is unknown or missing.
func (p *Planner) ColumnOf(field, label, name string) int {
	columns := p.node.Shape.Columns
	position := columns.Find(name)
	if position < 0 && columns != nil && name != "" {
		p.Mismatchf(field, "%s has no column %q%s", label, name, project.Suggest(name, columns.Names()))
	}
	return position
}

// Distinct reports an error if two output columns have the same name.
func (p *Planner) Distinct(field string, columns column.Schema) {
	names := columns.Names()
	for i, name := range names {
		if name != "" && column.UnusedName(name, names[:i]) != name {
			p.Errorf(field, "there would be two columns named %q; give one another name", name)
		}
	}
}
