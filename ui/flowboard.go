package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/engine/transform"
	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// flowBoard is the data flow being edited.
type flowBoard struct{ *Designer }

var (
	roleTitles     = [...]string{"Sources", "Transforms", "Destinations"}
	roleCategories = [...]diagram.Category{diagram.CategorySource, diagram.CategoryTransform, diagram.CategoryDestination}
	portTones      = map[string]diagram.Tone{
		lookup.MatchPort.Name: diagram.ToneMatch, lookup.NoMatchPort.Name: diagram.ToneNoMatch, flow.ErrorPort.Name: diagram.ToneError,
	}
)

func (flowBoard) tools() []kit.ToolGroup {
	groups := make([]kit.ToolGroup, len(roleTitles))
	for _, kind := range engine.Kinds.Components {
		if kind.Hidden {
			continue
		}
		group := &groups[kind.Role]
		group.Title, group.Folds = roleTitles[kind.Role], kind.Role == flow.Transforms
		// The group's title already says what the last word of "Flat File Source" does.
		title := kind.Title
		if kind.Role != flow.Transforms {
			title = strings.TrimSuffix(title, " "+strings.TrimSuffix(group.Title, "s"))
		}
		group.Tools = append(group.Tools, kit.Tool{ID: kind.Name, Title: title, Icon: kind.Icon, Color: editor.RoleColor(kind.Role), Help: kind.Help, Keywords: kind.Aliases})
	}
	return groups
}

func (flowBoard) hint() string {
	return "Drop a CSV file, workbook or SQLite database here, drag a source from the toolbox, or double-click to search."
}

func (flowBoard) ends(tool string) toolEnds {
	kind, _ := engine.Kinds.Component(tool)
	outputs := kind.OutputsOf(kind.NewSettings())
	return toolEnds{title: kind.Title, input: kind.Role != flow.Sources, output: len(outputs) > 0 && outputs[0].Name != flow.ErrorPort.Name}
}

func (b flowBoard) flowIn(p *project.Project, _ string) *project.ControlFlow {
	if task := b.shown.TaskIn(p); task != nil {
		return &task.ControlFlow
	}
	return nil
}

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

// componentReport returns what a run has to say about a component, or nil.
func componentReport(run *control.Report, task, name string) *flow.ComponentProgress {
	if report := run.Task(task); report != nil {
		for i, component := range report.Components {
			if component.Name == name {
				return &report.Components[i]
			}
		}
	}
	return nil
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

// pathReport returns what a run has to say about an arrow, or nil.
func pathReport(run *control.Report, task string, edge diagram.EdgeKey) *control.PathReport {
	if report := run.Task(task); report != nil {
		for i, path := range report.Paths {
			if path.From == edge.From && path.Output == edge.Port && path.To == edge.To {
				return &report.Paths[i]
			}
		}
	}
	return nil
}

func (flowBoard) add(draft *workspace.Draft, tool string) string {
	kind, _ := engine.Kinds.Component(tool)
	return draft.AddComponent(kind)
}

func (flowBoard) rename(draft *workspace.Draft, from, to string) { draft.RenameComponent(from, to) }

func (flowBoard) remove(draft *workspace.Draft, target diagram.Selection) {
	if target.IsNode() {
		draft.RemoveComponent(target.Node)
	} else {
		draft.Unwire(pathOf(target.Edge))
	}
}

func (b flowBoard) refusal(edge, replaced diagram.EdgeKey) string {
	if replaced.From == "" {
		return b.workspace.Graph().Refusal(pathOf(edge))
	}
	without := b.workspace.Draft()
	without.Unwire(pathOf(replaced))
	return without.Plan(b.shown.Task).Graph.Refusal(pathOf(edge))
}

func pathOf(edge diagram.EdgeKey) project.Path {
	return project.Path{From: edge.From, Output: edge.Port, To: edge.To, Input: edge.Input}
}

func (flowBoard) choices(node diagram.Node) []diagram.Port {
	// With one ordinary output there is nothing to ask; the error output has its own port.
	if len(node.Outputs) == 2 && node.Outputs[1].Name == flow.ErrorPort.Name {
		return node.Outputs[:1]
	}
	return node.Outputs
}

func (b flowBoard) fansOut(node string) bool {
	return b.workspace.Graph().Node(node).Kind == transform.Multicast
}

func (flowBoard) connect(draft *workspace.Draft, edge, replaced diagram.EdgeKey) {
	if replaced.From == "" {
		draft.Wire(pathOf(edge))
	} else {
		draft.Repath(pathOf(replaced), pathOf(edge))
	}
}

func (flowBoard) splice(draft *workspace.Draft, edge diagram.EdgeKey, node string) {
	draft.SplicePath(pathOf(edge), node)
}

func (b flowBoard) open(target diagram.Selection) {
	if target.IsNode() {
		editor.EditComponent(b.window, b.workspace, target.Node, "")
	} else {
		b.setViewer(target.Edge, true)
	}
}

func (b flowBoard) setViewer(edge diagram.EdgeKey, on bool) {
	b.workspace.Edit(func(draft *workspace.Draft) { draft.SetViewer(pathOf(edge), on) })
	if on {
		b.panel.view(diagram.Selection{Edge: edge})
	}
}

func (b flowBoard) menu(target diagram.Selection) (items []*fyne.MenuItem) {
	if target.IsEmpty() {
		return nil
	}
	for _, edge := range b.diagram().Edges {
		label := map[bool]string{false: "Enable Data Viewer", true: "Disable Data Viewer"}[edge.Viewer]
		if edge.From == target.Node {
			label += " to " + edge.To
			if from := b.workspace.Graph().Node(edge.From); from.Outputs.Find(edge.Port) > 0 && len(b.workspace.Graph().Node(edge.To).Inputs) > 1 {
				label += " (" + from.Outputs[from.Outputs.Find(edge.Port)].Label + ")"
			}
		} else if edge.Key() != target.Edge {
			continue
		}
		items = append(items, fyne.NewMenuItem(label, func() { b.setViewer(edge.Key(), !edge.Viewer) }))
	}
	if !target.IsNode() {
		return append(items, fyne.NewMenuItem("Fail Above…", func() { editor.EditPathLimit(b.window, b.workspace, pathOf(target.Edge)) }))
	}
	node := b.workspace.Graph().Node(target.Node)
	for i, output := range node.Plan.Outputs {
		if port := node.Outputs[i]; output.Aside != "" && !node.Wired(i) {
			discarded := slices.Contains(node.Discard, port.Name)
			items = append(items, &fyne.MenuItem{Label: "Discard " + port.Label + " Rows", Checked: discarded, Action: func() {
				b.workspace.Edit(func(draft *workspace.Draft) { draft.SetDiscarded(node.Name, port.Name, !discarded) })
			}})
		}
	}
	return items
}
