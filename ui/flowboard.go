package ui

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine"
	"sluice/engine/flow"
	"sluice/engine/transform"
	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// flowBoard is the data flow being edited.
type flowBoard struct{ *Designer }

var roleTitles = [...]string{"Sources", "Transforms", "Destinations"}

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
