package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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
	// Input is the columns that arrive.
	Input column.Schema
	// Connection, Dataset and Shape are what the component reads or writes.
	Connection Connection
	Dataset    Dataset
	Shape      spec.Shape
	// Plan has an entry in Outputs for each of the kind's, the error output too.
	Plan Plan

	onError string
	feed    *link
	links   []*link
}

// link is a path whose ends exist.
type link struct {
	from   *Node
	output int
	to     *Node
	viewer bool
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
		g.Nodes = append(g.Nodes, &Node{Component: component, Kind: kind})
	}
	for _, path := range task.Paths {
		g.connect(path, project.Names(task.Components))
	}
	var visit func(n *Node)
	visit = func(n *Node) {
		g.planNode(n, context)
		for _, l := range n.links {
			visit(l.to)
		}
	}
	for _, n := range g.Nodes {
		if n.feed == nil {
			visit(n)
		}
	}
	g.checkFiles()
	g.order = turnOrder(g.Nodes)
	return g
}

func (g *Graph) errorf(component, format string, args ...any) {
	g.Problems = append(g.Problems, spec.Problem{Severity: spec.Error, Component: component, Message: fmt.Sprintf(format, args...)})
}

func (g *Graph) connect(path project.Path, names []string) {
	for _, end := range []string{path.From, path.To} {
		if g.Node(end) == nil {
			g.errorf("", "the path from %q to %q names no component %q%s", path.From, path.To, end, project.Suggest(end, names))
			return
		}
	}
	if reason := g.Refusal(path); reason != "" {
		g.errorf(path.To, "the path from %q cannot work: %s", path.From, reason)
		return
	}
	l := &link{from: g.Node(path.From), output: -1, to: g.Node(path.To), viewer: path.Viewer}
	if l.from.Kind != nil {
		l.output = l.from.Kind.Output(path.Output)
	}
	l.from.links, l.to.feed = append(l.from.links, l), l
}

// Refusal says why a path between two of the graph's components cannot be added, or is empty if it can.
func (g *Graph) Refusal(path project.Path) string {
	from, to := g.Node(path.From), g.Node(path.To)
	if to.Kind != nil && to.Kind.Role == Sources {
		return fmt.Sprintf("%s is a source, and takes no input", to.Name)
	}
	for n := from; ; n = n.feed.from {
		if n == to {
			return fmt.Sprintf("rows would flow in a circle back to %s", to.Name)
		}
		if n.feed == nil {
			break
		}
	}
	if to.feed != nil {
		return fmt.Sprintf("%s already has an input, from %s", to.Name, to.feed.from.Name)
	}
	if from.Kind != nil && from.Kind.Output(path.Output) < 0 {
		var names []string
		for _, port := range from.Kind.Outputs {
			names = append(names, port.Name)
		}
		wanted := cmp.Or(path.Output, OutputPort.Name)
		return fmt.Sprintf("%s has no output %q%s", from.Name, wanted, project.Suggest(wanted, names))
	}
	return ""
}

func (g *Graph) planNode(n *Node, context *Context) {
	if n.Kind == nil {
		return
	}
	if n.feed != nil && n.feed.output >= 0 {
		n.Input = n.feed.from.Plan.Outputs[n.feed.output].Columns
	}
	p := &Planner{Input: n.Input, context: context, node: n}
	n.Settings, p.problems = n.Kind.Resolve(n.Component.Settings, context.Values, context.Folder)
	// A problem with no field means that the settings could not be read at all.
	if !p.Faulty("") {
		n.Plan = n.Kind.Plan(p, n.Settings)
		n.Plan.Use.Place = spec.PlaceIn(context.Catalog, n.Plan.Use.Place)
	}
	n.completeOutputs()
	if n.feed == nil && n.Kind.Role != Sources {
		p.Errorf("", "it has no input; wire an output of another component to it")
	}
	if !spec.HasErrors(p.problems) {
		n.checkOutputs(p)
	}
	for _, problem := range p.problems {
		problem.Component = n.Name
		g.Problems = append(g.Problems, problem)
	}
}

// completeOutputs gives the plan an entry for every output, and works out the error output's.
func (n *Node) completeOutputs() {
	outputs := make([]Output, len(n.Kind.Outputs))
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
	output := &outputs[n.Kind.Output(ErrorPort.Name)]
	output.Columns, output.Absences = errorColumns(n.Plan.Rejected), n.Absences()
	if n.onError == Redirect || n.Plan.Redirects {
		output.Aside = "rows in error"
	} else {
		output.Idle = "row errors are not redirected"
	}
}

func (n *Node) checkOutputs(p *Planner) {
	for _, name := range n.Discard {
		if n.Kind.Output(name) < 0 {
			p.Errorf("", "it has no output %q to discard", name)
		}
	}
	for i, port := range n.Kind.Outputs {
		output := n.Plan.Outputs[i]
		switch wired := n.Wired(i); {
		case wired && output.Idle != "":
			p.Warnf("", "no row can take the %s path, because %s", strings.ToLower(port.Label), output.Idle)
		case !wired && output.Aside != "" && !slices.Contains(n.Discard, port.Name):
			p.Warnf("", "%s go to the %s output, which leads nowhere; wire it, or mark it as discarded", output.Aside, port.Name)
		}
	}
}

// Wired reports whether a path starts at the output in that position.
func (n *Node) Wired(output int) bool {
	return slices.ContainsFunc(n.links, func(l *link) bool { return l.output == output })
}

// checkFiles finds destinations that would replace each other's work.
func (g *Graph) checkFiles() {
	for i, n := range g.Nodes {
		if n.Plan.Use.Access != Replace {
			continue
		}
		for j, other := range g.Nodes {
			samePart := n.Plan.Part != "" && strings.EqualFold(n.Plan.Part, other.Plan.Part)
			if n.Plan.Part != "" && other.Plan.Part != "" && !samePart {
				continue
			}
			if other.Plan.Use.Place == n.Plan.Use.Place && other.Plan.Use.Access < Write && (!n.Plan.Extends || samePart) && n.Plan.Makes == nil {
				g.Problems = append(g.Problems, spec.Problem{Severity: spec.Warning, Component: n.Name, Field: "connection",
					Message: fmt.Sprintf("it overwrites the file that %s reads", other.Name)})
			}
			if other.Plan.Use.Place == n.Plan.Use.Place && (other.Plan.Use.Access == Write || other.Plan.Use.Access == Replace && j < i) {
				own := "file"
				if samePart {
					own = "sheet or file"
				}
				g.errorf(n.Name, "%s writes %s too; give each its own %s", other.Name, n.Plan.Use.Place, own)
			}
		}
	}
}
