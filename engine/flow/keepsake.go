package flow

import (
	"context"
	"slices"

	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/engine/spill"
)

// Keeping is embedded in the settings of the destinations that can keep their rows.
type Keeping struct {
	KeepRows spec.Bool `json:"keepRows,omitempty" label:"Keep these rows if the data flow fails" help:"For rejects. They are written again after the rollback, also that of a transaction, but not after a stop or in a dry run."`
}

// Keepsake is a copy of the rows that were sent towards a destination which keeps them.
// The destination writes as any other does. If that is rolled back, Write makes up for it.
// Writing them apart from the start would need a second writer, which SQLite does not allow.
type Keepsake struct {
	Component string
	// Target is the file or database, as a scope names it.
	Target string
	// Replaces is the plan's.
	Replaces string

	destination *Node
	// copies has the rows of each path that leads into the destination's tail.
	copies map[*link]*spill.Spool
	run    *shared
}

// inTail reports whether a component only hands its rows on, so that it can be run again on a part of its input.
// Rejects may wait for a later stage ahead of such a one, as they do for a Union All, when the data flow fails.
func (n *Node) inTail() bool {
	sorts := len(n.Outputs) > 1 && n.Outputs[1] != ErrorPort
	return len(n.feeds) > 0 && len(n.links) == 1 && n.links[0].output == 0 && !sorts && n.Plan.Use.Place == "" &&
		(n.Plan.OpenGatherer == nil || n.Plan.OnlyReorders)
}

func (x *Execution) prepareKeepsakes() {
	for _, n := range x.graph.order {
		if !n.Plan.Keeps || !x.run.Keeps {
			continue
		}
		k := &Keepsake{Component: n.Name, Target: n.Plan.Use.Place, Replaces: n.Plan.Replaces, destination: n, copies: map[*link]*spill.Spool{}, run: x.run}
		for feeds := slices.Clone(n.feeds); len(feeds) > 0; feeds = feeds[1:] {
			if l := feeds[0]; l.from.inTail() {
				feeds = append(feeds, l.from.feeds...)
			} else {
				k.copies[l] = spill.NewSpool(x.run.Budget, l.planned().Columns)
				x.copies[l] = k.copies[l]
			}
		}
		x.keepsakes = append(x.keepsakes, k)
	}
}

// Keepsakes returns, after Run, those that hold rows which are not yet committed. The caller must Close them.
func (x *Execution) Keepsakes() (held []*Keepsake) {
	for _, k := range x.keepsakes {
		// Another destination's commitEvery commits the rows of those that had their turn before it.
		env := x.hops[k.destination].env
		if k.Rows() == 0 || env.state == Done && x.run.Scope.EarlyCommits(k.Target) > env.earlyCommits {
			k.Close()
		} else {
			held = append(held, k)
		}
	}
	return held
}

// Rows is how many rows it holds.
func (k *Keepsake) Rows() (rows int64) {
	for _, spool := range k.copies {
		rows += spool.Rows()
	}
	return rows
}

// Written is the outcome of writing a Keepsake.
type Written struct {
	// Rows is how many the target has of them. Of those, Earlier were there from an earlier run.
	Rows, Earlier int64
	// Appended has the others, for Setting.KeptBefore.
	Appended Prints
}

// Write gives the destination the rows, in a scope that the caller commits, and says what became of them.
// A row that cannot be written is left out with a warning, so as not to lose the others. It can be called once.
func (k *Keepsake) Write(ctx context.Context, in *scope.Scope) (Written, error) {
	g := new(Graph)
	destination := k.clone(g, k.destination)
	g.order = g.Nodes
	setting := k.run.Setting
	setting.Scope, setting.Keeps = in, false
	x := NewExecution(g, setting)
	x.run.sources, x.run.salvage, x.run.original = k.run.sources, true, k.destination
	if err := x.Run(ctx); err != nil {
		return Written{}, err
	}
	counts := x.hops[destination].env.counts
	return Written{x.rowsInto(destination) - counts.Of(countRejected), counts.Of(countKeptEarlier), x.run.written}, nil
}

// clone adds a node of the tail to a graph, after all that feed it, which in the end are the copies.
func (k *Keepsake) clone(g *Graph, original *Node) *Node {
	n := new(*original)
	n.feeds, n.links = nil, nil
	for _, l := range original.feeds {
		var from *Node
		if spool := k.copies[l]; spool != nil {
			from = &Node{Component: l.from.Component, Kind: &Kind{Role: Sources}, Outputs: Ports{OutputPort}, Plan: Plan{
				Outputs:    []Output{l.planned()},
				OpenSource: func(context.Context, *Env) (Source, error) { return spoolSource{spool, l.planned().Columns}, nil },
			}}
			g.Nodes = append(g.Nodes, from)
		} else {
			from = k.clone(g, l.from)
		}
		from.links = []*link{{from: from, to: n, input: l.input}}
		n.feeds = append(n.feeds, from.links[0])
	}
	g.Nodes = append(g.Nodes, n)
	return n
}

// Close frees the rows.
func (k *Keepsake) Close() {
	for _, spool := range k.copies {
		spool.Close()
	}
}

// SparesRows reports whether a row in error is left out whatever onError says, as it is when kept rows are written again.
func (e *Env) SparesRows() bool { return e.run.salvage }
