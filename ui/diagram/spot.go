package diagram

import (
	"slices"

	"sluice/ui/diagram/geom"
)

// Spot is where a new card goes, and how it is to be wired.
type Spot struct {
	Place
	// After has the From and Port of an arrow to the card, if it is to get one. Port may be empty.
	After EdgeKey
	// Splice is the edge that the card is to be put into, if any, and Room moves others out of its way.
	Splice EdgeKey
	Room   []Move
}

// spliceReach is how near to an arrow a card must be dropped to be spliced into it.
const spliceReach = 22

// SpotAt returns the spot for a card that is dropped at p: in the arrow there, if there is one and the card splices.
func (s *Scene) SpotAt(p Point, splices bool) Spot {
	if edge := s.arrowUnder(p, nil); splices && edge != (EdgeKey{}) {
		return s.spotOn(edge, Node{Position: geom.Around(p, NodeWidth, NodeHeight).Min()})
	}
	return Spot{Place: s.DropPlace(p)}
}

// SpotOn returns the spot for a card in the middle of an arrow.
func (s *Scene) SpotOn(edge EdgeKey) Spot {
	arrow, _ := s.Arrow(edge)
	return s.spotOn(edge, Node{Position: geom.Around(arrow.Pill.Center(), NodeWidth, NodeHeight).Min()})
}

// SpotAfter returns a free spot for a card that follows a node: in the row below it, unless that is full.
func (s *Scene) SpotAfter(n Node, port string) Spot {
	wanted := Node{Position: n.below()}.Bounds()
	place := s.FreeArea(n.Parent, wanted)
	if s.CardAt(place).X > wanted.X+4*ColumnPitch {
		place = s.FreePlace(n.Parent, n.below())
	}
	return Spot{Place: place, After: EdgeKey{From: n.ID, Port: port}}
}

// splices reports whether a node can be put into an arrow: it passes things on, and has no arrows yet.
func (s *Scene) splices(n Node) bool {
	return n.HasInput && slices.ContainsFunc(n.Outputs, func(p Port) bool { return p.Tone != ToneError }) &&
		!slices.ContainsFunc(s.Arrows, func(a Arrow) bool { return a.From == n.ID || a.To == n.ID })
}

// arrowUnder returns the nearest arrow within reach of p, or the zero key. Cards hide arrows, unless they are held.
func (s *Scene) arrowUnder(p Point, held map[string]bool) EdgeKey {
	if slices.ContainsFunc(s.Nodes, func(n Node) bool { return n.Header().Contains(p) && !held[n.ID] && !n.Note }) {
		return EdgeKey{}
	}
	for _, reach := range [...]float32{edgeReach, spliceReach / 2, spliceReach} {
		for i := range s.Arrows {
			if a := &s.Arrows[i]; (a.Pill.Contains(p) || a.Path.Near(p, reach)) && !held[a.From] {
				return a.Key()
			}
		}
	}
	return EdgeKey{}
}

// spotOn returns the spot in an edge for a card, near its Position.
func (s *Scene) spotOn(edge EdgeKey, card Node) Spot {
	from, _ := s.Node(edge.From)
	to, _ := s.Node(edge.To)
	card.Position = card.Position.Snap(GridStep)
	for _, end := range []Node{from, to} {
		if off := end.Bounds().Center().X - card.Bounds().Center().X; geom.Abs(off) < NodeWidth/3 {
			card.Position.X += geom.Round(off)
			break
		}
	}
	if to.Position.Y <= from.Position.Y {
		return Spot{Place: s.FreePlace(from.Parent, card.Position), Splice: edge}
	}
	card.Position.Y = max(from.below().Y, min(card.Position.Y, to.Position.Y-RowPitch))
	return Spot{Place: s.placeIn(from.Parent, card.Position), Splice: edge, Room: s.wayFor(card, from, to)}
}

// wayFor returns the moves that make way for a card between two nodes. What it covers goes down
// together with the lower node, all that follows them, and whatever those would land on.
func (s *Scene) wayFor(card, from, to Node) []Move {
	lower := slices.DeleteFunc(slices.Clone(s.Nodes), func(n Node) bool {
		return n.Parent != from.Parent || n.ID == card.ID || n.Docked || n.Position.Y <= from.Position.Y
	})
	var going []Node
	take := func(wanted func(Node) bool) {
		lower = slices.DeleteFunc(lower, func(n Node) bool {
			if wanted(n) {
				going = append(going, n)
				return true
			}
			return false
		})
	}
	take(func(n Node) bool {
		return n.ID == to.ID || n.Bounds().Overlaps(card.Bounds().Inset(-GridStep, -GridStep))
	})
	by := geom.Pt(0, card.below().Y-BoundsOf(going).Y).Snap(GridStep)
	if by.Y <= 0 {
		return nil
	}
	for i := 0; i < len(going); i++ {
		var next []string
		for _, a := range s.Arrows {
			if a.From == going[i].ID {
				next = append(next, a.To)
			}
		}
		swept := going[i].Bounds().Union(going[i].Bounds().Move(by.Add(geom.Pt(0, boxGapAbove))))
		take(func(n Node) bool { return slices.Contains(next, n.ID) || n.Bounds().Overlaps(swept) })
	}
	return s.Shift(idsOf(going), by)
}
