package lookup

import (
	"context"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
)

const countReferenceRows = "reference rows"

// fullCache is a Lookup that has read its whole reference. Its workers share the index and never wait.
type fullCache struct {
	plan  *plan
	index key.Index
	// warned is set once a key that cannot be read has been pointed out.
	warned bool
}

func (l *plan) openFull(ctx context.Context, env *flow.Env) (flow.Step, error) {
	env.Declare(countReferenceRows)
	cache := &fullCache{plan: l}
	return cache, env.Scan(ctx, l.dataset, l.read, filling{cache, env})
}

func (c *fullCache) NewWorker() flow.Worker { return fullWorker{c, c.plan.newProber()} }

type fullWorker struct {
	cache  *fullCache
	prober *prober
}

func (w fullWorker) Process(in *column.Batch, out *flow.Outlet) error {
	return w.prober.probe(&w.cache.index, w.prober.encoder.Encode(in, w.cache.plan.inputKeys), in, out)
}

// filling is the step that reference rows go through.
type filling struct {
	cache *fullCache
	env   *flow.Env
}

func (f filling) NewWorker() flow.Worker {
	w := fillingWorker{f, f.cache.plan.newLoader()}
	if _, keyed := f.cache.plan.dataset.(flow.KeyedDataset); !keyed {
		w.loader.place = f.env.Place
	}
	return w
}

type fillingWorker struct {
	filling
	loader *loader
}

func (w fillingWorker) Process(in *column.Batch, out *flow.Outlet) error {
	return w.loader.prepare(in, &out.Faults)
}

func (w fillingWorker) Apply(_ context.Context, in *column.Batch, out *flow.Outlet) error {
	w.env.Count(countReferenceRows, int64(in.Len()))
	w.warnOfBadKey(in, out.Faults.List)
	return w.loader.addTo(&w.cache.index)
}

// warnOfBadKey names a file's first key that cannot be read. Otherwise a date
// order or decimal mark that needs setting would show only as misses.
func (w fillingWorker) warnOfBadKey(in *column.Batch, faults []column.Fault) {
	if w.cache.warned || w.loader.place == nil {
		return
	}
	keys := w.cache.plan.read[:len(w.cache.plan.rules)].Names()
	if i := slices.IndexFunc(faults, func(f column.Fault) bool { return slices.Contains(keys, f.Column) }); i >= 0 {
		w.env.Warnf("reference rows whose key cannot be read match nothing; the first is %v", w.env.RowError(faults[i], in.Origins[faults[i].Row]))
		w.cache.warned = true
	}
}
