package flow

import (
	"cmp"
	"fmt"
	"slices"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// Graph is a planned data flow.
type Graph struct {
	// Nodes are in the order of the task's components.
	Nodes []*Node
	// Problems have their component and field filled in.
	Problems []spec.Problem
	// order has the nodes in the order of their turns.
	order []*Node
}

// Node is a planned component. What planning could not find out is left empty.
type Node struct {
	project.Component
	// Kind is nil if the component's kind is unknown.
	Kind *Kind
	// Settings are resolved, as Kind.Plan received them.
	Settings any
	// Input is the columns that arrive by the first of the Inputs.
	Input column.Schema
	// Inputs has an entry for each input that the kind names, or else for each path, or one if there is none.
	Inputs  []Input
	Outputs Ports
	// Connection, Dataset and Shape are what the component reads or writes.
	Connection Connection
	Dataset    Dataset
	Shape      spec.Shape
	// Plan has an entry in Outputs for each of Outputs, the error output too.
	Plan Plan

	onError string
	// feeds has the path into each input, or nil.
	feeds []*link
	links []*link
}

// Input is what arrives by one input of a component.
type Input struct {
	// From is the component that it comes from, or empty if it is not wired.
	From string
	// Columns is nil while they are unknown.
	Columns column.Schema
}

// Node returns the node of that name, or nil.
func (g *Graph) Node(name string) *Node {
	if i := slices.IndexFunc(g.Nodes, func(n *Node) bool { return n.Name == name }); i >= 0 {
		return g.Nodes[i]
	}
	return nil
}

// Places lists the files or databases that the data flow uses in some way.
func (g *Graph) Places(access Access) []string {
	var places []string
	for _, n := range g.Nodes {
		if n.Plan.Use.Access == access {
			places = append(places, n.Plan.Use.Place)
		}
	}
	return places
}

// PlanGraph resolves the columns on every path of a data flow and finds all its problems.
func PlanGraph(task *project.Task, context *Context) *Graph {
	g := &Graph{}
	for _, component := range task.Components {
		kind, err := context.Kinds.Component(component.Kind)
		if err != nil {
			g.errorf(component.Name, "%v", err)
		}
		g.Nodes = append(g.Nodes, newNode(component, kind))
	}
	g.connect(task.Paths, project.Names(task.Components))
	planned := map[*Node]bool{}
	var visit func(n *Node)
	visit = func(n *Node) {
		if planned[n] || !n.follows(planned) {
			return
		}
		g.planNode(n, context)
		planned[n] = true
		for _, l := range n.links {
			visit(l.to)
		}
	}
	for _, n := range g.Nodes {
		visit(n)
	}
	g.checkFiles()
	g.checkAssigns()
	g.order = turnOrder(g.Nodes)
	return g
}

func newNode(component project.Component, kind *Kind) *Node {
	n := &Node{Component: component, Kind: kind}
	if kind == nil {
		return n
	}
	if n.Outputs, n.feeds = kind.Outputs, make([]*link, len(kind.Inputs)); kind.NamedOutputs != nil {
		// Planning reports settings that cannot be read.
		settings, _ := kind.Decode(component.Settings)
		n.Outputs = kind.OutputsOf(settings)
	}
	return n
}

func (g *Graph) errorf(component, format string, args ...any) {
	g.Problems = append(g.Problems, spec.Problem{Severity: spec.Error, Component: component, Message: fmt.Sprintf(format, args...)})
}

func (g *Graph) planNode(n *Node, context *Context) {
	if n.Kind == nil {
		return
	}
	n.Inputs = make([]Input, max(len(n.feeds), 1))
	for i, l := range n.feeds {
		if l != nil {
			n.Inputs[i] = Input{l.from.Name, l.planned().Columns}
		}
	}
	n.Input = n.Inputs[0].Columns
	p := &Planner{Input: n.Input, Inputs: n.Inputs, context: context, node: n}
	n.Settings, p.problems = n.Kind.Resolve(n.Component.Settings, context.Values, context.Folder)
	// A problem with no field means that the settings could not be read at all.
	if !p.Faulty("") {
		if err := Guard(func() error { n.Plan = n.Kind.Plan(p, n.Settings); return nil }); err != nil {
			p.Errorf("", "%v", err)
		}
		n.Plan.Assigns, n.Plan.SQL = p.assigns, cmp.Or(n.Plan.SQL, p.sql)
		n.Plan.Use.Place = spec.PlaceIn(context.Catalog, n.Plan.Use.Place)
	}
	n.completeOutputs()
	n.planLimits(p)
	if len(n.feeds) == 0 && n.Kind.Role != Sources {
		p.Errorf("", "it has no input; wire an output of another component to it")
	}
	for i, port := range n.Kind.Inputs {
		if n.feeds[i] == nil {
			p.Errorf("", "it has no %s input; wire an output of another component to it", port.Name)
		}
	}
	if !spec.HasErrors(p.problems) {
		n.checkOutputs(p)
	}
	for _, problem := range p.problems {
		problem.Component = n.Name
		if source, hasSQL := n.Settings.(interface{ SQLSource() SQLSource }); hasSQL && problem.Severity == spec.Error && problem.Field == source.SQLSource().Field() {
			problem.SQL = loggable(p.sql)
		}
		g.Problems = append(g.Problems, problem)
	}
}

// completeOutputs gives the plan an entry for every output, and works out the error output's.
func (n *Node) completeOutputs() {
	outputs := make([]Output, len(n.Outputs))
	copy(outputs, n.Plan.Outputs)
	n.Plan.Outputs = outputs
	settings, handlesErrors := n.Settings.(HandlesErrors)
	if !handlesErrors {
		return
	}
	n.onError = settings.Handling().OnError
	if n.Kind.Role != Sources {
		n.Plan.Rejected = n.Input
	}
	output := &outputs[len(outputs)-1]
	output.Columns, output.Absences = ErrorColumns(n.Plan.Rejected), n.Absences()
	if n.onError == Redirect || n.Plan.Redirects {
		output.Aside = "rows in error"
	} else {
		output.Idle = "row errors are not redirected"
	}
}

// Wired reports whether a path starts at the output in that position.
func (n *Node) Wired(output int) bool {
	return slices.ContainsFunc(n.links, func(l *link) bool { return l.output == output })
}

// Upstream returns a component and all that lead to it.
func (g *Graph) Upstream(name string) []*Node {
	nodes := []*Node{g.Node(name)}
	for i := 0; i < len(nodes); i++ {
		for _, l := range nodes[i].feeds {
			if l != nil && !slices.Contains(nodes, l.from) {
				nodes = append(nodes, l.from)
			}
		}
	}
	return nodes
}

// Feed returns the component and the output that an input comes from. The component is nil if that is not known.
func (n *Node) Feed(input int) (from *Node, output int) {
	if input >= len(n.feeds) || n.feeds[input] == nil || n.feeds[input].output < 0 {
		return nil, -1
	}
	return n.feeds[input].from, n.feeds[input].output
}

// Order returns the nodes, each after those that feed it.
func (g *Graph) Order() []*Node { return slices.Clone(g.order) }
