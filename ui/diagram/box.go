package diagram

import (
	"cmp"
	"slices"

	"sluice/ui/diagram/geom"
)

// Sizes in diagram coordinates.
const (
	// HeaderHeight is the part of a box that is like a card.
	HeaderHeight = NodeHeight

	boxPadding  = 40 // beside a box's content
	boxTop      = 80 // from a box's top edge to its content
	boxBottom   = 32
	boxGapX     = 40 // between a box and its neighbours
	boxGapAbove = 24
	boxGapBelow = RowPitch - NodeHeight - 2 // room for an arrow and its label
)

// Header returns a box's title strip, or the whole of a card or a note.
func (n Node) Header() geom.Rect {
	if n.Note {
		return n.Bounds()
	}
	return geom.Rc(n.Position.X, n.Position.Y, n.Bounds().W, HeaderHeight)
}

// contentOrigin is the corner of what a box holds. For the zero Node, which stands for no box, it is the diagram's origin.
func (n Node) contentOrigin() Point {
	if !n.Box {
		return Point{}
	}
	return n.Position.Add(geom.Pt(boxPadding, boxTop))
}

// wrap makes a box as large as its content needs. An empty one has room for one card.
func (n *Node) wrap(content []*Node) {
	if len(undocked(content)) == 0 {
		content = append([]*Node{{Position: n.contentOrigin()}}, content...)
	}
	inner := boundsOf(content)
	n.Position = inner.Min().Sub(geom.Pt(boxPadding, boxTop))
	n.Size = geom.Pt(inner.W+2*boxPadding, inner.H+boxTop+boxBottom)
}

func boundsOf(nodes []*Node) geom.Rect {
	bounds := nodes[0].Bounds()
	for _, n := range nodes {
		bounds = bounds.Union(n.Bounds())
	}
	return bounds
}

// tree is nodes by the ID of the box that holds them.
type tree map[string][]*Node

// newTree points into nodes. A node whose Parent is not an earlier box is put at the top level.
func newTree(nodes []Node) tree {
	t, boxes := tree{}, map[string]bool{}
	for i := range nodes {
		n := &nodes[i]
		if !boxes[n.Parent] {
			n.Parent = ""
		}
		t[n.Parent], boxes[n.ID] = append(t[n.Parent], n), n.Box && n.ID != ""
	}
	return t
}

// content returns what a node holds.
func (t tree) content(n *Node) []*Node {
	if !n.Box || n.ID == "" {
		return nil
	}
	return t[n.ID]
}

// shift moves a node with all that it holds.
func (t tree) shift(n *Node, by Point) {
	n.Position = n.Position.Add(by)
	for _, child := range t.content(n) {
		t.shift(child, by)
	}
}

// settle turns the positions of siblings, which count from origin, into the diagram's, and sizes the boxes among them.
func (t tree) settle(siblings []*Node, origin Point) {
	for _, n := range siblings {
		if n.Position = n.Position.Add(origin); n.Box {
			t.settle(t.content(n), n.contentOrigin())
			n.wrap(t.content(n))
		}
	}
	t.makeRoom(undocked(siblings))
	t.dock(siblings, origin)
}

func undocked(nodes []*Node) []*Node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *Node) bool { return n.Docked })
}

// dock puts the docked boxes among siblings at the right of the rest.
func (t tree) dock(siblings []*Node, origin Point) {
	free := undocked(siblings)
	for _, n := range siblings {
		if !n.Docked {
			continue
		}
		// An empty box keeps its room for a first card.
		beside := Node{Position: origin}.Bounds()
		if len(free) > 0 {
			beside = boundsOf(free)
		}
		t.shift(n, geom.Pt(beside.Right()+boxGapX, beside.Y).Sub(n.Position))
		free = append(free, n)
	}
}

// makeRoom pushes aside what a box has grown over, and in turn what that lands on. Cards may cover each other.
func (t tree) makeRoom(siblings []*Node) {
	slices.SortStableFunc(siblings, func(a, b *Node) int {
		return cmp.Or(cmp.Compare(a.Position.Y, b.Position.Y), cmp.Compare(a.Position.X, b.Position.X))
	})
	pushed := map[*Node]bool{}
	for i, n := range siblings {
		inTheWay := func(other *Node) bool {
			return (n.Box || other.Box || pushed[n] || pushed[other]) && other.Bounds().Inset(-GridStep, -boxGapAbove).Overlaps(n.Bounds())
		}
		for at := slices.IndexFunc(siblings[:i], inTheWay); at >= 0; at = slices.IndexFunc(siblings[:i], inTheWay) {
			other := siblings[at].Bounds()
			right, down := other.Right()+boxGapX-n.Position.X, other.Bottom()+boxGapBelow-n.Position.Y
			by := geom.Pt(0, down)
			if level := n.Position.Y < other.Y+HeaderHeight; right < down || level && n.Position.X >= other.X+NodeWidth {
				by = geom.Pt(right, 0)
			}
			t.shift(n, by.Snap(GridStep))
			pushed[n] = true
		}
	}
}

// refit sizes the boxes among siblings to where their content now is.
func (t tree) refit(siblings []*Node) {
	for _, n := range siblings {
		if n.Box {
			t.refit(t.content(n))
			n.wrap(t.content(n))
		}
	}
}
