package cache

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"strings"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// TransformSettings configures a Cache Transform.
type TransformSettings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"cache" missing:"choose the cache connection to fill"`
	Duplicates string              `json:"duplicates,omitempty" label:"Rows that share a key" default:"fail" choices:"fail=A row error, unless they are equal in every column|first=Keep the first" help:"A key is cached once either way."`
	flow.ErrorHandling
}

// TransformKind is the Cache Transform.
var TransformKind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "cache-transform", Title: "Cache Transform", Icon: "cache",
		Help:    "Fills a cache for Lookups in later tasks, and passes its rows on.",
		Aliases: []string{"caw"},
	},
	Role:    flow.Transforms,
	Outputs: []flow.Port{flow.OutputPort, flow.ErrorPort},
}, planTransform)

func planTransform(p *flow.Planner, s *TransformSettings) flow.Plan {
	plan := flow.Plan{Outputs: []flow.Output{p.Unchanged()}}
	c, ok := p.Connection().(*Cache)
	if !ok {
		return plan
	}
	if len(c.index) == 0 {
		p.Errorf("index", "give the key column index position 1, as the cache's index")
	}
	f := filler{shape: spec.Shape{Columns: p.Input}, keepFirst: s.Duplicates == "first"}
	for _, part := range c.index {
		if position := p.InputColumn("index", spec.InputColumn(part.Name)); position >= 0 {
			f.shape.Index, f.positions = append(f.shape.Index, p.Input[position].Name), append(f.positions, position)
			f.rules = append(f.rules, key.Rule{Type: p.Input[position].Type})
		}
	}
	plan.Summary, plan.Makes = c.Label(), &f.shape
	if f.shape.Index != nil {
		plan.Summary += " · by " + strings.Join(f.shape.Index, ", ")
	}
	plan.Use = flow.Use{Place: c.Place(), Access: flow.Replace}
	plan.OpenStep = func(_ context.Context, env *flow.Env) (flow.Step, error) { return f.open(c, env) }
	return plan
}

const (
	countCached = "cached"
	countMerged = "merged"
)

// filler is a Cache Transform at work.
type filler struct {
	shape     spec.Shape
	positions []int
	rules     []key.Rule
	keepFirst bool

	env     *flow.Env
	content *contentWriter
	// seen has, for each key, the origin of its first row and then, unless keepFirst, that row's record.
	seen key.Index
}

// open starts a copy of f, so that the plan can run again.
func (f filler) open(c *Cache, env *flow.Env) (_ flow.Step, err error) {
	var target interface {
		scope.File
		io.Writer
	} = &held{memory: env.Memory(), place: c.Place()}
	if c.path != "" {
		if target, err = env.Scope().Create(c.path); err != nil {
			return nil, err
		}
	}
	env.Scope().Stage(target)
	env.Declare(countCached)
	f.env = env
	f.content, err = newContentWriter(target, f.shape)
	return &f, err
}

func (f *filler) Finish(context.Context) error { return f.content.finish() }

func (f *filler) NewWorker() flow.Worker {
	return &fillWorker{filler: f, encoder: key.NewEncoder(f.rules)}
}

type fillWorker struct {
	*filler
	encoder        *key.Encoder
	keys           *key.Keys
	entry          []byte
	fresh, passing []int32
	filters        [2]column.Filter
}

func (w *fillWorker) Process(in *column.Batch, _ *flow.Outlet) error {
	w.keys = w.encoder.Encode(in, w.positions)
	return nil
}

func (w *fillWorker) Apply(_ context.Context, in *column.Batch, out *flow.Outlet) error {
	w.fresh = w.fresh[:0]
	for row := range in.Len() {
		if err := w.admit(in, row, &out.Faults); err != nil {
			return err
		}
	}
	w.env.Count(countMerged, int64(in.Len()-len(w.fresh)-len(out.Faults.List)))
	dropped, err := out.Settle(in)
	if err != nil {
		return err
	}
	w.passing = column.Except(w.passing[:0], in.Len(), dropped)
	out.Send(0, w.filters[0].Pick(in, w.passing))
	if w.env.Count(countCached, int64(len(w.fresh))); len(w.fresh) == 0 {
		return nil
	}
	return w.content.Write(w.filters[1].Pick(in, w.fresh))
}

// admit adds the row to fresh if its key is new, and a fault if it disagrees with the row that has its key.
func (w *fillWorker) admit(in *column.Batch, row int, faults *column.Faults) error {
	const originSize = 8
	if w.entry = binary.LittleEndian.AppendUint64(w.entry[:0], uint64(in.Origins[row])); !w.keepFirst {
		w.entry = key.AppendRecord(w.entry, in.Vectors, row)
	}
	found := w.seen.Find(w.keys, row)
	if found == 0 {
		if w.fresh = append(w.fresh, int32(row)); w.keys.Void(row) {
			return nil
		}
		return w.seen.Put(w.keys, row, w.entry)
	}
	if first := w.seen.Value(found); !bytes.Equal(first[originSize:], w.entry[originSize:]) {
		faults.Add(row, "", column.Ambiguous, fmt.Sprintf("%s also has %s, with other values; add an index column, or choose to keep the first",
			w.env.Place(column.Origin(binary.LittleEndian.Uint64(first))), in.DescribeAt(row, w.positions, w.shape.Index)))
	}
	return nil
}
