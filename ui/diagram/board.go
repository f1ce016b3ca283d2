package diagram

// ConnectRule says why a port may not be wired to a node, or returns "" if it may. The port is ""
// when none was chosen. An edge that is being reattached is given as replaced, and counts as gone.
type ConnectRule func(edge, replaced EdgeKey) (reason string)

// Board is a scene being edited through a viewport. It turns the presses, drags and releases
// of a pointer, in view coordinates, into at most one Outcome for each gesture.
type Board struct {
	View Viewport
	// CanConnect may be nil. Whatever it says, a node without an input takes no wire.
	CanConnect ConnectRule
	// FitNote, if set, enlarges a size until a note's text fits.
	FitNote func(text string, size Point) Point

	// scene is resting, except while nodes are being dragged.
	scene, resting *Scene
	// The selection is some nodes or one edge.
	picked  []string
	edge    EdgeKey
	gesture gesture
}

// NewBoard returns a board with an empty diagram. See NewScene for pillWidth.
func NewBoard(pillWidth func(Edge) float32) *Board {
	empty := NewScene(Diagram{}, pillWidth)
	return &Board{scene: empty, resting: empty}
}

// Scene returns what there is to draw, with the nodes that are being dragged at their current places.
func (b *Board) Scene() *Scene { return b.scene }

// SetDiagram replaces the diagram. The selection and a gesture in progress carry over if what
// they refer to is still there.
func (b *Board) SetDiagram(d Diagram) {
	earlier, edge, g := b.resting, b.edge, &b.gesture
	b.resting = place(d, earlier.pillWidth)
	b.resting.routeLike(earlier)
	b.scene = b.resting
	b.followRename(earlier)
	if b.Pick(b.picked); edge != (EdgeKey{}) {
		b.Select(Selection{Edge: edge})
	}
	if !g.subject.IsEmpty() && !b.scene.Has(g.subject) {
		*g = gesture{}
	}
	if clear(g.refusals); g.mode == moving && g.dragged {
		b.carry(b.View.ToDiagram(g.pointer))
	}
}

// followRename keeps a card selected whose name has changed, which shows as one new card in its place.
func (b *Board) followRename(earlier *Scene) {
	if len(b.picked) != 1 || len(earlier.Nodes) != len(b.scene.Nodes) {
		return
	}
	was, _ := earlier.Node(b.picked[0])
	if b.scene.Has(was.Selection()) {
		return
	}
	for _, n := range b.scene.Nodes {
		if n.Position == was.Position && n.Kind == was.Kind && !earlier.Has(n.Selection()) {
			b.picked = []string{n.ID}
		}
	}
}

// HitTest returns what is at a view position.
func (b *Board) HitTest(at Point) Hit {
	return b.scene.HitTest(b.View.ToDiagram(at), b.View.Zoom())
}
