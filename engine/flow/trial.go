package flow

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/engine/spill"
)

// Trial is what became of the sources' first rows. Every output of the last component has its first rows in Viewed.
type Trial struct {
	Progress
	// Cut is set if a source has more rows than were taken.
	Cut bool
	// Partial names the components whose result depends on their whole input, and that saw only its start.
	Partial []string
}

// Preview takes the first rows of each source through the components that lead to one, and that one itself.
// References are whole, and so is a Join's right input. It writes nothing, and runs no command or procedure.
// A row that would fail the data flow goes to the error output.
// It returns spec.ErrUnknown while any of those components has an error or is not fully planned.
func (g *Graph) Preview(ctx context.Context, name string, rows int) (Trial, error) {
	t, err := g.leadingTo(name)
	if err != nil {
		return Trial{}, err
	}
	return t.run(ctx, rows)
}

// Try is Preview for an editor, which wants to see the last component's row errors even if that ignores them.
func (g *Graph) Try(ctx context.Context, name string, rows int) (Trial, error) {
	t, err := g.leadingTo(name)
	if err != nil {
		return Trial{}, err
	}
	if t.last.onError == Ignore {
		t.last.onError = Redirect
	}
	return t.run(ctx, rows)
}

// CanTry reports whether enough is planned for Try, which it finds out without I/O.
func (g *Graph) CanTry(name string) bool {
	_, err := g.leadingTo(name)
	return !errors.Is(err, spec.ErrUnknown)
}

// PreviewRefusal says why no preview may read what the component does, or is nil.
func (n *Node) PreviewRefusal() error {
	if dataset, ok := n.Dataset.(Acting); ok && dataset.Acts() {
		return fmt.Errorf("the SQL of %s may change something or call a procedure, so a preview does not run it", n.Name)
	}
	return nil
}

// trialGraph has copies of a node and of those before it, as they take part in a trial.
type trialGraph struct {
	Graph
	last   *Node
	copies map[part]*Node
	// sampled are the sources that give only their first rows.
	sampled []*Node
}

// part is a node in one of its two roles. One that feeds both sides of a Join has both, and is copied twice.
type part struct {
	node  *Node
	whole bool
}

func (g *Graph) leadingTo(name string) (t *trialGraph, err error) {
	t = &trialGraph{copies: map[part]*Node{}}
	t.last, err = t.adopt(part{node: g.Node(name)}, g.Problems)
	t.order = t.Nodes
	return t, err
}

// adopt adds a copy of another graph's node, after those that lead to it.
func (t *trialGraph) adopt(p part, problems []spec.Problem) (*Node, error) {
	if copied := t.copies[p]; copied != nil {
		return copied, nil
	}
	copied, err := p.node.harmless(problems)
	if err != nil {
		return nil, err
	}
	for _, feed := range p.node.feeds {
		from, err := t.adopt(part{feed.from, p.whole || feed.gathered() && feed.input > 0}, problems)
		if err != nil {
			return nil, err
		}
		l := &link{from: from, output: feed.output, to: copied, input: feed.input}
		from.links, copied.feeds = append(from.links, l), append(copied.feeds, l)
	}
	if copied.Kind.Role == Sources && !p.whole {
		t.sampled = append(t.sampled, copied)
	}
	t.Nodes, t.copies[p] = append(t.Nodes, copied), copied
	return copied, nil
}

// harmless returns an unwired copy of the node that neither writes nor fails on a row.
func (n *Node) harmless(problems []spec.Problem) (*Node, error) {
	if err := n.PreviewRefusal(); err != nil {
		return nil, err
	}
	faulty := slices.ContainsFunc(problems, func(p spec.Problem) bool {
		return p.Component == n.Name && p.Severity == spec.Error && (p.Field != "" || n.Plan.Outputs == nil)
	})
	unknown := slices.ContainsFunc(n.Inputs, func(in Input) bool { return in.Columns == nil })
	if faulty || n.Kind == nil || n.Plan.OpenSource == nil && n.Plan.OpenStep == nil || n.Kind.Role != Sources && (unknown || n.Plan.Outputs[0].Columns == nil) {
		return nil, spec.ErrUnknown
	}
	copied := *n
	if copied.feeds, copied.links = nil, nil; n.onError == Fail {
		copied.onError = Redirect
	}
	if access := n.Plan.Use.Access; (access == Write || access == Replace) && !n.Plan.MindsTrial {
		if !slices.Equal(n.Plan.Outputs[0].Columns, n.Input) {
			return nil, fmt.Errorf("the rows depend on what %s gives, and a preview does not run it", n.Name)
		}
		copied.Plan.Use, copied.Plan.OpenStep = Use{}, PassOn
	}
	return &copied, nil
}

func (t *trialGraph) run(ctx context.Context, rows int) (result Trial, err error) {
	var own scope.Scope
	defer own.Close()
	budget := spill.NewBudget(spill.DefaultBudget)
	defer budget.Close()
	var origins []string
	cut := map[*Node]bool{}
	for _, source := range t.sampled {
		// A source has a scope of its own, since giving up on a query may cost its connection.
		first, err := record(ctx, &source.Plan, rows, &origins)
		if err != nil {
			return Trial{}, &ComponentError{source.Name, err}
		}
		cut[source] = first.cut
		source.Plan.Use, source.Plan.OpenSource = Use{}, func(context.Context, *Env) (Source, error) { return first, nil }
	}
	for _, n := range t.Nodes {
		if slices.ContainsFunc(n.feeds, func(l *link) bool { return cut[l.from] }) {
			if cut[n] = true; n.Plan.WholeInput || n.Plan.OpenSource != nil {
				result.Partial = append(result.Partial, n.Name)
			}
		}
	}
	x := NewExecution(&t.Graph, Setting{Scope: &own, Budget: budget})
	x.run.trial, x.run.writes, x.run.sources = true, nil, origins
	last := x.hops[t.last]
	viewers := make([]atomic.Pointer[Table], len(last.next))
	for output := range viewers {
		viewers[output].Store(emptyTable(t.last.Plan.Outputs[output].Columns))
		last.next[output] = append(last.next[output], entry{hop: &hop{env: last.env, step: viewInto(&viewers[output])}})
	}
	err = x.Run(ctx)
	result.Progress, result.Cut = x.Progress(), cut[t.last]
	for i, path := range result.Paths {
		if path.From == t.last.Name {
			result.Paths[i].Viewed = viewers[t.last.Outputs.Find(path.Output)].Load()
		}
	}
	return result, err
}
