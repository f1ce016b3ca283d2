package diagram

import (
	"cmp"
	"slices"

	"sluice/ui/diagram/geom"
)

// The distances between the corners of neighbouring cards, with room for labels.
const (
	ColumnPitch = 288
	RowPitch    = 128
)

// Layout returns a position for every node, by ID, counted as in a Diagram. Edges point downwards, except where they
// close a cycle; children stand in the order of their ports, so the arrows of a tree never
// cross, and those of other graphs seldom; and unconnected parts stand side by side in the order of their first nodes.
func Layout(d Diagram) map[string]Point {
	positions, nodes := make(map[string]Point, len(d.Nodes)), newTree(slices.Clone(d.Nodes))
	var arrange func(siblings []*Node)
	arrange = func(siblings []*Node) {
		level, notes := Diagram{Edges: d.Edges}, []*Node(nil)
		for _, n := range siblings {
			if at := n.Position; n.Box {
				arrange(nodes.content(n))
				n.wrap(nodes.content(n))
				n.Position = at
			}
			if n.Note {
				notes = append(notes, n)
			} else if !n.Docked {
				level.Nodes = append(level.Nodes, *n)
			}
		}
		placed := layoutLevel(level)
		placeNotes(notes, level.Nodes, placed)
		for _, n := range siblings {
			n.Position, positions[n.ID] = placed[n.ID], placed[n.ID]
		}
		nodes.dock(siblings, Point{})
	}
	arrange(nodes[""])
	return positions
}

// placeNotes puts notes at the right of the cards that were placed, each level with the card that it was nearest to.
func placeNotes(notes []*Node, cards []Node, placed map[string]Point) {
	var right, free float32
	for _, card := range cards {
		right = max(right, placed[card.ID].X+card.Bounds().W+ColumnPitch-NodeWidth)
	}
	wanted := map[*Node]float32{}
	for _, note := range notes {
		distance := func(n Node) float32 { return n.Header().Center().Distance(note.Bounds().Center()) }
		if len(cards) > 0 {
			wanted[note] = placed[slices.MinFunc(cards, func(a, b Node) int { return cmp.Compare(distance(a), distance(b)) }).ID].Y
		}
	}
	slices.SortStableFunc(notes, func(a, b *Node) int { return cmp.Compare(wanted[a], wanted[b]) })
	for _, note := range notes {
		placed[note.ID] = geom.Pt(right, max(free, wanted[note])).Snap(GridStep)
		free = placed[note.ID].Y + note.Size.Y + 2*GridStep
	}
}

// layoutLevel places nodes that are siblings.
func layoutLevel(d Diagram) map[string]Point {
	vertices := buildGraph(d)
	assignLayers(sortTopologically(vertices))
	addStandIns(vertices)

	var layers [][]*vertex
	var nextColumn float32
	for _, root := range groupRoots(vertices) {
		placeTree(root, &layers, &nextColumn)
	}
	for _, layer := range layers {
		centerMerges(layer)
	}
	if untangle(layers) {
		straighten(layers)
	}
	positions := make(map[string]Point, len(vertices))
	var top float32
	for _, layer := range layers {
		tallest := float32(NodeHeight)
		for _, v := range layer {
			if v.id != "" {
				positions[v.id] = geom.Pt((v.column-v.spread/2)*ColumnPitch, top).Snap(GridStep)
			}
			tallest = max(tallest, v.height)
		}
		top += tallest + RowPitch - NodeHeight
	}
	return positions
}

// groupRoots returns the vertices without parents, those of one connected part together.
func groupRoots(vertices []*vertex) []*vertex {
	var roots []*vertex
	seen := map[*vertex]bool{}
	var walk func(*vertex)
	walk = func(v *vertex) {
		if seen[v] {
			return
		}
		seen[v] = true
		if len(v.parents) == 0 {
			roots = append(roots, v)
		}
		for _, neighbour := range slices.Concat(v.parents, v.children) {
			walk(neighbour)
		}
	}
	// Starting where named inputs meet puts what feeds the left one at the left.
	for _, v := range slices.Concat(slices.DeleteFunc(slices.Clone(vertices), func(v *vertex) bool { return len(v.feeders) < 2 }), vertices) {
		walk(v)
	}
	return roots
}

// placeTree gives each leaf the next column and centres each parent over its children.
// A vertex with several parents counts as the child of its first only.
func placeTree(v *vertex, layers *[][]*vertex, nextColumn *float32) {
	for len(*layers) <= v.layer {
		*layers = append(*layers, nil)
	}
	(*layers)[v.layer] = append((*layers)[v.layer], v)
	own := slices.DeleteFunc(slices.Clone(v.children), func(child *vertex) bool { return child.parents[0] != v })
	if len(own) == 0 {
		v.column = *nextColumn + v.spread/2
		*nextColumn += 1 + v.spread
		return
	}
	for _, child := range own {
		placeTree(child, layers, nextColumn)
	}
	v.column = (own[0].column + own[len(own)-1].column) / 2
}

// centerMerges moves each vertex with several parents, and all that hangs from it, to the
// middle of them, then pushes apart any neighbours that came too close.
func centerMerges(layer []*vertex) {
	for _, v := range layer {
		switch len(v.parents) {
		case 0:
		case 1:
			v.shift = v.parents[0].shift
		default:
			v.shift = meanColumn(v.parents) - v.column
		}
		v.column += v.shift
	}
	slices.SortStableFunc(layer, func(a, b *vertex) int { return cmp.Compare(a.column, b.column) })
	for i := 1; i < len(layer); i++ {
		push := max(0, layer[i-1].column+1+(layer[i-1].spread+layer[i].spread)/2-layer[i].column)
		layer[i].column += push
		layer[i].shift += push
	}
}
