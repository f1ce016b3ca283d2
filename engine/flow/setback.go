package flow

import (
	"context"
	"errors"
	"math"
	"slices"
)

// A stage that feeds a keepsake goes on to the end of its source after a failure, with just the
// hops that lead there. Stopping at once would make the rows that are kept depend on the batches.

// markWanted finds those hops. It leaves none if one of them
// would write on, as a SQL Command does, whose calls a rollback may not undo.
func (x *Execution) markWanted(s *stage) {
	var wanted []*Node
	for _, n := range slices.Backward(s.nodes) {
		leadsThere := slices.ContainsFunc(n.links, func(l *link) bool {
			return x.copies[l] != nil || x.spools[l] == nil && !l.gathered() && slices.Contains(wanted, l.to)
		})
		if leadsThere && n.Plan.Use.Access == Write && n.Kind.Role != Destinations {
			return
		} else if leadsThere {
			wanted = append(wanted, n)
		}
	}
	for _, n := range wanted {
		x.hops[n].wanted = true
	}
}

// setback is the earliest failure that a conveyor has gone on from.
type setback struct {
	at  int64
	env *Env
	err error
}

var noSetback = setback{at: math.MaxInt64}

// goOn notes a failure of the batch, which it and later ones outlive at the wanted hops.
func (t trip) goOn(env *Env, err error) {
	if errors.Is(err, errOvertaken) {
		return
	}
	c := t.conveyor
	c.mu.Lock()
	first := c.setback.err == nil
	if t.number < c.setback.at {
		c.setback = setback{t.number, env, err}
	}
	c.mu.Unlock()
	if c.moved.Broadcast(); first {
		env.Logf("it has failed; the data flow reads on only for the rows that are kept")
	}
}

// outcome returns the error of the earliest batch that failed, once all have ended.
func (c *conveyor) outcome(ctx context.Context) error {
	first := c.setback
	if first.err != nil && ctx.Err() != nil {
		// The run will tell only of the stop, which may have ended an earlier batch too.
		first.env.Warnf("before the stop, %v", first.err)
	}
	if first.err == nil || first.at > c.failedAt {
		return c.failure
	}
	return first.env.blame(first.err)
}

func (t trip) doomed() bool {
	t.conveyor.mu.Lock()
	defer t.conveyor.mu.Unlock()
	return t.conveyor.setback.at <= t.number
}

// Doomed reports whether the data flow has failed, in this batch or an earlier one, and goes on only for the rows that are kept.
func (o *Outlet) Doomed() bool { return o.goesOn && o.trip.doomed() }
