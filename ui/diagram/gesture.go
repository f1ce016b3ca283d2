package diagram

import (
	"slices"

	"sluice/ui/diagram/geom"
)

// OutcomeKind is the kind of edit that a gesture asks for.
type OutcomeKind int

// The kinds of outcomes.
const (
	Nothing OutcomeKind = iota
	Moved
	Connected
	Refused
	// Loose is a wire that was let go on empty space, or a click on a handle: it asks for a new card.
	Loose
	Resized
)

// Outcome is the result of a finished gesture.
type Outcome struct {
	Kind  OutcomeKind
	Moves []Move  // Moved
	Edge  EdgeKey // Connected and Refused
	// Replaced is the edge that was reattached, for Connected, or that the first of the Moves is to be spliced into.
	Replaced EdgeKey
	Reason   string // Refused
	Spot     Spot   // Loose
	Note     Node   // Resized
}

type mode int

const (
	idle mode = iota
	panning
	moving
	wiring
	marking
	resizing
)

// dragThreshold keeps the tremor of a click from moving a node.
const dragThreshold = 4

type gesture struct {
	mode    mode
	dragged bool      // the pointer has passed the threshold
	pointer Point     // view coordinates: the press, then the last drag
	origin  Point     // diagram coordinates: the press
	subject Selection // what was pressed
	before  []string  // the selection that a marquee adds to

	guides []geom.Rect
	splice EdgeKey

	wire     Wire
	refusals map[EdgeKey]string // what CanConnect has said
}

// Dragging reports whether a gesture has gone beyond a click.
func (b *Board) Dragging() bool { return b.gesture.dragged }

// Marquee returns the rectangle being drawn around nodes, if there is one.
func (b *Board) Marquee() (geom.Rect, bool) {
	g := &b.gesture
	return geom.Spanning(g.origin, b.View.ToDiagram(g.pointer)), g.mode == marking && g.dragged
}

// Press selects what is under the pointer and begins the gesture that suits it.
func (b *Board) Press(at Point) {
	hit, g := b.HitTest(at), b.begin(marking, at)
	b.Point(at)
	if arrow, ok := b.scene.Arrow(hit.Owner.Edge); ok {
		b.detach(arrow)
		return
	}
	node, ok := b.scene.Node(hit.Owner.ID())
	if !ok {
		return
	}
	g.mode, g.subject = moving, hit.Owner
	if hit.Part == PartGrip {
		b.Select(hit.Owner)
		g.mode = resizing
	}
	if hit.Part == PartPort || hit.Part == PartHandle {
		b.Select(hit.Owner)
		g.mode, g.wire = wiring, Wire{EdgeKey: EdgeKey{From: node.ID, Port: hit.Port}, Tone: node.tone(hit.Port)}
	}
}

// Point selects what is under the pointer, unless that is one of the selected nodes already.
func (b *Board) Point(at Point) {
	if owner := b.HitTest(at).Owner; !slices.Contains(b.picked, owner.ID()) {
		b.Select(owner)
	}
}

// PressToExtend adds the node under the pointer to the selection, or takes it out. Elsewhere it begins a marquee that adds.
func (b *Board) PressToExtend(at Point) {
	hit, g := b.HitTest(at), b.begin(marking, at)
	switch id := hit.Owner.ID(); {
	case id == "" || hit.Part == PartInside:
	case slices.Contains(b.picked, id):
		b.Pick(slices.DeleteFunc(slices.Clone(b.picked), func(other string) bool { return other == id }))
	default:
		b.Pick(append(slices.Clone(b.picked), id))
	}
	g.before = b.picked
}

// PressToPan begins panning, whatever is under the pointer, and leaves the selection alone.
func (b *Board) PressToPan(at Point) { b.begin(panning, at) }

func (b *Board) begin(m mode, at Point) *gesture {
	b.Cancel()
	b.gesture = gesture{mode: m, pointer: at, origin: b.View.ToDiagram(at), refusals: map[EdgeKey]string{}}
	return &b.gesture
}

// Drag continues the gesture.
func (b *Board) Drag(at Point) {
	g := &b.gesture
	if g.mode == idle || !g.dragged && at.Distance(g.pointer) < dragThreshold {
		return
	}
	switch p := b.View.ToDiagram(at); g.mode {
	case panning:
		b.View.Pan(at.Sub(g.pointer))
	case moving:
		b.carry(p)
	case resizing:
		b.resize(p)
	case wiring:
		b.aimWire(p)
	case marking:
		b.Pick(slices.Concat(g.before, b.scene.caught(geom.Spanning(g.origin, p))))
	}
	g.dragged, g.pointer = true, at
}

// Drift returns how fast the view should pan, in pixels a second, to follow a drag that has reached its border.
func (b *Board) Drift() Point {
	const border, speed, furthest = 12, 14, 80
	g := &b.gesture
	if !g.dragged || g.mode == panning {
		return Point{}
	}
	beyond := geom.Around(g.pointer, 0, 0).Within(b.View.Bounds().Inset(border, border)).Min().Sub(g.pointer)
	return geom.Pt(geom.Clamp(beyond.X, -furthest, furthest), geom.Clamp(beyond.Y, -furthest, furthest)).Scale(speed)
}

// Pan moves the view, and keeps what is being dragged under the pointer.
func (b *Board) Pan(by Point) {
	if b.View.Pan(by.Snap(1)); b.gesture.dragged {
		b.Drag(b.gesture.pointer)
	}
}

// Release ends the gesture. Moved nodes stay where they were dropped; an edge changes only
// when the owner changes the diagram.
func (b *Board) Release() (outcome Outcome) {
	switch g := &b.gesture; {
	case g.mode == wiring:
		outcome = b.wireOutcome()
	case g.mode == resizing && g.dragged:
		outcome.Kind = Resized
		outcome.Note, _ = b.scene.Node(g.subject.Note)
	case g.mode == moving && g.dragged:
		outcome = b.moveOutcome()
	case g.mode == moving:
		b.Select(g.subject)
	}
	if outcome.Kind == Moved {
		b.resting = b.scene
	}
	b.Cancel()
	return outcome
}

// Cancel abandons the gesture and puts dragged nodes back.
func (b *Board) Cancel() {
	b.scene, b.gesture = b.resting, gesture{}
}
