package flow

import (
	"context"
	"errors"
	"math"
	"sync"
)

// conveyor takes a source's batches through some work on several goroutines.
// Each goroutine carries one batch all the way, so nothing is queued or copied
// and memory is bounded by their number. Order is restored at gates, which
// batches pass in the order they were fetched. A batch only ever waits for
// earlier ones, so the earliest can always go on.
type conveyor struct {
	// fetching guards the source, fetched and drained.
	fetching sync.Mutex
	fetched  int64
	drained  bool

	// mu guards the gates and the failure.
	mu    sync.Mutex
	moved sync.Cond
	// gates has the number of the next batch to pass each hop.
	gates map[*hop]int64
	// failedAt is the earliest batch that has failed. Earlier ones carry on,
	// since one of them may fail too and its error is the one to report.
	failedAt int64
	failure  error
	setback  setback
}

// trip is one batch's way along a conveyor.
type trip struct {
	conveyor *conveyor
	number   int64
	// more is set for a piece of a batch that others will follow, for which each gate stays shut to later batches.
	more bool
}

// carrier does all the work on the piece that its reader has just fetched.
type carrier func(t trip) error

var errOvertaken = errors.New("an earlier batch failed")

// convey reads source to its end on so many goroutines, and returns the error of the earliest batch that failed.
func convey(ctx context.Context, source Source, goroutines int, newCarrier func(Reader) carrier) error {
	c := &conveyor{gates: map[*hop]int64{}, failedAt: math.MaxInt64, setback: noSetback}
	c.moved.L = &c.mu
	var group sync.WaitGroup
	for range goroutines {
		group.Go(func() {
			t := trip{conveyor: c, number: -1}
			if err := Guard(func() error { return c.work(ctx, &t, source.NewReader(), newCarrier) }); err != nil {
				c.fail(t.number, err)
			}
		})
	}
	group.Wait()
	return c.outcome(ctx)
}

func (c *conveyor) work(ctx context.Context, t *trip, reader Reader, newCarrier func(Reader) carrier) error {
	var carry carrier
	for {
		if more, err := c.fetch(ctx, t, reader); !more || err != nil {
			return err
		}
		if carry == nil {
			carry = newCarrier(reader)
		}
		if err := carry(*t); err != nil {
			return err
		}
	}
}

func (c *conveyor) fetch(ctx context.Context, t *trip, reader Reader) (more bool, err error) {
	c.fetching.Lock()
	defer c.fetching.Unlock()
	c.mu.Lock()
	failed := c.failure != nil
	c.mu.Unlock()
	if c.drained || failed {
		return false, nil
	}
	t.number, c.fetched, c.drained = c.fetched, c.fetched+1, true
	if err := ctx.Err(); err != nil {
		return false, err
	}
	more, err = reader.Fetch(ctx)
	c.drained = !more || err != nil
	return more, err
}

func (c *conveyor) fail(number int64, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if number < c.failedAt {
		c.failedAt, c.failure = number, err
	}
	c.moved.Broadcast()
}

// pass runs work once every earlier batch has passed the gate. Every batch must pass every gate.
func (t trip) pass(gate *hop, work func() error) error {
	c := t.conveyor
	c.mu.Lock()
	for c.gates[gate] != t.number && c.endFor(gate) > t.number {
		c.moved.Wait()
	}
	overtaken := c.endFor(gate) < t.number
	c.mu.Unlock()
	if overtaken {
		return errOvertaken
	}
	if err := work(); err != nil || t.more {
		return err
	}
	c.mu.Lock()
	c.gates[gate]++
	c.mu.Unlock()
	c.moved.Broadcast()
	return nil
}

// endFor returns the number of the last batch that may come to a gate.
func (c *conveyor) endFor(gate *hop) int64 {
	if gate.wanted {
		return c.failedAt
	}
	return min(c.failedAt, c.setback.at)
}
