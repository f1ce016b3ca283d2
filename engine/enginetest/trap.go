package enginetest

import (
	"context"
	"slices"
	"testing"

	"sluice/engine"
	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Phases are the calls that a run makes into a source of the kind "trap-source" and a component of the kind "trap".
var Phases = []string{
	"plan", "describe", "open source", "new reader", "fetch", "decode", "close source",
	"open", "new worker", "process", "apply", "finish", "each", "free", "sync",
}

// SetTraps adds those two kinds for the length of a test, which must not be parallel. They call spring in each
// phase, from whichever goroutine that is in. The source gives one row, with the int k, and the trap passes rows on.
func SetTraps(t testing.TB, spring func(phase string)) {
	usual := engine.Kinds.Components
	t.Cleanup(func() { engine.Kinds.Components = usual })
	columns := column.Schema{{Name: "k", Type: column.Of(column.Int)}}
	source := flow.Define(flow.Kind{Kind: spec.Kind{Name: "trap-source"}, Role: flow.Sources, Outputs: flow.Ports{flow.OutputPort}},
		func(p *flow.Planner, _ *struct{}) flow.Plan {
			p.Shape(trap(spring))
			return flow.Plan{Outputs: []flow.Output{{Columns: columns}}, OpenSource: func(context.Context, *flow.Env) (flow.Source, error) {
				spring("open source")
				row := column.NewBatch(columns)
				row.Vectors[0].AppendWords(1, 0)
				row.Origins = append(row.Origins, 0)
				return &trapSource{spring: spring, row: row}, nil
			}}
		})
	step := flow.Define(flow.Kind{Kind: spec.Kind{Name: "trap"}, Role: flow.Transforms, Outputs: flow.Ports{flow.OutputPort}},
		func(p *flow.Planner, _ *struct{}) flow.Plan {
			spring("plan")
			return flow.Plan{Outputs: []flow.Output{p.Unchanged()}, OpenStep: func(_ context.Context, env *flow.Env) (flow.Step, error) {
				spring("open")
				env.Defer(func() { spring("free") })
				env.Scope().Stage(trap(spring))
				return trapStep{spring, env}, nil
			}}
		})
	engine.Kinds.Components = append(slices.Clone(usual), source, step)
}

// trap is a subject for the catalog, and a staged file that is nowhere.
type trap func(phase string)

func (trap) Place() string  { return "the trap" }
func (trap) Key() string    { return "trap" }
func (trap) Target() string { return "the trap" }
func (trap) Commit() error  { return nil }
func (trap) Discard()       {}
func (t trap) Sync() error  { t("sync"); return nil }

func (t trap) Describe(context.Context) (spec.Shape, error) {
	t("describe")
	return spec.Shape{Columns: column.Schema{{Name: "k"}}}, nil
}

type trapSource struct {
	spring  trap
	row     *column.Batch
	fetched bool
}

func (s *trapSource) NewReader() flow.Reader { s.spring("new reader"); return s }
func (s *trapSource) Close()                 { s.spring("close source") }
func (s *trapSource) Raw() *column.Batch     { return s.row }

func (s *trapSource) Fetch(context.Context) (more bool, err error) {
	s.spring("fetch")
	more, s.fetched = !s.fetched, true
	return more, nil
}

func (s *trapSource) Decode(*column.Faults) (*column.Batch, error) {
	s.spring("decode")
	return s.row, nil
}

type trapStep struct {
	spring trap
	env    *flow.Env
}

func (s trapStep) NewWorker() flow.Worker                    { s.spring("new worker"); return s }
func (s trapStep) Process(*column.Batch, *flow.Outlet) error { s.spring("process"); return nil }

func (s trapStep) Apply(_ context.Context, in *column.Batch, out *flow.Outlet) error {
	s.spring("apply")
	out.Send(0, in)
	return nil
}

func (s trapStep) Finish(ctx context.Context) error {
	s.spring("finish")
	return s.env.Each(ctx, 2, func(int, int) error { s.spring("each"); return nil })
}
