package ui

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/workspace"
)

var (
	roleCategories = [...]diagram.Category{diagram.CategorySource, diagram.CategoryTransform, diagram.CategoryDestination}
	portTones      = map[string]diagram.Tone{
		lookup.MatchPort.Name: diagram.ToneMatch, lookup.NoMatchPort.Name: diagram.ToneNoMatch, flow.ErrorPort.Name: diagram.ToneError,
	}
)

func (b flowBoard) diagram() (drawn diagram.Diagram) {
	graph := b.workspace.Graph()
	if graph == nil {
		return drawn
	}
	run := b.progress()
	problems := map[string][]spec.Problem{}
	for _, problem := range b.workspace.Problems() {
		if problem.Package == b.shown.Package && problem.Task == b.shown.Task {
			problems[problem.Component] = append(problems[problem.Component], problem)
		}
	}
	for _, node := range graph.Nodes {
		drawn.Nodes = append(drawn.Nodes, b.card(node, problems[node.Name], run))
	}
	arrived := map[string]int{}
	for _, path := range workspace.FullPaths(b.workspace.Task()) {
		from, to := graph.Node(path.From), graph.Node(path.To)
		if from == nil || to == nil {
			continue
		}
		edge := b.arrow(path, from, run)
		if arrived[to.Name]++; to.Kind != nil && to.Kind.ManyInputs && len(to.Inputs) > 1 {
			edge.Label = strings.TrimSuffix(humanize.Ordinal(arrived[to.Name])+" · "+edge.Label, " · ")
		}
		drawn.Edges = append(drawn.Edges, edge)
	}
	return drawn
}

func (b flowBoard) card(node *flow.Node, problems []spec.Problem, run *control.Report) diagram.Node {
	card := diagram.Node{ID: node.Name, Title: node.Name, Subtitle: node.Component.Kind, HasInput: true}
	if kind := node.Kind; kind != nil {
		card.Subtitle, card.Icon = cmp.Or(node.Plan.Summary, kind.Title), kind.Icon
		if node.Plan.Summary == "" && problems != nil {
			card.Subtitle = "Double-click to set up"
		}
		card.Kind = kind.Title
		card.Category, card.HasInput = roleCategories[kind.Role], kind.Role != flow.Sources
		for _, port := range kind.Inputs {
			card.Inputs = append(card.Inputs, diagram.Port{Name: port.Name, Label: port.Label})
		}
		for _, port := range node.Outputs {
			label := cmp.Or(port.Label, "Output")
			if unwired := pathReport(run, b.shown.Task, diagram.EdgeKey{From: node.Name, Port: port.Name}); unwired != nil && unwired.Rows > 0 {
				label += ": " + flow.RowCount(unwired.Rows)
			}
			card.Outputs = append(card.Outputs, diagram.Port{Name: port.Name, Label: label, Tone: portTones[port.Name]})
		}
	}
	markProblems(&card, problems)
	if component := componentReport(run, b.shown.Task, node.Name); component != nil {
		card.Status = taskStatus(run, b.shown.Task, component.State)
		if component.Cache != nil && node.Dataset != nil {
			card.Subtitle = node.Dataset.Label() + " · " + component.Cache.Gist()
		} else if task := run.Task(b.shown.Task); (task.WasKept() || task.Status == control.RolledBack) && len(component.Counts) > 0 {
			card.Subtitle = cmp.Or(outcome(node, component.Counts, card.Status), card.Subtitle)
		}
		if rows := run.Task(b.shown.Task).KeptBy(node.Name); rows > 0 {
			card.Subtitle = flow.RowCount(rows) + " kept"
		}
	}
	return card
}

// outcome words what a component has counted, so that writes which were not kept are not taken to be.
func outcome(node *flow.Node, counts flow.Counts, status diagram.Status) string {
	if node.Plan.Use.Access >= flow.Write {
		return map[diagram.Status]string{diagram.StatusTried: "Dry run · ", diagram.StatusUndone: "Rolled back · "}[status] + counts.String()
	}
	if node.Kind.Role == flow.Sources {
		return ""
	}
	return slices.DeleteFunc(slices.Clone(counts), func(c flow.Count) bool { return c.Value == 0 }).String()
}

func (b flowBoard) arrow(path project.Path, from *flow.Node, run *control.Report) diagram.Edge {
	port := flow.Port{Name: path.Output}
	if i := from.Outputs.Find(path.Output); i >= 0 {
		port = from.Outputs[i]
	}
	edge := diagram.Edge{From: path.From, Port: port.Name, To: path.To, Input: path.Input, Label: port.Label, Tone: portTones[port.Name], Viewer: path.Viewer}
	if taken := pathReport(run, b.shown.Task, edge.Key()); taken != nil && port.Label != "" {
		edge.Label += "  " + humanize.Comma(taken.Rows)
	} else if taken != nil {
		edge.Label = flow.RowCount(taken.Rows)
	}
	edge.Label = strings.Trim(edge.Label+" · "+editor.LimitLabel(path), " ·")
	return edge
}
