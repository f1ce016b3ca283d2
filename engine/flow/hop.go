package flow

import (
	"context"
	"sync/atomic"
)

// hop is one stop of a stage: a component, or a spool or viewer on a path.
type hop struct {
	// env is the component that is blamed for an error here.
	env  *Env
	step Step
	// busy is the component's stopwatch, or nil if the step is not its own work.
	busy *stopwatch
	// early is set if the hop gets its rows before any other can fail on that batch.
	early bool
	// wanted is set if it goes on after a failure, for the rows that are kept.
	wanted bool
	// rows and next have an entry per output.
	rows []atomic.Int64
	next [][]entry
}

// entry is a way into a hop.
type entry struct {
	*hop
	input int
}

func (h *hop) open(ctx context.Context, open func(context.Context, *Env) (Step, error)) error {
	if open == nil {
		return nil
	}
	return h.call(func() (err error) { h.step, err = open(ctx, h.env); return err })
}

func (h *hop) finish(ctx context.Context) error {
	finisher, ok := h.step.(Finisher)
	if !ok {
		return nil
	}
	return h.call(func() error { return finisher.Finish(ctx) })
}

// call runs the component's own code, on its time and at its fault.
func (h *hop) call(work func() error) error {
	return h.env.blame(Guard(func() error { return h.busy.time(work) }))
}
