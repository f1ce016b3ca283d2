package aggregate

import (
	"context"
	"fmt"

	"sluice/engine/column"
	"sluice/engine/key"
	"sluice/engine/spill"
)

// results turns some of a sealed table's groups into rows, reusing its memory from call to call.
type results struct {
	table  *table
	groups []key.Entry
	// firsts has what each group kept of its first row, and measures a vector for each measure.
	firsts, measures *column.Batch
	rows             column.Batch
	packed           []byte
	starts           []int
	calculator       column.Calculator
	// tooLarge lists the results that their types cannot hold, which are NULL.
	tooLarge []cell
}

// cell is one measure of one row.
type cell struct{ row, measure int }

func newResults(t *table, firsts column.Schema) *results {
	return &results{table: t, firsts: column.NewBatch(firsts), measures: column.NewBatch(t.output[len(t.rules):])}
}

// take chooses the first of some groups, until their text reaches so many bytes, and works
// out their rankings. Only one may take at a time, in the groups' order.
func (r *results) take(ctx context.Context, groups []key.Entry, bytes int) error {
	t := r.table
	r.groups = groups
	r.measures.Reset()
	for i, group := range groups {
		if bytes <= 0 {
			r.groups = groups[:i]
			break
		}
		bytes -= len(t.index.Value(group)) - t.stateSize
		for number := 0; t.ranker != nil && number < len(t.measures); number++ {
			if m, dst := &t.measures[number], r.measures.Vectors[number]; m.ranking != nil {
				before := len(dst.Data)
				if err := t.ranker.finish(ctx, group, number, m, dst); err != nil {
					return err
				}
				bytes -= len(dst.Data) - before
			}
		}
	}
	return nil
}

// build returns the rows of the groups that were taken. Several may build side by side.
func (r *results) build() *column.Batch {
	t := r.table
	r.packed, r.starts, r.tooLarge = r.packed[:0], r.starts[:0], r.tooLarge[:0]
	for row, group := range r.groups {
		value := t.index.Value(group)
		r.starts, r.packed = append(r.starts, len(r.packed)), append(r.packed, value[t.stateSize:]...)
		for number := range t.measures {
			if m, dst := &t.measures[number], r.measures.Vectors[number]; m.total != nil && !m.total.finish(value[m.offset:], &r.calculator, dst) {
				dst.AppendNull()
				r.tooLarge = append(r.tooLarge, cell{row, number})
			}
		}
	}
	spill.Unpack(r.firsts, r.packed, r.starts)
	r.rows.Origins = r.firsts.Origins
	r.rows.Vectors = append(append(r.rows.Vectors[:0], r.firsts.Vectors[:len(t.rules)]...), r.measures.Vectors...)
	return &r.rows
}

// overflow returns the error for a result that is too large.
func (r *results) overflow(at cell) error {
	t := r.table
	m, group := t.measures[at.measure], "all the rows"
	if len(t.rules) > 0 {
		group = "the group " + r.rows.DescribeAt(at.row, t.keyColumns(), t.output.Names())
	}
	advice := "convert %q to float first"
	switch sum, _ := m.total.(exactSum); {
	case m.result.Type.Kind == column.Int:
		advice = "convert %q to decimal(38,0) first"
	case m.result.Type.Kind == column.Float:
		advice = "leave out or scale down the largest values of %q"
	case sum.average:
		advice = "give the average of %q fewer decimals"
	}
	return fmt.Errorf("column %s: the result for %s is too large for %s; "+advice, m.result.Name, group, m.result.Type, t.used[m.input].Name)
}
