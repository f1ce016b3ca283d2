package diagram

import (
	"slices"

	"sluice/ui/diagram/geom"
)

// Sizes in diagram coordinates.
const (
	NodeWidth   = 216
	NodeHeight  = 54
	PortRadius  = 5.5
	BadgeRadius = 9
	// GridStep is the spacing of the grid that nodes snap to.
	GridStep = 8

	portPitch   = 36
	handleInset = 18
)

// Bounds returns the node's card.
func (n Node) Bounds() geom.Rect { return geom.Rc(n.Position.X, n.Position.Y, NodeWidth, NodeHeight) }

// PortCenter returns the middle of the output with the given index. Ports gather at the
// middle of the bottom edge, except that a last one of ToneError stands apart at the right.
func (n Node) PortCenter(index int) Point {
	const apart = NodeWidth - portPitch
	gathered, rightmost := len(n.Outputs), float32(NodeWidth-handleInset)
	if gathered > 1 && n.Outputs[gathered-1].Tone == ToneError {
		gathered, rightmost = gathered-1, apart-portPitch/2
	}
	var x float32
	switch {
	case index == gathered:
		x = apart
	case gathered <= 4:
		x = float32(NodeWidth/2 + (index-gathered/2)*portPitch)
	default:
		x = portPitch + (rightmost-portPitch)*float32(index)/float32(gathered-1)
	}
	return n.Position.Add(geom.Pt(x, NodeHeight))
}

// PortIndex returns the index of the named output, or -1.
func (n Node) PortIndex(name string) int {
	return slices.IndexFunc(n.Outputs, func(p Port) bool { return p.Name == name })
}

// HandleCenter returns the middle of the handle that starts a wire with no port chosen.
// Only a node with outputs has one.
func (n Node) HandleCenter() Point { return n.Position.Add(geom.Pt(handleInset, NodeHeight)) }

// Outlet returns where a wire from the named port starts: at the handle if there is no such port.
func (n Node) Outlet(port string) Point {
	if i := n.PortIndex(port); i >= 0 {
		return n.PortCenter(i)
	}
	return n.HandleCenter()
}

// StatusCenter returns the middle of the status badge.
func (n Node) StatusCenter() Point { return n.Position.Add(geom.Pt(NodeWidth-4, 4)) }

// ProblemCenter returns the middle of the problem badge, which makes way for a status badge.
func (n Node) ProblemCenter() Point {
	if n.Status == StatusIdle {
		return n.StatusCenter()
	}
	return n.StatusCenter().Sub(geom.Pt(2*BadgeRadius+4, 0))
}

// inlet returns where the arrow with the given index, out of count, meets the top edge.
func (n Node) inlet(index, count int) Point {
	pitch := min(portPitch, float32(NodeWidth-2*portPitch)/float32(count))
	return n.Position.Add(geom.Pt(NodeWidth/2+pitch*(float32(index)-float32(count-1)/2), 0))
}
