package flow

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/key"
)

const countKeptEarlier = "kept earlier"

// Appending says what a destination adds to the rows of its table, sheet or file, so that they can be looked for there.
type Appending struct {
	Table string
	// Columns are as they are stored, and Inputs has the input column for each.
	Columns column.Schema
	Inputs  []int
}

// AppendingAsIs returns the Appending of a destination that stores each value in its own type.
func (p *Planner) AppendingAsIs(table string, mapped []Mapped) *Appending {
	a := &Appending{Table: table}
	for _, m := range mapped {
		a.Columns, a.Inputs = append(a.Columns, column.Column{Name: m.Target, Type: p.Input[m.Input].Type}), append(a.Inputs, m.Input)
	}
	return a
}

// Prints has a digest of each of some rows, one after another.
type Prints []byte

type rowPrint [8]byte

// telling leaves out the columns that may differ when the same reject comes again: the time, and its line.
func (n *Node) telling() (told Appending) {
	a := n.Plan.Appends
	isDetail := func(input int) bool {
		return slices.ContainsFunc(errorDetails, func(name string) bool { return strings.HasPrefix(n.Input[input].Name, name) })
	}
	hasValues := slices.ContainsFunc(a.Inputs, func(input int) bool { return !isDetail(input) && !n.isClocked(n.Input[input].Name) })
	for i, input := range a.Inputs {
		if name := n.Input[input].Name; !n.isClocked(name) && (!hasValues || !strings.HasPrefix(name, errorOrigin)) {
			told.Columns, told.Inputs = append(told.Columns, a.Columns[i]), append(told.Inputs, input)
		}
	}
	return told
}

func (n *Node) isClocked(name string) bool {
	return slices.Contains(n.Plan.Clocked, name) || slices.ContainsFunc(n.feeds, func(l *link) bool { return l.from.isClocked(name) })
}

// printer makes the digests of rows. It ignores what not every target keeps: spaces around a value, and NULL against empty.
type printer struct{ record, text []byte }

func (p *printer) print(vectors []*column.Vector, row int) rowPrint {
	p.record = p.record[:0]
	for _, v := range vectors {
		if p.text = p.text[:0]; !v.IsNull(row) {
			p.text = v.AppendText(p.text, row)
		}
		p.record = key.AppendSized(p.record, bytes.TrimSpace(p.text))
	}
	sum := sha256.Sum256(p.record)
	return rowPrint(sum[:])
}

// onceOnly is a destination that leaves out the rows which an earlier run of the same step has kept.
// A row counts as kept if that run wrote it and the target still has it, since a user or a task may have
// cleared the rejects meanwhile. So nothing is ever deleted, and in any doubt a row is written again.
type onceOnly struct {
	Step
	env  *Env
	told Appending
	// there counts the rows to leave out.
	there map[rowPrint]int32
}

// openerOf returns how to open a node's step.
func (x *Execution) openerOf(n *Node) func(context.Context, *Env) (Step, error) {
	before := x.run.KeptBefore[n.Name]
	if !n.Plan.Keeps || n.Plan.Appends == nil || len(before) == 0 && !x.run.salvage {
		return n.Plan.OpenStep
	}
	return func(ctx context.Context, env *Env) (Step, error) {
		o := &onceOnly{env: env, told: cmp.Or(x.run.original, n).telling()}
		refusal, err := o.find(ctx, before)
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(ctx.Err(), errors.Join(refusal, err))
		}
		if refusal != nil {
			o.there = nil
			env.Warnf("rows that an earlier run has kept may be written again, since they could not be looked for: %v", refusal)
		}
		o.Step, err = n.Plan.OpenStep(ctx, env)
		return o, err
	}
}

// find reads the target, for those of the rows that it has. A refusal says why it could not, and an err that the transaction is gone.
func (o *onceOnly) find(ctx context.Context, kept Prints) (refusal, err error) {
	n := o.env.node
	if len(kept) == 0 || o.told.Columns == nil {
		return nil, nil
	}
	if n.Plan.Use.Access == Replace {
		if _, err := os.Stat(o.env.Scope().Content(n.Plan.Use.Place)); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
	}
	sought := map[rowPrint]int32{}
	for each := range slices.Chunk(kept, len(rowPrint{})) {
		sought[rowPrint(each)]++
	}
	a := n.Plan.Appends
	dataset, refusal := n.Connection.Dataset(Request{Selection: Selection{Table: a.Table}, Expected: a.Columns.Names(), Complete: true})
	if refusal != nil {
		return refusal, nil
	}
	o.there = map[rowPrint]int32{}
	var p printer
	count := InOrder(func(_ context.Context, in *column.Batch, out *Outlet) error {
		for _, row := range column.Except(nil, in.Len(), out.Faults.Rows(nil)) {
			if found := p.print(in.Vectors, int(row)); o.there[found] < sought[found] {
				o.there[found]++
			}
		}
		return nil
	})
	scan := func() error { return o.env.Scan(ctx, dataset, o.told.Columns, count) }
	if guarded, ok := dataset.(GuardedDataset); ok {
		return guarded.Guarded(ctx, o.env, scan)
	}
	return scan(), nil
}

// NewWorker implements Step. Which of two equal rows is left out must not depend on the goroutines, so all is done in order.
func (o *onceOnly) NewWorker() Worker {
	inner := o.Step.NewWorker()
	converters, vectors := make([]column.Converter, len(o.told.Columns)), make([]*column.Vector, len(o.told.Columns))
	var p printer
	var filter column.Filter
	return InOrder(func(ctx context.Context, in *column.Batch, out *Outlet) error {
		var faults column.Faults
		for i, input := range o.told.Inputs {
			converters[i].To, converters[i].Round = o.told.Columns[i], true
			vectors[i] = converters[i].Convert(in.Vectors[input], &faults)
		}
		var old []int32
		for _, row := range column.Except(nil, in.Len(), faults.Rows(nil)) {
			if this := p.print(vectors, int(row)); o.there[this] > 0 {
				o.there[this]--
				old = append(old, row)
			} else if o.env.run.salvage {
				o.env.run.written = append(o.env.run.written, this[:]...)
			}
		}
		if o.env.Count(countKeptEarlier, int64(len(old))); len(old) == in.Len() {
			return nil
		}
		in = filter.Pick(in, column.Except(nil, in.Len(), old))
		if err := inner.Process(in, out); err != nil {
			return err
		}
		if ordered, ok := inner.(OrderedWorker); ok {
			return ordered.Apply(ctx, in, out)
		}
		return nil
	})
}

// Finish implements Finisher.
func (o *onceOnly) Finish(ctx context.Context) error {
	if finisher, ok := o.Step.(Finisher); ok {
		return finisher.Finish(ctx)
	}
	return nil
}
