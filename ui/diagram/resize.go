package diagram

import "sluice/ui/diagram/geom"

// Grip returns the corner by which a note is resized.
func (n Node) Grip() geom.Rect {
	const side = 16
	corner := n.Position.Add(n.Size)
	return geom.Rc(corner.X-side, corner.Y-side, side, side)
}

// resize has the pressed note's corner follow the pointer.
func (b *Board) resize(pointer Point) {
	note, _ := b.resting.Node(b.gesture.subject.Note)
	size := note.Size.Add(pointer.Sub(b.gesture.origin)).Snap(GridStep)
	if size = geom.Pt(max(size.X, GridStep), max(size.Y, GridStep)); b.FitNote != nil {
		size = b.FitNote(note.Title, size)
	}
	b.scene = b.resting.moved([]Node{note}, nil, Point{}, note.Position)
	b.scene.Nodes[b.scene.index[note.ID]].Size = size
}
