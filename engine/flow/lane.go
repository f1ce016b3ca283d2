package flow

import (
	"cmp"
	"context"

	"sluice/engine/column"
)

// lane is one goroutine's own state at a hop, and at all that follow it.
type lane struct {
	hop    *hop
	worker Worker
	out    Outlet
	next   [][]*lane

	kept   []int32
	filter column.Filter
}

func (e entry) newLane() *lane {
	h := e.hop
	l := &lane{hop: h, out: Outlet{env: h.env, input: e.input, goesOn: h.wanted, sent: make([]*column.Batch, len(h.next))}}
	if h.step != nil {
		l.worker = h.step.NewWorker()
	}
	for _, hops := range h.next {
		var lanes []*lane
		for _, next := range hops {
			lanes = append(lanes, next.newLane())
		}
		l.next = append(l.next, lanes)
	}
	return l
}

// start takes a freshly fetched piece through the stage that the lane heads.
func (l *lane) start(ctx context.Context, t trip, reader Reader) error {
	l.out.reset(t)
	var batch *column.Batch
	err := l.hop.env.busy.time(func() (err error) { batch, err = reader.Decode(&l.out.Faults); return err })
	if err != nil && batch.Len() == 0 {
		return err
	}
	// No later batch may follow one that ends in an error.
	t.more = err != nil
	return cmp.Or(l.admit(ctx, t, reader, batch), err)
}

// admit settles the faults in a decoded batch and sends it on.
func (l *lane) admit(ctx context.Context, t trip, reader Reader, batch *column.Batch) error {
	if l.worker != nil {
		return l.carry(ctx, t, batch)
	}
	rejected := batch
	if len(l.out.Faults.List) > 0 {
		rejected = reader.Raw()
	}
	dropped, err := l.out.Settle(rejected)
	if err != nil {
		return err
	}
	if len(dropped) > 0 {
		l.kept = column.Except(l.kept[:0], batch.Len(), dropped)
		batch = l.filter.Pick(batch, l.kept)
	}
	l.out.Send(0, batch)
	return l.forward(ctx, t)
}

// carry takes a batch, which may be empty, through this hop and those after it.
func (l *lane) carry(ctx context.Context, t trip, in *column.Batch) error {
	l.out.reset(t)
	if err := Guard(func() error { return l.work(ctx, t, in) }); err != nil {
		return l.hop.env.blame(err)
	}
	return l.forward(ctx, t)
}

func (l *lane) work(ctx context.Context, t trip, in *column.Batch) error {
	l.out.forward = func() error {
		// One batch may have any number of pieces, so a stop cannot wait for the next.
		if err := ctx.Err(); err != nil {
			return err
		}
		l.hop.busy.stop()
		defer l.hop.busy.start()
		return l.forward(ctx, trip{t.conveyor, t.number, true})
	}
	if in.Len() > 0 {
		if err := l.hop.busy.time(func() error { return l.worker.Process(in, &l.out) }); err != nil {
			return err
		}
	}
	ordered, ok := l.worker.(OrderedWorker)
	if !ok {
		return nil
	}
	return t.pass(l.hop, func() error {
		if in.Len() == 0 {
			return nil
		}
		return l.hop.busy.time(func() error { return ordered.Apply(ctx, in, &l.out) })
	})
}

func (l *lane) forward(ctx context.Context, t trip) error {
	for output, batch := range l.out.sent {
		l.hop.rows[output].Add(int64(batch.Len()))
	}
	for _, early := range [...]bool{true, false} {
		for output, batch := range l.out.sent {
			for _, next := range l.next[output] {
				spared := l.hop.wanted && !next.hop.wanted
				if next.hop.early != early || spared && t.doomed() {
					continue
				}
				if err := next.carry(ctx, t, batch); err != nil && spared && ctx.Err() == nil {
					t.goOn(next.hop.env, err)
				} else if err != nil {
					return err
				}
			}
		}
	}
	return nil
}
