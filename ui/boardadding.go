package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/ui/diagram"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// toolEnds says how a tool's card can be wired.
type toolEnds struct {
	title         string // in full
	input, output bool
}

func (e toolEnds) splices() bool { return e.input && e.output }

// suits reports whether the card can be wired as the spot asks.
func (e toolEnds) suits(spot diagram.Spot) bool {
	return (spot.After.From == "" || e.input) && (spot.Splice.From == "" || e.splices())
}

func (d *Designer) bindToolbox() {
	d.toolbox.OnDrag = func(tool string, at fyne.Position) {
		spot, _ := d.canvas.SpotAt(at, d.board.ends(tool).splices())
		d.canvas.Aim(spot)
	}
	d.toolbox.OnDrop = func(tool string, at fyne.Position) {
		d.canvas.Aim(diagram.Spot{})
		if spot, onCanvas := d.canvas.SpotAt(at, d.board.ends(tool).splices()); onCanvas {
			d.insert(tool, spot)
		}
	}
	d.toolbox.OnAdd = func(tool string) {
		if spot := d.nextSpot(); d.board.ends(tool).suits(spot) {
			d.insert(tool, spot)
		} else {
			d.add(tool, d.canvas.FreePlace())
		}
	}
}

// nextSpot is for a card that is added without a place: in the selected arrow, after the selected card if that has an output to spare, or else anywhere.
func (d *Designer) nextSpot() diagram.Spot {
	scene, selected := d.canvas.Scene(), d.canvas.Selected()
	if selected.IsEdge() {
		return scene.SpotOn(selected.Edge)
	}
	if node, ok := scene.Node(selected.Node); ok && !node.Box && d.sparePort(node) != "" {
		return scene.SpotAfter(node, d.sparePort(node))
	}
	return diagram.Spot{Place: d.canvas.FreePlace()}
}

// sparePort returns the output that a new card would follow unasked, or "".
func (d *Designer) sparePort(node diagram.Node) string {
	for _, port := range node.Outputs {
		wired := slices.ContainsFunc(d.canvas.Scene().Arrows, func(a diagram.Arrow) bool { return a.From == node.ID && a.Port == port.Name })
		if port.Tone != diagram.ToneError && (!wired || d.board.fansOut(node.ID)) {
			return port.Name
		}
	}
	return ""
}

// readyBoard makes sure that there is a canvas to add to.
func (d *Designer) readyBoard() {
	if d.workspace.Package() == nil {
		d.workspace.Edit((*workspace.Draft).AddPackage)
	}
	if d.shown.Tab == workspace.ParametersTab {
		d.showTab(workspace.ControlFlowTab)
	}
}

func (d *Designer) add(tool string, at diagram.Place) { d.insert(tool, diagram.Spot{Place: at}) }

// insert adds a tool's card with its arrows.
func (d *Designer) insert(tool string, spot diagram.Spot) {
	if d.readyBoard(); tool == onErrorTool {
		d.showOnError(holderOf(spot.Parent).Task)
		return
	}
	d.insertAt(spot, func(draft *workspace.Draft) string { return d.board.add(draft, tool) })
}

// insertAt is insert for the card that add makes, whose name it returns.
func (d *Designer) insertAt(spot diagram.Spot, add func(*workspace.Draft) string) (name string) {
	d.edit(func(draft *workspace.Draft, place placer) {
		name = add(draft)
		d.put(draft, place, name, spot.Place)
		for _, m := range spot.Room {
			place(m.Node, m.To)
		}
		if spot.Splice.From != "" {
			d.board.splice(draft, spot.Splice, name)
		} else if spot.After.From != "" {
			d.board.connect(draft, diagram.EdgeKey{From: spot.After.From, Port: spot.After.Port, To: name}, diagram.EdgeKey{})
		}
	})
	d.reveal(name)
	return name
}

// searchAndAdd offers the tools that suit a spot.
func (d *Designer) searchAndAdd(spot diagram.Spot, at fyne.Position) {
	prompt := "Search for something to add"
	if from, ok := d.canvas.Scene().Node(spot.After.From); ok {
		spot.After.Port = cmp.Or(spot.After.Port, d.sparePort(from), from.Outputs[0].Name)
		if prompt = "Add after " + from.Title; len(d.board.choices(from)) > 1 || from.PortIndex(spot.After.Port) > 0 {
			label, _, _ := strings.Cut(from.Outputs[from.PortIndex(spot.After.Port)].Label, ": ")
			prompt += " (" + label + ")"
		}
	} else if spot.Splice.From != "" {
		prompt = "Insert between " + spot.Splice.From + " and " + spot.Splice.To
	}
	d.canvas.Aim(spot)
	kit.ShowPalette(d.window, at, kit.Palette{
		PlaceHolder: prompt, OnClose: func() { d.canvas.Aim(diagram.Spot{}) },
		Search: func(query string) []kit.Offer { return d.toolOffers(query, spot) },
	})
}

func (d *Designer) toolOffers(query string, spot diagram.Spot) []kit.Offer {
	found := ranking{}
	for _, group := range d.board.tools() {
		for _, tool := range group.Tools {
			if ends := d.board.ends(tool.ID); ends.suits(spot) {
				found.add(kit.Relevance(query, ends.title, strings.Join(tool.Keywords, " ")),
					kit.Offer{Icon: tool.Icon, Color: tool.Color, Title: ends.title, Detail: tool.Help, Chosen: func() { d.insert(tool.ID, spot) }})
			}
		}
	}
	if (toolEnds{}).suits(spot) {
		found.add(kit.Relevance(query, "Note", "annotation comment text"),
			kit.Offer{Icon: "note", Color: assets.ColorWarning, Title: "Note", Detail: "Text on the canvas, which changes nothing about a run.", Chosen: func() { d.newNote(spot.Place) }})
	}
	return found.offers()
}
