// Package canvas is the widget that shows a diagram and lets the user edit it. Geometry and
// gestures are in ui/diagram; here are only drawing and the translation of Fyne's events.
// The owner keeps the model: it hears of each edit through a callback and calls SetDiagram.
package canvas

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/ui/diagram"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// Canvas shows a diagram. Any callback may be nil. Positions of type fyne.Position are in
// the window, like a pointer event's AbsolutePosition; a diagram.Point is in the diagram.
type Canvas struct {
	widget.BaseWidget

	// CanConnect is asked whenever a wire reaches another node.
	CanConnect diagram.ConnectRule
	// OnSelect is called when the user changes the selection, also to nothing.
	OnSelect func(diagram.Selection)
	// OnMove is called once, when dragged nodes are dropped or an arrow key has moved them. If splice
	// is not zero, the first of them was dropped on that edge.
	OnMove func(moves []diagram.Move, splice diagram.EdgeKey)
	// OnResize is called when a note's corner is dropped.
	OnResize func(note string, size diagram.Point)
	// OnConnect is called when a wire is dropped on a node that takes it. The port is "" if none
	// was chosen. If replaced is not zero, the wire is that edge with one end moved.
	OnConnect func(edge, replaced diagram.EdgeKey, at fyne.Position)
	// OnAdd is called when the user asks for a new card: by a double click on empty space, a wire
	// that is let go there, or a click on a card's handle.
	OnAdd func(spot diagram.Spot, at fyne.Position)
	// OnRefuse is called when a wire is dropped on a node that does not take it.
	OnRefuse func(reason string)
	// OnOpen is called on a double click on a node, a note or an edge, and on Enter.
	OnOpen func(diagram.Selection)
	// OnMenu is called on a right click; the target is empty on empty space, and on one of several
	// selected nodes. A node added there belongs at place.
	OnMenu func(target diagram.Selection, at fyne.Position, place diagram.Place)
	// OnDelete is called on Delete or Backspace.
	OnDelete func()
	// OnKey is called with a key that the canvas has no use for. Fyne gives those to the focused widget and not to a menu.
	OnKey func(*fyne.KeyEvent)
	// OnZoom is called whenever the zoom has changed, for whatever reason. 1 is 100%.
	OnZoom func(zoom float32)
	// HeldKeys says which modifiers are down. It must not be nil, and New sets it to ask the driver.
	HeldKeys func() fyne.KeyModifier

	board   *diagram.Board
	hint    string
	aim     diagram.Spot // where a new card is about to go
	fitting bool         // the view follows the widget's size until the user takes over
	input   inputState
	// views has the pan and zoom of the diagrams that were shown before the one with key.
	views map[any]diagram.Viewport
	key   any
}

// New returns an empty canvas.
func New() *Canvas {
	c := &Canvas{board: diagram.NewBoard(pillWidth), HeldKeys: heldKeys, views: map[any]diagram.Viewport{}}
	c.board.CanConnect = func(edge, replaced diagram.EdgeKey) string {
		if c.CanConnect == nil {
			return ""
		}
		return c.CanConnect(edge, replaced)
	}
	c.board.FitNote = NoteSize
	c.ExtendBaseWidget(c)
	return c
}

// CreateRenderer implements fyne.Widget.
func (c *Canvas) CreateRenderer() fyne.WidgetRenderer {
	return paint.NewRenderer(c, paint.Fixed(240, 160), c.draw)
}

// Resize implements fyne.CanvasObject.
func (c *Canvas) Resize(size fyne.Size) {
	c.board.View.Width, c.board.View.Height = size.Width, size.Height
	if c.fitting && size != c.Size() {
		c.Fit()
	}
	c.BaseWidget.Resize(size)
}

// SetDiagram shows a diagram, keeping the view, the selection and any gesture in progress.
// It is cheap enough to call on every tick of a run.
func (c *Canvas) SetDiagram(d diagram.Diagram) {
	c.board.SetDiagram(d)
	c.Refresh()
}

// SetHint sets the text shown while the diagram is empty.
func (c *Canvas) SetHint(text string) {
	c.hint = text
	c.Refresh()
}

// Selected returns the one thing that is selected. It is empty while several are.
func (c *Canvas) Selected() diagram.Selection { return c.board.Selected() }

// Select sets the selection without calling OnSelect.
func (c *Canvas) Select(selection diagram.Selection) {
	c.board.Select(selection)
	c.Refresh()
}

// Picked returns the IDs of the selected cards, boxes and notes.
func (c *Canvas) Picked() []string { return c.board.Picked() }

// Pick selects nodes without calling OnSelect.
func (c *Canvas) Pick(ids []string) {
	c.board.Pick(ids)
	c.Refresh()
}

// Dragging reports whether a drag is under way.
func (c *Canvas) Dragging() bool { return c.board.Dragging() }

// DropPlace returns the place for a tool that is dropped at a position in the window; ok is false
// if that is outside the canvas.
func (c *Canvas) DropPlace(at fyne.Position) (place diagram.Place, ok bool) {
	spot, ok := c.SpotAt(at, false)
	return spot.Place, ok
}

// SpotAt is DropPlace for a tool that, if it splices, goes into an arrow that it is dropped on.
func (c *Canvas) SpotAt(at fyne.Position, splices bool) (spot diagram.Spot, ok bool) {
	local := geom.Point(at).Sub(paint.Origin(c))
	if !c.Visible() || !c.board.View.Bounds().Contains(local) {
		return diagram.Spot{}, false
	}
	return c.Scene().SpotAt(c.board.View.ToDiagram(local), splices), true
}

// Aim shows the box that a new card would go into, and the arrow that it would get or go into. The zero Spot shows nothing.
func (c *Canvas) Aim(spot diagram.Spot) {
	before := c.aim
	if c.aim = spot; spot.Parent != before.Parent || spot.Splice != before.Splice || spot.After != before.After {
		c.Refresh()
	}
}

// Pointer returns where the pointer is in the window, or the middle of the canvas if it is not over that.
func (c *Canvas) Pointer() fyne.Position {
	if c.input.inside {
		return c.input.pointer.AbsolutePosition
	}
	return fyne.Position(c.board.View.Bounds().Center().Add(paint.Origin(c)))
}

// FreePlace returns a place for a new node that covers no other: below the selected card, in the
// selected box, or else from the top of the view down. It may be out of view; see Reveal.
func (c *Canvas) FreePlace() diagram.Place {
	view, scene := &c.board.View, c.board.Scene()
	if selected, ok := scene.Node(c.Selected().Node); ok {
		return scene.PlaceAfter(selected)
	}
	return scene.FreePlace("", view.ToDiagram(geom.Pt(view.Width/2, diagram.NodeHeight)).Sub(geom.Pt(diagram.NodeWidth/2, diagram.NodeHeight/2)))
}

// NodePosition returns the middle of a card, or of a box's header, in the window; ok is false if there is no such node.
func (c *Canvas) NodePosition(node string) (at fyne.Position, ok bool) {
	n, ok := c.board.Scene().Node(node)
	return c.inWindow(n.Header().Center()), ok
}

// PortPosition returns the middle of a port in the window, or of the node's handle for port "".
func (c *Canvas) PortPosition(node, port string) (at fyne.Position, ok bool) {
	n, _ := c.board.Scene().Node(node)
	return c.inWindow(n.Outlet(port)), n.PortIndex(port) >= 0 || port == "" && len(n.Outputs) > 0
}

// InputPosition returns the middle of a named input in the window.
func (c *Canvas) InputPosition(node, input string) (at fyne.Position, ok bool) {
	n, _ := c.board.Scene().Node(node)
	return c.inWindow(n.InputBounds(n.InputIndex(input)).Center()), n.InputIndex(input) >= 0
}

// Scene returns what is drawn, with its geometry.
func (c *Canvas) Scene() *diagram.Scene { return c.board.Scene() }

// LabelPosition returns the middle of an edge's label in the window, or of the edge if it has none.
func (c *Canvas) LabelPosition(edge diagram.EdgeKey) (at fyne.Position, ok bool) {
	arrow, ok := c.board.Scene().Arrow(edge)
	return c.inWindow(arrow.Pill.Center()), ok
}

func (c *Canvas) inWindow(p diagram.Point) fyne.Position {
	return fyne.Position(c.board.View.ToView(p).Add(paint.Origin(c)))
}
