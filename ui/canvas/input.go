package canvas

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"sluice/ui/diagram"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// inputState is what the canvas remembers between events.
type inputState struct {
	pointer  fyne.PointEvent // the last that was seen; DragEnd does not say where it is
	inside   bool            // the pointer is over the canvas
	dragging bool            // Fyne has begun a drag, and will end it
	space    bool            // the space bar is down
	hover    diagram.Hit
	pressed  [2]press          // the last two
	told     diagram.Selection // what OnSelect last heard, or the selection when the gesture began
	wheel    float32           // scrolling that has not yet added up to a zoom step
	drift    *fyne.Animation   // pans while a drag is at the border
}

// press is where the left button went down with no key held.
type press struct {
	plain bool
	at    geom.Point
	hit   diagram.Hit
}

// heldKeys asks the driver, since wheel events do not say.
func heldKeys() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
}

// MouseDown implements desktop.Mouseable. It selects, because Fyne holds a tap back to see
// whether a second follows.
func (c *Canvas) MouseDown(event *desktop.MouseEvent) {
	paint.Focus(c)
	now := press{at: geom.Point(event.Position), hit: c.board.HitTest(geom.Point(event.Position))}
	c.input.pointer, c.input.told = event.PointEvent, c.Selected()
	command := event.Modifier&fyne.KeyModifierShortcutDefault != 0
	switch {
	case event.Button == desktop.MouseButtonSecondary:
		c.board.Cancel()
		c.board.Point(now.at)
	case event.Button != desktop.MouseButtonPrimary, c.input.space, command && now.hit.Part == diagram.PartNone:
		c.board.PressToPan(now.at)
	case command, event.Modifier&fyne.KeyModifierShift != 0:
		c.board.PressToExtend(now.at)
	default:
		c.board.Press(now.at)
		now.plain = true
	}
	c.fitting, c.input.hover = false, diagram.Hit{}
	c.input.pressed = [2]press{c.input.pressed[1], now}
	c.Refresh()
	c.announce()
}

// announce calls OnSelect if the user has changed the selection.
func (c *Canvas) announce() {
	if now := c.Selected(); now != c.input.told && c.OnSelect != nil {
		c.input.told = now
		c.OnSelect(now)
	}
}

// MouseUp implements desktop.Mouseable. A drag is left to DragEnd, which comes even when the
// button is released outside the window.
func (c *Canvas) MouseUp(*desktop.MouseEvent) {
	if !c.input.dragging {
		c.DragEnd()
	}
}

// Dragged implements fyne.Draggable.
func (c *Canvas) Dragged(event *fyne.DragEvent) {
	c.input.pointer, c.input.dragging = event.PointEvent, true
	c.board.Drag(geom.Point(event.Position))
	c.Refresh()
	c.setDrifting(c.board.Drift() != geom.Point{})
}

func (c *Canvas) setDrifting(on bool) {
	switch drift := c.input.drift; {
	case !on && drift != nil:
		c.input.drift = nil
		drift.Stop()
	case on && drift == nil:
		last := time.Now()
		c.input.drift = fyne.NewAnimation(time.Second, func(float32) {
			if by := c.board.Drift().Scale(float32(time.Since(last).Seconds())); by.Snap(1) != (geom.Point{}) {
				last = time.Now()
				c.board.Pan(by)
				c.Refresh()
			}
		})
		c.input.drift.RepeatCount = fyne.AnimationRepeatForever
		c.input.drift.Start()
	}
}

// DragEnd implements fyne.Draggable.
func (c *Canvas) DragEnd() {
	c.input.dragging = false
	c.setDrifting(false)
	outcome := c.board.Release()
	c.Refresh()
	c.announce()
	switch at := c.input.pointer.AbsolutePosition; {
	case outcome.Kind == diagram.Moved:
		c.moved(outcome.Moves, outcome.Replaced)
	case outcome.Kind == diagram.Resized && c.OnResize != nil:
		c.OnResize(outcome.Note.ID, outcome.Note.Size)
	case outcome.Kind == diagram.Connected && c.OnConnect != nil:
		c.OnConnect(outcome.Edge, outcome.Replaced, at)
	case outcome.Kind == diagram.Refused && c.OnRefuse != nil:
		c.OnRefuse(outcome.Reason)
	case outcome.Kind == diagram.Loose && c.OnAdd != nil:
		c.OnAdd(outcome.Spot, at)
	}
}

// moved reports moves, and follows them if they have all left the view.
func (c *Canvas) moved(moves []diagram.Move, splice diagram.EdgeKey) {
	if c.OnMove != nil {
		c.OnMove(moves, splice)
	}
	view := &c.board.View
	if !slices.ContainsFunc(c.Scene().Outermost(c.Picked()), func(n diagram.Node) bool { return view.RectToView(n.Bounds()).Overlaps(view.Bounds()) }) {
		c.Reveal(c.Picked()...)
	}
}

// DoubleTapped implements fyne.DoubleTappable. Fyne counts any two quick clicks on the
// widget, however far apart, so both must have met the same thing.
func (c *Canvas) DoubleTapped(event *fyne.PointEvent) {
	const nearby = 8
	switch first, second := c.input.pressed[0], c.input.pressed[1]; {
	case !first.plain || !second.plain || first.hit.Owner != second.hit.Owner || first.hit.Part == diagram.PartHandle:
	case second.hit.Part != diagram.PartNone && second.hit.Part != diagram.PartInside:
		if c.OnOpen != nil {
			c.OnOpen(second.hit.Owner)
		}
	case first.at.Distance(second.at) <= nearby && c.OnAdd != nil:
		c.OnAdd(c.Scene().SpotAt(c.board.View.ToDiagram(second.at), false), event.AbsolutePosition)
	}
}

// TappedSecondary implements fyne.SecondaryTappable.
func (c *Canvas) TappedSecondary(event *fyne.PointEvent) {
	if c.OnMenu != nil {
		c.OnMenu(c.Selected(), event.AbsolutePosition, c.Scene().DropPlace(c.board.View.ToDiagram(geom.Point(event.Position))))
	}
}

// Scrolled implements fyne.Scrollable, which also makes Fyne clip the canvas to its bounds. The wheel pans, or
// with Ctrl zooms: a notch is one step, and a touchpad's small movements add up to one.
func (c *Canvas) Scrolled(event *fyne.ScrollEvent) {
	const smallestNotch, panSpeed = 10, 2.5
	by, keys := geom.Pt(event.Scrolled.DX, event.Scrolled.DY), c.HeldKeys()
	if keys&(fyne.KeyModifierControl|fyne.KeyModifierSuper) == 0 {
		if keys&fyne.KeyModifierShift != 0 && by.X == 0 {
			by = geom.Pt(by.Y, 0)
		}
		c.changeView(func(*diagram.Viewport) { c.board.Pan(by.Scale(panSpeed)) })
	} else if c.input.wheel += by.Y; geom.Abs(c.input.wheel) >= smallestNotch {
		c.zoomBy(int(c.input.wheel/geom.Abs(c.input.wheel)), geom.Point(event.Position))
		c.input.wheel = 0
	}
}

// MouseIn implements desktop.Hoverable.
func (c *Canvas) MouseIn(event *desktop.MouseEvent) { c.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (c *Canvas) MouseMoved(event *desktop.MouseEvent) {
	if c.input.pointer, c.input.inside = event.PointEvent, true; event.Button == 0 {
		c.setHover(c.board.HitTest(geom.Point(event.Position)))
	}
}

// MouseOut implements desktop.Hoverable.
func (c *Canvas) MouseOut() {
	c.input.inside = false
	c.setHover(diagram.Hit{})
}

func (c *Canvas) setHover(hit diagram.Hit) {
	if hit != c.input.hover {
		c.input.hover = hit
		c.Refresh()
	}
}

// Cursor implements desktop.Cursorable.
func (c *Canvas) Cursor() desktop.Cursor {
	_, wiring := c.board.Wire()
	switch part := c.input.hover.Part; {
	case c.input.space:
		return desktop.PointerCursor
	case part == diagram.PartGrip:
		return desktop.HResizeCursor
	case wiring, part == diagram.PartPort, part == diagram.PartHandle:
		return desktop.CrosshairCursor
	}
	return desktop.DefaultCursor
}
