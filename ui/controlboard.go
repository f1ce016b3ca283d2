package ui

import (
	"cmp"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sluice/assets"
	"sluice/engine/control"
	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// controlBoard is the control flow of the package being edited.
type controlBoard struct{ *Designer }

// onErrorTool adds no task, but an on-error flow to what it is dropped on.
const onErrorTool = "on-error"

func (controlBoard) tools() []kit.ToolGroup {
	tasks, containers := kit.ToolGroup{Title: "Tasks"}, kit.ToolGroup{Title: "Containers"}
	for _, kind := range control.Kinds {
		if kind.Hidden {
			continue
		}
		group := &tasks
		if kind.Container {
			group = &containers
		}
		group.Tools = append(group.Tools, kit.Tool{ID: kind.Name, Title: kind.Title, Icon: kind.Icon, Color: assets.ColorTask, Help: kind.Help, Keywords: kind.Aliases})
	}
	containers.Tools = append(containers.Tools, kit.Tool{
		ID: onErrorTool, Title: "On Error", Icon: "on-error", Color: assets.ColorError, Keywords: []string{"event handler", "OnError", "catch"},
		Help: "Tasks to run after a failure has been rolled back. Drop it on a container, or on the canvas for the whole package.",
	})
	return []kit.ToolGroup{tasks, containers}
}

func (controlBoard) hint() string {
	return "Drag a Data Flow or another task here from the toolbox, or double-click to search. To repeat tasks, put them in a loop."
}

func (controlBoard) ends(tool string) toolEnds {
	if kind, err := control.KindNamed(tool); err == nil {
		return toolEnds{title: kind.Title, input: true, output: true}
	}
	return toolEnds{title: "On Error"}
}

func (b controlBoard) flowIn(p *project.Project, box string) *project.ControlFlow {
	if pkg := p.Package(b.shown.Package); pkg != nil {
		return holderOf(box).Flow(pkg)
	}
	return nil
}

func (controlBoard) add(draft *workspace.Draft, tool string) string {
	kind, _ := control.KindNamed(tool)
	return draft.AddTask(kind)
}

func (controlBoard) move(draft *workspace.Draft, box string, nodes ...string) (news string) {
	rewiring, said := draft.MoveTasks(holderOf(box), nodes...), []string(nil)
	if rewiring.Changed > 0 {
		said = append(said, english.Plural(rewiring.Changed, "arrow", "")+" redrawn")
	}
	if rewiring.Removed > 0 {
		said = append(said, english.Plural(rewiring.Removed, "arrow", "")+" removed")
	}
	if said == nil {
		return ""
	}
	return strings.Join(said, " and ") + ", since arrows cannot cross a box's border"
}

// showOnError turns to the on-error flow of a container, or with no name the package, which gets one if it has none.
func (d *Designer) showOnError(container string) {
	if _, drawn := d.canvas.Scene().Node(onErrorBox(container)); !drawn {
		d.edit(func(draft *workspace.Draft, _ placer) { draft.SetOnError(container, true) })
	}
	d.reveal(onErrorBox(container))
}

func (controlBoard) rename(draft *workspace.Draft, from, to string) { draft.RenameTask(from, to) }

func (controlBoard) remove(draft *workspace.Draft, target diagram.Selection) {
	switch holder := holderOf(target.Node); {
	case holder.OnError:
		draft.SetOnError(holder.Task, false)
	case target.IsNode():
		draft.RemoveTask(target.Node)
	default:
		draft.Unconstrain(target.Edge.From, target.Edge.To)
	}
}

func (b controlBoard) refusal(edge, replaced diagram.EdgeKey) string {
	if holder := holderOf(edge.To); holder.OnError {
		return "an on-error flow takes no arrow: it runs by itself when " + cmp.Or(holder.Task, "the package") + " fails"
	}
	pkg := b.workspace.Package()
	if replaced.From != "" {
		without := b.workspace.Draft()
		without.Unconstrain(replaced.From, replaced.To)
		pkg = without.Package()
	}
	return control.ConstraintRefusal(pkg, project.Constraint{From: edge.From, On: edge.Port, To: edge.To})
}

func (controlBoard) choices(node diagram.Node) []diagram.Port { return node.Outputs }

func (controlBoard) fansOut(string) bool { return true }

func (controlBoard) connect(draft *workspace.Draft, edge, replaced diagram.EdgeKey) {
	if replaced.From == "" {
		draft.Constrain(edge.From, edge.Port, edge.To)
	} else {
		draft.Reconstrain(replaced.From, replaced.To, project.Constraint{From: edge.From, On: edge.Port, To: edge.To})
	}
}

func (controlBoard) splice(draft *workspace.Draft, edge diagram.EdgeKey, node string) {
	draft.SpliceArrow(edge.From, edge.To, node)
}

func (b controlBoard) open(target diagram.Selection) {
	switch {
	case target.IsEdge():
		editor.EditArrow(b.window, b.workspace, target.Edge.From, target.Edge.To)
	case holderOf(target.Node).OnError:
		editor.ExplainOnError(b.window)
	case b.workspace.Package().Task(target.Node).Kind == project.DataFlow:
		b.workspace.Show(workspace.View{Package: b.shown.Package, Task: target.Node, Tab: workspace.DataFlowTab})
	default:
		editor.EditTask(b.window, b.workspace, target.Node)
	}
}
