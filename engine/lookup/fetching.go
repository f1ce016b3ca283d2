package lookup

import (
	"context"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
)

const countQueries = "queries"

// fetching is a Lookup with a partial cache or none: it asks the database for
// the keys of each batch that it does not know yet.
type fetching struct {
	plan    *plan
	env     *flow.Env
	fetcher flow.Fetcher
	// exactKeys are the keys that the database can search by.
	exactKeys []int
	loader    *loader
	// The cache has two generations of half its size each. A key that is used
	// moves to the recent one, and when that is full the older is forgotten.
	recent, older key.Index
	// asked has the keys of this batch that are to be fetched, and wanted a row for each.
	asked   key.Index
	wanted  []int32
	entries []key.Entry
}

// openFetching returns the step, or the reason why the reference must be read whole.
func (l *plan) openFetching(ctx context.Context, env *flow.Env) (step flow.Step, declined string, err error) {
	keyed, ok := l.dataset.(flow.KeyedDataset)
	if !ok {
		return nil, "it cannot be searched by key", nil
	}
	f := &fetching{plan: l, env: env, loader: l.newLoader()}
	for i, rule := range l.rules {
		if rule.Exact() {
			f.exactKeys = append(f.exactKeys, i)
		}
	}
	if len(f.exactKeys) == 0 {
		return nil, "the database cannot search for keys that ignore case or spaces", nil
	}
	if f.fetcher, declined, err = keyed.Fetcher(ctx, env, l.read, f.exactKeys); f.fetcher != nil {
		env.Declare(countQueries, countReferenceRows)
	}
	return f, declined, err
}

func (f *fetching) NewWorker() flow.Worker {
	return &fetchingWorker{fetching: f, prober: f.plan.newProber()}
}

type fetchingWorker struct {
	*fetching
	prober *prober
	keys   *key.Keys
}

func (w *fetchingWorker) Process(in *column.Batch, _ *flow.Outlet) error {
	w.keys = w.prober.encoder.Encode(in, w.plan.inputKeys)
	return nil
}

func (w *fetchingWorker) Apply(ctx context.Context, in *column.Batch, out *flow.Outlet) error {
	if err := w.findUnknown(w.keys); err != nil {
		return err
	}
	var parts []*column.Vector
	for _, i := range w.exactKeys {
		parts = append(parts, w.prober.encoder.Parts()[i])
	}
	for rows := range slices.Chunk(w.wanted, w.fetcher.MaxKeys()) {
		if err := w.fetch(ctx, w.keys, parts, rows); err != nil {
			return err
		}
	}
	err := w.prober.probe(&w.recent, w.keys, in, out)
	const halfOfMB = 1 << 19
	if w.plan.settings.Cache == None {
		w.recent.Reset()
	} else if w.recent.Size()/halfOfMB >= w.plan.settings.CacheMB.Int() {
		w.older, w.recent = w.recent, key.Index{}
	}
	return err
}

// findUnknown lists in wanted one row for each key that neither generation knows.
func (f *fetching) findUnknown(keys *key.Keys) (err error) {
	f.asked.Reset()
	f.wanted = f.wanted[:0]
	for row := 0; row < keys.Len() && err == nil; row++ {
		if row%key.FindTogether == 0 {
			f.entries = f.recent.FindMany(keys, row, f.entries)
		}
		if keys.Void(row) || f.recent.Find(keys, row) != 0 || f.asked.Find(keys, row) != 0 {
			continue
		}
		if entry := f.older.Find(keys, row); entry != 0 {
			err = f.recent.Put(keys, row, f.older.Value(entry))
		} else {
			f.wanted, err = append(f.wanted, int32(row)), f.asked.Put(keys, row, nil)
		}
	}
	return err
}

// fetch caches the answers for the keys in some rows. The database may send
// rows of other keys too; those are left out, as it may not have sent them all.
func (f *fetching) fetch(ctx context.Context, keys *key.Keys, parts []*column.Vector, rows []int32) error {
	var candidates key.Index
	f.env.Count(countQueries, 1)
	err := f.fetcher.Fetch(ctx, parts, rows, func(batch *column.Batch, faults *column.Faults) error {
		f.env.Count(countReferenceRows, int64(batch.Len()))
		if err := f.loader.prepare(batch, faults); err != nil {
			return err
		}
		return f.loader.addTo(&candidates)
	})
	for i := 0; i < len(rows) && err == nil; i++ {
		row := int(rows[i])
		if entry := candidates.Find(keys, row); entry != 0 {
			err = f.recent.Put(keys, row, candidates.Value(entry))
		} else if f.plan.settings.RememberMisses.On() {
			err = f.recent.Put(keys, row, []byte{tagAbsent})
		}
	}
	return err
}
