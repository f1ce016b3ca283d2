package diagram

import (
	"cmp"
	"slices"
)

// laneWidth is the share of a column that a long edge takes.
const laneWidth = 0.25

// vertex is a node during layout, or a stand-in that keeps a lane free for a long edge.
type vertex struct {
	id                string // empty for a stand-in
	parents, children []*vertex
	layer             int
	column            float32 // of its middle
	spread            float32 // by how many columns it is wider than a card
	height            float32
	feeders           []*vertex // what comes into its named inputs, in their order
	shift             float32   // how far it has moved from its place in the tree
	visit             visitState
	ports             map[*vertex]int // the index of the output that leads to each child
	rank              float32         // its position in its layer
	above, below      []link
}

type visitState int

const (
	unvisited visitState = iota
	visiting
	visited
)

// buildGraph returns a vertex for each node, with its children in port order.
func buildGraph(d Diagram) []*vertex {
	index := indexNodes(d.Nodes)
	vertices := make([]*vertex, len(d.Nodes))
	for i, n := range d.Nodes {
		vertices[i] = &vertex{id: n.ID, spread: (n.Bounds().W - NodeWidth) / ColumnPitch, height: n.Bounds().H, ports: map[*vertex]int{}}
	}
	edges := slices.DeleteFunc(slices.Clone(d.Edges), func(e Edge) bool { return !joinsNodes(e, index) })
	port := func(e Edge) int { return d.Nodes[index[e.From]].PortIndex(e.Port) }
	slices.SortStableFunc(edges, func(a, b Edge) int { return cmp.Compare(port(a), port(b)) })
	for _, e := range edges {
		from, to := vertices[index[e.From]], vertices[index[e.To]]
		if !slices.Contains(from.children, to) {
			from.children, from.ports[to] = append(from.children, to), port(e)
		}
	}
	for i, n := range d.Nodes {
		for _, input := range n.Inputs {
			if at := slices.IndexFunc(edges, func(e Edge) bool { return e.To == n.ID && e.Input == input.Name }); at >= 0 {
				vertices[i].feeders = append(vertices[i].feeders, vertices[index[edges[at].From]])
			}
		}
	}
	return vertices
}

// sortTopologically drops the edges that close cycles, and returns parents before children.
func sortTopologically(vertices []*vertex) []*vertex {
	var order []*vertex
	var walk func(*vertex)
	walk = func(v *vertex) {
		if v.visit != unvisited {
			return
		}
		v.visit = visiting
		v.children = slices.DeleteFunc(v.children, func(child *vertex) bool { return child.visit == visiting })
		for _, child := range v.children {
			walk(child)
		}
		v.visit = visited
		order = append(order, v)
	}
	for _, v := range vertices {
		walk(v)
	}
	slices.Reverse(order)
	return order
}

// assignLayers puts each vertex below all its parents, and each root just above its first child.
func assignLayers(order []*vertex) {
	for _, v := range order {
		for _, child := range v.children {
			child.layer = max(child.layer, v.layer+1)
		}
	}
	for _, v := range order {
		if v.layer == 0 && len(v.children) > 0 {
			v.layer = slices.MinFunc(v.children, func(a, b *vertex) int { return a.layer - b.layer }).layer - 1
		}
	}
}

// addStandIns makes every edge join neighbouring layers, and records the parents.
func addStandIns(vertices []*vertex) {
	for _, v := range vertices {
		for i, child := range v.children {
			for child.layer > v.layer+1 {
				standIn := &vertex{layer: child.layer - 1, spread: laneWidth - 1, children: []*vertex{child}}
				child.parents = append(child.parents, standIn)
				child = standIn
			}
			child.parents = append(child.parents, v)
			v.children[i] = child
		}
	}
	for _, v := range vertices {
		input := func(parent *vertex) int {
			for parent.id == "" && len(parent.parents) > 0 {
				parent = parent.parents[0]
			}
			return slices.Index(v.feeders, parent)
		}
		slices.SortStableFunc(v.parents, func(a, b *vertex) int { return input(a) - input(b) })
	}
}
