package lookup

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"sluice/engine/column"
)

// A key's ranges cut all values into stretches, within each of which the same rows match. Their index is the list of
// the stretches' starts, the list of the rows, and a table of numbers. Where one row is chosen, the table has the first
// and last row of each stretch. Where all are taken, it is a tree of the rows by their stretches.

// indexer builds such indexes, reusing its memory.
type indexer struct {
	starts [][]byte
	nodes  []node
	// chosen has two numbers for each stretch, and next helps to fill them in.
	chosen []uint32
	next   []uint32
}

// node is a row that matches the stretches from first up to but not including end. reach is the furthest end under it in the tree.
type node struct{ row, first, end, reach uint32 }

const (
	noRow    = ^uint32(0)
	nodeSize = 16
)

func (x *indexer) appendIndex(dst []byte, c *combiner) []byte {
	// Rows of an as-of lookup match together only if they start together, which saves comparing most of them.
	slices.SortFunc(c.rows, func(a, b row) int {
		if order := bytes.Compare(a.from, b.from); c.span.asOf && order != 0 {
			return order
		}
		return c.compare(a, b)
	})
	x.cut(c.rows, c.span.asOf)
	dst = appendList(dst, len(x.starts), func(i int) []byte { return x.starts[i] })
	dst = appendList(dst, len(c.rows), func(i int) []byte { return c.rows[i].whole })
	if c.settings.SeveralMatches == All {
		slices.SortFunc(x.nodes, func(a, b node) int { return cmp.Compare(a.first, b.first) })
		setReach(x.nodes)
		for _, n := range x.nodes {
			dst = packed.AppendUint32(packed.AppendUint32(packed.AppendUint32(packed.AppendUint32(dst, n.row), n.first), n.end), n.reach)
		}
		return dst
	}
	x.chosen = column.Resize(x.chosen, 2*len(x.starts))
	x.paint(0)
	slices.Reverse(x.nodes)
	x.paint(1)
	for _, number := range x.chosen {
		dst = packed.AppendUint32(dst, number)
	}
	return dst
}

// cut finds the stretches, and those of each row.
func (x *indexer) cut(rows []row, asOf bool) {
	x.starts, x.nodes = x.starts[:0], x.nodes[:0]
	for _, r := range rows {
		x.starts = append(x.starts, r.from, r.to)
	}
	slices.SortFunc(x.starts, bytes.Compare)
	x.starts = slices.CompactFunc(x.starts, bytes.Equal)
	for i, r := range rows {
		first, _ := slices.BinarySearchFunc(x.starts, r.from, bytes.Compare)
		end := first + 1
		if !asOf {
			end, _ = slices.BinarySearchFunc(x.starts, r.to, bytes.Compare)
		}
		x.nodes = append(x.nodes, node{row: uint32(i), first: uint32(first), end: uint32(end)})
	}
}

// paint gives each stretch the earliest node that covers it, as one of its two numbers. Each is visited
// about once, however the ranges overlap, since next leads past those that have theirs.
func (x *indexer) paint(side int) {
	x.next = column.Resize(x.next, len(x.starts))
	for i := range x.next {
		x.next[i], x.chosen[2*i+side] = uint32(i), noRow
	}
	for _, n := range x.nodes {
		for at := n.first; at < n.end; {
			if x.next[at] == at {
				x.chosen[2*int(at)+side], x.next[at] = n.row, at+1
			}
			at, x.next[at] = x.next[at], x.next[x.next[at]]
		}
	}
}

// setReach takes the middle node for the root, and each half for a tree under it.
func setReach(nodes []node) uint32 {
	if len(nodes) == 0 {
		return 0
	}
	middle := len(nodes) / 2
	nodes[middle].reach = max(nodes[middle].end, setReach(nodes[:middle]), setReach(nodes[middle+1:]))
	return nodes[middle].reach
}

// rangeIndex is an index, taken apart.
type rangeIndex struct {
	starts, rows list
	table        []byte
}

func readIndex(answer []byte) rangeIndex {
	starts := list(answer[1:])
	rows := list(starts.after())
	return rangeIndex{starts, rows, rows.after()}
}

// staysWarmBytes is the size up to which a cache is not warmed. It is above key.FitsInCache, since
// warm loads whole indexes where a key's search loads a line or two, and so takes longer to pay.
const staysWarmBytes = 2 << 20

// warm brings small indexes into the processor's cache all at once, where a search would wait for each part in turn.
// It returns a sum only to keep the compiler from dropping the loads.
//
//go:noinline
func warm(answers [][]byte) (sum byte) {
	// A search reads too little of a larger index for all of it to be worth loading.
	const cacheLine, mostBytes = 64, 8 << 10
	for _, answer := range answers {
		for at := cacheLine; at < len(answer) && len(answer) <= mostBytes; at += cacheLine {
			sum += answer[at]
		}
	}
	return sum
}

// stretchOf returns the stretch that holds a value, or -1 if it comes before all.
func (x rangeIndex) stretchOf(value []byte) int {
	return sort.Search(x.starts.len(), func(i int) bool { return bytes.Compare(x.starts.at(i), value) > 0 }) - 1
}

// appendCovering appends the rows in a tree that match a stretch.
func appendCovering(rows []uint32, tree []byte, stretch uint32) []uint32 {
	middle := len(tree) / nodeSize / 2 * nodeSize
	if len(tree) == 0 || packed.Uint32(tree[middle+12:]) <= stretch {
		return rows
	}
	if rows = appendCovering(rows, tree[:middle], stretch); packed.Uint32(tree[middle+4:]) > stretch {
		return rows
	}
	if stretch < packed.Uint32(tree[middle+8:]) {
		rows = append(rows, packed.Uint32(tree[middle:]))
	}
	return appendCovering(rows, tree[middle+nodeSize:], stretch)
}

// narrower finds which of a key's rows hold a value, reusing its memory.
type narrower struct {
	*plan
	covering []uint32
	answer   []byte
}

// narrow returns the answer for a key as it would be with only the rows that hold a value, or nil if none does.
// The result is valid until the next call.
func (n *narrower) narrow(answer, value []byte) []byte {
	if answer[0] == tagRow || answer[0] == tagBad {
		if r := n.readRow(answer); bytes.Compare(r.from, value) > 0 || bytes.Compare(value, r.to) >= 0 {
			return nil
		}
	}
	if answer[0] != tagRanges {
		return answer
	}
	x := readIndex(answer)
	stretch := x.stretchOf(value)
	if stretch < 0 {
		return nil
	}
	if n.settings.SeveralMatches == All {
		if n.covering = appendCovering(n.covering[:0], x.table, uint32(stretch)); len(n.covering) == 0 {
			return nil
		}
		slices.Sort(n.covering)
		n.answer = appendList(append(n.answer[:0], tagRows), len(n.covering), func(i int) []byte { return x.rows.at(int(n.covering[i])) })
		return n.answer
	}
	switch first, last := packed.Uint32(x.table[8*stretch:]), packed.Uint32(x.table[8*stretch+4:]); first {
	case noRow:
		return nil
	case last:
		return x.rows.at(int(first))
	default:
		n.answer = n.appendChoice(n.answer[:0], n.readRow(x.rows.at(int(first))), n.readRow(x.rows.at(int(last))))
		return n.answer
	}
}

// gapAround returns the nearest ends of a key's ranges, before and after a value that none holds. Either may be nil.
func (l *plan) gapAround(answer, value []byte) (before, after []byte) {
	if answer[0] != tagRanges {
		r := l.readRow(answer)
		if bytes.Compare(value, r.from) < 0 {
			return nil, r.from
		}
		return r.to, nil
	}
	x := readIndex(answer)
	stretch := x.stretchOf(value)
	if stretch >= 0 {
		before = x.starts.at(stretch)
	}
	if stretch+1 < x.starts.len() {
		after = x.starts.at(stretch + 1)
	}
	return before, after
}
