package diagram

import (
	"slices"

	"sluice/ui/diagram/geom"
)

// Place is where a node is: in which box, if any, and how far from the corner of that box's content.
type Place struct {
	Parent   string
	Position Point
}

// Place returns where a node is.
func (s *Scene) Place(id string) Place {
	n, _ := s.Node(id)
	return s.placeIn(n.Parent, n.Position)
}

func (s *Scene) placeIn(box string, at Point) Place {
	parent, _ := s.Node(box)
	return Place{Parent: parent.ID, Position: at.Sub(parent.contentOrigin())}
}

// CardAt returns the bounds that a card would have at a place.
func (s *Scene) CardAt(place Place) geom.Rect {
	parent, _ := s.Node(place.Parent)
	return Node{Position: parent.contentOrigin().Add(place.Position)}.Bounds()
}

// within reports whether the node is the box, or lies in it at any depth.
func (s *Scene) within(id, box string) bool {
	for n, ok := s.Node(id); ok && n.ID != ""; n, ok = s.Node(n.Parent) {
		if n.ID == box {
			return true
		}
	}
	return false
}

// BoxAt returns the ID of the innermost box at p, or "".
func (s *Scene) BoxAt(p Point) string { return s.boxAt(p, nil) }

// boxAt is BoxAt for a scene without some nodes.
func (s *Scene) boxAt(p Point, without map[string]bool) string {
	for _, n := range slices.Backward(s.Nodes) {
		if n.Box && n.Bounds().Contains(p) && !without[n.ID] {
			return n.ID
		}
	}
	return ""
}

// DropPlace returns the place for a new card that is dropped at p. In a box, where room is
// scarce, it is one that covers no other.
func (s *Scene) DropPlace(p Point) Place { return s.dropIn(s.BoxAt(p), p) }

func (s *Scene) dropIn(box string, p Point) Place {
	corner := geom.Around(p, NodeWidth, NodeHeight).Min().Snap(GridStep)
	if box == "" {
		return Place{Position: corner}
	}
	for _, n := range s.Nodes {
		// A drop that is roughly in line with a card is meant to be exactly so.
		if n.Parent == box && !n.Docked && !n.Note && geom.Abs(n.Position.X-corner.X) < NodeWidth/2 && n.Position.Y < p.Y {
			corner = n.below()
		}
	}
	return s.FreePlace(box, corner)
}

// below returns the position of a card that follows n.
func (n Node) below() Point {
	return geom.Pt(n.Bounds().Center().X-NodeWidth/2, n.Bounds().Bottom()+RowPitch-NodeHeight).Snap(GridStep)
}

// PlaceAfter returns a free place for a card below a node, or in it if it is a box.
func (s *Scene) PlaceAfter(n Node) Place {
	if n.Box {
		return s.FreePlace(n.ID, n.contentOrigin())
	}
	return s.FreePlace(n.Parent, n.below())
}

// FreePlace returns a place on the grid in a box, at or near the wanted position in the diagram,
// where a new card would keep clear of the others.
func (s *Scene) FreePlace(box string, wanted Point) Place {
	siblings := slices.DeleteFunc(slices.Clone(s.Nodes), func(n Node) bool { return n.Parent != box || n.Docked })
	columns := []float32{0, 1, -1}
	if box != "" {
		if len(siblings) == 0 {
			return Place{Parent: box}
		}
		columns = columns[:1]
	}
	for row := 0; ; row++ {
		for _, column := range columns {
			spot := wanted.Snap(GridStep).Add(geom.Pt(column*ColumnPitch, float32(row)*RowPitch))
			room := Node{Position: spot}.Bounds().Inset(-2*GridStep, -4*GridStep)
			if !slices.ContainsFunc(siblings, func(n Node) bool { return n.Bounds().Overlaps(room) }) {
				return s.placeIn(box, spot)
			}
		}
	}
}

// FreeArea returns a place in a box for the corner of a rectangle: where it is, or as far to the right as keeps it clear of the nodes there.
func (s *Scene) FreeArea(box string, wanted geom.Rect) Place {
	if box != "" && !slices.ContainsFunc(s.Nodes, func(n Node) bool { return n.Parent == box && !n.Docked }) {
		return Place{Parent: box}
	}
	wanted = wanted.Move(wanted.Min().Snap(GridStep).Sub(wanted.Min()))
	// Each node can be in the way once at most.
	for range s.Nodes {
		at := slices.IndexFunc(s.Nodes, func(n Node) bool {
			return n.Parent == box && !n.Docked && n.Bounds().Overlaps(wanted.Inset(-2*GridStep, -2*GridStep))
		})
		if at < 0 {
			break
		}
		wanted.X = geom.Pt(s.Nodes[at].Bounds().Right()+ColumnPitch-NodeWidth, 0).Snap(GridStep).X
	}
	return s.placeIn(box, wanted.Min())
}
