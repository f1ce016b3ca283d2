package lookup

import (
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
)

// multiply sends the matches, with a row for each reference row of those that have several. It sends a batch
// at a time, since there may be any number. single has the returned columns for the others.
func (p *prober) multiply(finder key.Finder, in, single *column.Batch, out *flow.Outlet) (err error) {
	returned, rows := column.NewBatch(p.plan.returned()), []int32(nil)
	add := func(record []byte, row int32) {
		if len(rows) >= p.env.BatchRows() && err == nil {
			p.send(p.filters[matchOutput].Gather(in, rows), returned, out)
			err = out.Flush()
			returned.Reset()
			rows = rows[:0]
		}
		key.ReadRecord(record, returned.Vectors)
		rows = append(rows, row)
	}
	var answers [][]byte
	var record []byte
	found := -1
	for i := 0; i < len(p.matches) && err == nil; i++ {
		row := p.matches[i]
		if _, hasSeveral := slices.BinarySearch(p.several, row); !hasSeveral {
			record = key.AppendRecord(record[:0], single.Vectors, i)
			add(record, row)
			continue
		}
		if start := int(row) / key.FindTogether * key.FindTogether; start != found {
			if answers, err = finder.Find(p.keys, start); err != nil {
				return err
			}
			found = start
		}
		all := list(p.settle(answers[int(row)-found], int(row))[1:])
		for each := 0; each < all.len() && err == nil; each++ {
			add(all.at(each)[1:], row)
		}
	}
	p.send(p.filters[matchOutput].Gather(in, rows), returned, out)
	return err
}
