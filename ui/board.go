package ui

import (
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// board is a part of the project as the canvas shows and edits it. The gestures in this file serve any.
type board interface {
	tools() []kit.ToolGroup
	ends(tool string) toolEnds
	hint() string
	// diagram returns the cards and arrows, without their positions.
	diagram() diagram.Diagram
	// flowIn returns what holds the places and notes of a box, or for "" of the top level. It is nil if the board has nothing to show.
	flowIn(p *project.Project, box string) *project.ControlFlow

	add(draft *workspace.Draft, tool string) (name string)
	rename(draft *workspace.Draft, from, to string)
	remove(draft *workspace.Draft, target diagram.Selection)
	// refusal says why an arrow cannot be drawn, or is empty. Here and in connect, it takes the place of replaced, unless that is zero.
	refusal(edge, replaced diagram.EdgeKey) string
	// choices lists the ports to offer for a wire that was drawn from none.
	choices(node diagram.Node) []diagram.Port
	// fansOut reports whether it is usual for one output of a node to have several arrows.
	fansOut(node string) bool
	connect(draft *workspace.Draft, edge, replaced diagram.EdgeKey)
	// splice puts a node that has no arrows into one.
	splice(draft *workspace.Draft, edge diagram.EdgeKey, node string)

	open(target diagram.Selection)
	// menu returns what a right click offers besides what any board does.
	menu(target diagram.Selection) []*fyne.MenuItem
}

func (d *Designer) bindCanvas() {
	c := d.canvas
	c.CanConnect = d.refusal
	c.OnConnect = d.connect
	c.OnRefuse = func(reason string) { d.toolbar.notice(kit.Warning, "Not wired: "+reason) }
	c.OnSelect = d.panel.selected
	c.OnMove = d.move
	c.OnResize = d.resizeNote
	c.OnOpen = d.openSelection
	c.OnAdd = d.searchAndAdd
	c.OnDelete = d.removePicked
	c.OnMenu = d.showContextMenu
	c.OnZoom = func(float32) { d.toolbar.refresh() }
	d.bindToolbox()
}

// reveal selects some nodes and brings them into view.
func (d *Designer) reveal(nodes ...string) {
	d.canvas.Pick(nodes)
	d.canvas.Reveal(nodes...)
	d.panel.refresh()
	d.window.Canvas().Focus(d.canvas)
}

func (d *Designer) openSelection(target diagram.Selection) {
	if target.IsNote() {
		d.editNote(target.Note)
	} else {
		d.board.open(target)
	}
}

func (d *Designer) selectAll() {
	var all []string
	for _, node := range d.canvas.Scene().Nodes {
		all = append(all, node.ID)
	}
	d.canvas.Pick(all)
	d.window.Canvas().Focus(d.canvas)
}

// removePicked removes whatever is selected.
func (d *Designer) removePicked() {
	selected, nodes := d.canvas.Selected(), d.canvas.Scene().Outermost(d.canvas.Picked())
	if nodes == nil && !selected.IsEdge() {
		return
	}
	// A note's ID passes to the one after it.
	d.canvas.Pick(nil)
	d.edit(func(draft *workspace.Draft, _ placer) {
		if selected.IsEdge() {
			d.board.remove(draft, selected)
		}
		var notes []string
		for _, node := range nodes {
			if node.Note {
				notes = append(notes, node.ID)
			} else {
				d.board.remove(draft, node.Selection())
			}
		}
		d.removeNotes(draft, notes)
	})
}

func (d *Designer) rename(node string) {
	if drawn, _ := d.canvas.Scene().Node(node); drawn.Docked {
		return
	}
	var names []string
	for _, other := range d.board.diagram().Nodes {
		names = append(names, other.ID)
	}
	d.askName(node, names, func(name string) {
		d.workspace.Edit(func(draft *workspace.Draft) { d.board.rename(draft, node, name) })
		d.reveal(name)
	})
}

func (d *Designer) askName(current string, taken []string, accept func(string)) {
	kit.ShowPrompt(d.window, kit.Prompt{
		Title: "Rename " + current, Label: "Name", Text: current,
		Validate: func(name string) error { return workspace.CheckName(strings.TrimSpace(name), current, taken) },
		OnAccept: func(name string) { accept(strings.TrimSpace(name)) },
	})
}

func (d *Designer) portsOf(node, port string) []diagram.Port {
	if port != "" {
		return []diagram.Port{{Name: port}}
	}
	drawn, _ := d.canvas.Scene().Node(node)
	return d.board.choices(drawn)
}

func (d *Designer) refusal(edge, replaced diagram.EdgeKey) string {
	ports := d.portsOf(edge.From, edge.Port)
	if len(ports) == 0 {
		return edge.From + " has no output."
	}
	edge.Port = ports[0].Name
	return editor.Sentence(d.board.refusal(edge, replaced))
}

func (d *Designer) connect(edge, replaced diagram.EdgeKey, at fyne.Position) {
	var items []*fyne.MenuItem
	for _, choice := range d.portsOf(edge.From, edge.Port) {
		items = append(items, fyne.NewMenuItem(choice.Label, func() {
			edge.Port = choice.Name
			d.edit(func(draft *workspace.Draft, _ placer) { d.board.connect(draft, edge, replaced) })
			if replaced.From != "" {
				d.canvas.Select(diagram.Selection{Edge: edge})
				d.panel.refresh()
			}
		}))
	}
	if len(items) == 1 {
		items[0].Action()
		return
	}
	d.showMenu(at, append([]*fyne.MenuItem{{Label: "From which output?", Disabled: true}}, items...))
}

// markProblems gives a card the mark for its problems: red if any is an error.
func markProblems(node *diagram.Node, problems []spec.Problem) {
	var lines []string
	for _, problem := range problems {
		lines = append(lines, editor.Sentence(problem.Message))
	}
	const mostLines = 4
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], "There are more in the Problems list.")
	}
	node.Problem, node.Severity = strings.Join(lines, "\n"), diagram.SeverityWarning
	if spec.HasErrors(problems) {
		node.Severity = diagram.SeverityError
	}
}
