package lookup

import (
	"context"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
)

const countReferenceRows = "reference rows"

// fullCache is a Lookup that has read its whole reference. Its workers share the index and never wait.
type fullCache struct {
	plan  *plan
	index key.Index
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

func (w fillingWorker) Apply(_ context.Context, in *column.Batch, _ *flow.Outlet) error {
	w.env.Count(countReferenceRows, int64(in.Len()))
	return w.loader.addTo(&w.cache.index)
}
