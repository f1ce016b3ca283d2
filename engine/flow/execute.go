package flow

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"sluice/engine/spec"
	"sluice/engine/spill"
)

// Execution is one run of a graph.
type Execution struct {
	graph *Graph
	run   *shared
	hops  map[*Node]*hop
	// gatherers has the hop for the input that a node takes whole.
	gatherers map[*Node]*hop
	// spools hold the rows of the paths that must wait.
	spools    map[*link]*spill.Spool
	viewers   map[*link]*atomic.Pointer[Table]
	pauses    map[*link]InOrder
	keepsakes []*Keepsake
	// copies has the keepsakes' spools, by the path that fills each.
	copies map[*link]*spill.Spool
}

// NewExecution prepares to run a graph that has no errors and was planned with a live catalog.
func NewExecution(g *Graph, setting Setting) *Execution {
	if setting.BatchRows == 0 && slices.ContainsFunc(append(g.Places(Write), g.Places(Query)...), spec.OnServer) {
		setting.BatchRows = serverBatchRows
	}
	x := &Execution{
		graph: g, run: newShared(setting, g.Places(Write)),
		hops: map[*Node]*hop{}, gatherers: map[*Node]*hop{}, spools: map[*link]*spill.Spool{}, viewers: map[*link]*atomic.Pointer[Table]{},
		pauses: map[*link]InOrder{},
		copies: map[*link]*spill.Spool{},
	}
	x.prepareKeepsakes()
	for _, n := range g.Nodes {
		env := &Env{run: x.run, node: n, state: Waiting}
		x.hops[n] = &hop{env: env, busy: &env.busy, rows: make([]atomic.Int64, len(n.Outputs)), next: make([][]entry, len(n.Outputs))}
		x.gatherers[n] = &hop{env: env, busy: &env.busy}
		for _, l := range n.links {
			if l.viewer {
				x.viewers[l] = new(atomic.Pointer[Table])
				x.viewers[l].Store(emptyTable(l.planned().Columns))
			}
		}
	}
	return x
}

// Assigned has the new values of the variables that a finished run has set.
func (x *Execution) Assigned() spec.Values { return x.run.assigned }

// Run moves all the rows. It leaves committing to the scope's owner.
func (x *Execution) Run(ctx context.Context) error {
	defer func() {
		for _, h := range x.hops {
			h.step, x.gatherers[h.env.node].step = nil, nil
			h.env.release()
		}
		for _, spool := range x.spools {
			spool.Close()
		}
	}()
	stages := x.graph.stages()
	for _, s := range stages {
		for _, first := range s.heads {
			if first.spooled != nil {
				x.spools[first.spooled] = spill.NewSpool(x.run.Budget, first.spooled.planned().Columns)
			}
		}
	}
	for _, s := range stages {
		if err := x.runStage(ctx, s); err != nil {
			for _, h := range x.hops {
				if h.env.state == Running {
					h.env.setState(Stopped)
				}
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			var blamed *ComponentError
			errors.As(err, &blamed)
			x.hops[x.graph.Node(blamed.Component)].env.setState(Failed)
			return err
		}
	}
	return nil
}

func (x *Execution) runStage(ctx context.Context, s *stage) error {
	if err := x.open(ctx, s); err != nil {
		return err
	}
	for _, first := range s.heads {
		if err := Guard(func() error { return x.moveRows(ctx, first) }); err != nil {
			return x.hops[first.node].env.blame(err)
		}
	}
	for _, n := range s.nodes {
		h := x.hops[n]
		if err := h.finish(ctx); err != nil {
			return err
		}
		if h.env.firstIgnored != nil {
			h.env.Warnf("row errors were ignored; the first was %v", h.env.firstIgnored)
		}
		// By now a Lookup has said why its rows missed.
		if err := x.checkLimits(n); err != nil {
			return err
		}
		if h.env.setState(Done); n.Plan.Keeps {
			h.env.earlyCommits = x.run.Scope.EarlyCommits(n.Plan.Use.Place)
		}
	}
	// Dropping the steps frees a Lookup's cache for the stages to come.
	for _, n := range s.nodes {
		x.hops[n].step = nil
		x.hops[n].env.release()
	}
	for _, n := range s.gatherers {
		h := x.gatherers[n]
		if err := h.finish(ctx); err != nil {
			return err
		}
		h.env.Gathered, h.step = h.step, nil
	}
	return nil
}

// open wires a stage and starts its steps. They come before its sources, so that
// what they preload is read before a source's query holds the session.
func (x *Execution) open(ctx context.Context, s *stage) error {
	x.markWanted(s)
	for _, n := range s.nodes {
		x.hops[n].env.setState(Running)
		x.wire(n)
	}
	for _, n := range s.nodes {
		h := x.hops[n]
		if n.Plan.WholeInput {
			h.env.InputRows = x.spools[n.feeds[0]].Rows()
		}
		if err := h.open(ctx, x.openerOf(n)); err != nil {
			return err
		}
	}
	for _, n := range s.gatherers {
		x.hops[n].env.setState(Running)
		if err := x.gatherers[n].open(ctx, n.Plan.OpenGatherer); err != nil {
			return err
		}
	}
	return nil
}

func (x *Execution) moveRows(ctx context.Context, first head) (err error) {
	h := x.hops[first.node]
	var source Source
	// A component's own rows do not go through its step.
	start := entry{hop: &hop{env: h.env, rows: h.rows, next: h.next, wanted: h.wanted}}
	if l := first.spooled; l != nil {
		source, start = spoolSource{x.spools[l], l.planned().Columns}, entry{h, l.input}
	} else if err = h.busy.time(func() (err error) { source, err = first.node.Plan.OpenSource(ctx, h.env); return err }); err != nil {
		return err
	}
	defer source.Close()
	h.env.reading.start()
	defer h.env.reading.stop()
	return convey(ctx, timedSource{source, h.env}, x.run.Workers, func(reader Reader) carrier {
		l := start.newLane()
		return func(t trip) error { return l.start(ctx, t, reader) }
	})
}

// wire joins a node's outputs to their viewers, and to the next node or its spool.
func (x *Execution) wire(n *Node) {
	h := x.hops[n]
	for _, l := range n.links {
		next := x.hops[l.to]
		if viewer := x.viewers[l]; viewer != nil {
			h.next[l.output] = append(h.next[l.output], entry{hop: &hop{env: h.env, step: viewInto(viewer)}})
		}
		if pause := x.pauses[l]; pause != nil {
			h.next[l.output] = append(h.next[l.output], entry{hop: &hop{env: h.env, step: pause}})
		}
		if spool := x.copies[l]; spool != nil {
			h.next[l.output] = append(h.next[l.output], entry{hop: &hop{env: next.env, step: spoolInto(spool, nil), early: true, wanted: h.wanted}})
		}
		if l.gathered() {
			next = x.gatherers[l.to]
		} else if spool := x.spools[l]; spool != nil {
			if newSurvey := l.to.Plan.NewSurvey; newSurvey != nil {
				next.env.Survey = newSurvey()
			}
			next = &hop{env: next.env, step: spoolInto(spool, next.env.Survey)}
		}
		h.next[l.output] = append(h.next[l.output], entry{next, l.input})
	}
}
