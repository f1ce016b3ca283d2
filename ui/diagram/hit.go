package diagram

import "slices"

// Part is the kind of thing under a point.
type Part int

// The parts of a diagram.
const (
	PartNone Part = iota
	PartNode
	PartPort
	PartHandle
	PartStatusBadge
	PartProblemBadge
	PartEdge
	PartEdgeLabel
	PartInside // of a box, below its header
	PartGrip   // of a note
)

// Hit is what lies under a point.
type Hit struct {
	Part Part
	// Owner is the node or edge that the part belongs to.
	Owner Selection
	// Port is the name of the port, for PartPort.
	Port string
}

// Targets are larger than they are drawn, so that they are easy to catch.
const (
	portReach  = 10
	edgeReach  = 6
	leastReach = 4  // of an arrow, in view coordinates
	snapReach  = 20 // of a card, for a wire
)

// PortZoom is the smallest zoom at which ports can be told apart, and so take the pointer.
const PortZoom = 0.3

// HitTest returns the topmost thing at p: cards lie over labels, labels over curves, curves over notes,
// and notes over the inside of boxes.
func (s *Scene) HitTest(p Point, zoom float32) Hit {
	for _, n := range slices.Backward(s.Nodes) {
		if part, port := n.partAt(p); part != PartNone && !n.Note {
			if zoom < PortZoom && (part == PartPort || part == PartHandle) {
				part, port = PartNode, ""
			}
			return Hit{Part: part, Owner: Selection{Node: n.ID}, Port: port}
		}
	}
	for _, a := range slices.Backward(s.Arrows) {
		if a.Pill.Contains(p) {
			return Hit{Part: PartEdgeLabel, Owner: Selection{Edge: a.Key()}}
		}
	}
	for _, a := range slices.Backward(s.Arrows) {
		if a.Head.Inset(-2, -2).Contains(p) || a.Path.Near(p, max(edgeReach, leastReach/zoom)) {
			return Hit{Part: PartEdge, Owner: Selection{Edge: a.Key()}}
		}
	}
	for _, n := range slices.Backward(s.Nodes) {
		if n.Note && zoom >= PortZoom && n.Grip().Contains(p) {
			return Hit{Part: PartGrip, Owner: n.Selection()}
		}
		if n.Note && n.Bounds().Contains(p) {
			return Hit{Part: PartNode, Owner: n.Selection()}
		}
	}
	if box := s.BoxAt(p); box != "" {
		return Hit{Part: PartInside, Owner: Selection{Node: box}}
	}
	return Hit{}
}

func (n Node) partAt(p Point) (part Part, port string) {
	if !n.Bounds().Inset(-portReach, -portReach).Contains(p) {
		return PartNone, ""
	}
	nearest := float32(portReach)
	for i, output := range n.Outputs {
		if d := p.Distance(n.PortCenter(i)); d <= nearest {
			nearest, part, port = d, PartPort, output.Name
		}
	}
	switch {
	case part == PartPort:
	case len(n.Outputs) > 0 && p.Distance(n.HandleCenter()) <= portReach:
		part = PartHandle
	case n.Problem != "" && p.Distance(n.ProblemCenter()) <= BadgeRadius:
		part = PartProblemBadge
	case n.Status != StatusIdle && p.Distance(n.StatusCenter()) <= BadgeRadius:
		part = PartStatusBadge
	case n.Header().Contains(p):
		part = PartNode
	}
	return part, port
}

// wireTarget returns the node that a wire ending at p snaps to: the topmost one under it, or else
// one close by. The node that the wire comes from is never a target, nor is the inside of a box around it.
func (s *Scene) wireTarget(p Point, from string) (Node, bool) {
	for _, reach := range [...]float32{0, snapReach} {
		for _, n := range slices.Backward(s.Nodes) {
			area := n.Bounds().Inset(-reach, -reach)
			if n.ID != from && s.within(from, n.ID) {
				area = n.Header()
			}
			if area.Contains(p) && !n.Note {
				return n, n.ID != from
			}
		}
	}
	return Node{}, false
}
