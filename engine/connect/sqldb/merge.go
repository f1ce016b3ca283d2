package sqldb

import (
	"context"
	"iter"
	"slices"

	"sluice/engine/column"
)

// Verdict is how a row stands to the table.
type Verdict int64

// The verdicts. A row differs if it does from any of the table's rows that have its key.
const (
	RowSame Verdict = iota
	KeyAbsent
	RowDiffers
)

// Step is one statement's worth of rows, in rising order, to insert or to update by.
type Step struct {
	Update bool
	Rows   []int32
}

// Stage is one batch where set-based statements can get at it.
type Stage interface {
	Encoder
	// Fill makes some of the encoded rows the ones that are staged.
	Fill(ctx context.Context, rows []int32) error
	// Judge gives the verdict on those of the rows that are not the same. Most are, and naming them would be much of the work.
	Judge(ctx context.Context, rows []int32, found func(row int, verdict Verdict)) error
	// Apply takes the steps in order, and returns how many rows of the table each changed.
	Apply(ctx context.Context, steps []Step) ([]int64, error)
}

// Staged returns a chunk that asks which rows are new or differ, and then writes just those.
func Staged(stage Stage, target *Target, order Order) Chunk {
	return &stagedChunk{Stage: stage, target: target, order: order}
}

type stagedChunk struct {
	Stage
	target *Target
	order  Order
	// verdicts has an entry for each row of the batch.
	verdicts []Verdict
}

func (k *stagedChunk) Write(ctx context.Context, rows []int32) (total Tally, err error) {
	// Each step may read the whole stage, so where there are many it is kept small.
	const mostInOrder = 2048
	most := len(rows)
	if k.order != AnyOrder {
		most = mostInOrder
	}
	for some := range slices.Chunk(rows, most) {
		tally, err := k.write(ctx, some)
		if err != nil {
			return total, err
		}
		total.add(tally)
	}
	return total, nil
}

func (k *stagedChunk) write(ctx context.Context, rows []int32) (tally Tally, err error) {
	k.verdicts = column.Resize(k.verdicts, int(rows[len(rows)-1])+1)
	clear(k.verdicts)
	if err = k.Fill(ctx, rows); err == nil && len(k.target.Keys) > 0 {
		err = k.Judge(ctx, rows, func(row int, verdict Verdict) { k.verdicts[row] = verdict })
	}
	if err != nil {
		return tally, err
	}
	var steps []Step
	for _, row := range rows {
		switch verdict := k.verdicts[row]; {
		case verdict == RowSame && len(k.target.Keys) > 0:
			tally.Unchanged++
		case verdict == KeyAbsent && !k.target.Inserts:
			tally.NotFound++
		default:
			steps = k.add(steps, row, verdict == RowDiffers)
		}
	}
	if steps == nil {
		return tally, nil
	}
	if k.order == AnyOrder && !steps[0].Update {
		// An update may take in a range of rows, which should not hold any that were just inserted.
		slices.Reverse(steps)
	}
	changed, err := k.Apply(ctx, steps)
	if err != nil {
		return tally, err
	}
	for i, step := range steps {
		// One row changes all that have its key, and a trigger may ignore the change.
		if count := min(changed[i], int64(len(step.Rows))); step.Update {
			tally.Updated += count
		} else {
			tally.Inserted += count
		}
	}
	return tally, nil
}

// add puts a row in an earlier step if the table's order allows, or else in a new one.
func (k *stagedChunk) add(steps []Step, row int32, update bool) []Step {
	at := -1
	if last := len(steps) - 1; k.order == AnyOrder {
		at = slices.IndexFunc(steps, func(step Step) bool { return step.Update == update })
	} else if k.order == UpdatesInOrder && !update && last >= 0 && !steps[last].Update {
		at = last
	}
	if at < 0 {
		return append(steps, Step{update, []int32{row}})
	}
	steps[at].Rows = append(steps[at].Rows, row)
	return steps
}

// Runs yields the first and last row of each unbroken stretch of a rising list.
func Runs(rows []int32) iter.Seq2[int32, int32] {
	return func(yield func(first, last int32) bool) {
		for start, i := 0, 1; i <= len(rows); i++ {
			if i < len(rows) && rows[i] == rows[i-1]+1 {
				continue
			}
			if !yield(rows[start], rows[i-1]) {
				return
			}
			start = i
		}
	}
}
