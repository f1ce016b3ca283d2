package lookup

import (
	"context"
	"slices"

	"github.com/dustin/go-humanize"

	"sluice/engine/column"
	"sluice/engine/flow"
)

// loadAll reads the whole reference. why, if set, is the reason for the log.
func (s *step) loadAll(ctx context.Context, why string) error {
	switch {
	case s.settings.Cache == Auto && s.fetching == nil:
		s.env.Logf("uses a full cache, because %s", why)
	case s.settings.Cache == Auto:
		s.env.Logf("changes to a full cache, because %s", why)
	case why != "":
		s.env.Logf("reads all of %s once, because %s", s.dataset.Label(), why)
	}
	s.env.Declare(countReferenceRows)
	g := s.newGatherer(nil)
	s.env.Defer(g.room.Close)
	g.builder.Expect(int(s.strategy.rows))
	if err := s.env.Scan(ctx, s.dataset, s.read, &filling{step: s, gatherer: g}); err != nil {
		return err
	}
	return s.adopt(g)
}

// adopt makes all the reference's rows the cache.
func (s *step) adopt(g *gatherer) error {
	full, err := g.seal()
	if err != nil {
		return err
	}
	memory, disk := full.table.Size()
	if disk > 0 {
		s.env.Logf("keeps its cache of %s on disk, as it outgrows the memory budget", humanize.Bytes(uint64(disk)))
	}
	s.use.mode.Store(Full)
	s.use.memory.Store(memory)
	s.use.disk.Store(disk)
	s.full.Store(full)
	return nil
}

// filling is the step that a scan of the reference goes through.
type filling struct {
	step     *step
	gatherer *gatherer
	// warned is set once a key that cannot be read has been pointed out.
	warned bool
}

func (f *filling) NewWorker() flow.Worker {
	return fillingWorker{f, f.step.newLoader(f.step.env.Place)}
}

type fillingWorker struct {
	*filling
	loader *loader
}

func (w fillingWorker) Process(in *column.Batch, out *flow.Outlet) error {
	return w.loader.prepare(in, &out.Faults)
}

func (w fillingWorker) Apply(_ context.Context, in *column.Batch, out *flow.Outlet) error {
	w.step.env.Count(countReferenceRows, int64(in.Len()))
	w.warnOfBadKey(in, out.Faults.List)
	return w.gatherer.add(w.loader, in, &out.Faults)
}

// warnOfBadKey names a file's first key that cannot be read. Otherwise a date
// order or decimal mark that needs setting would show only as misses.
func (w fillingWorker) warnOfBadKey(in *column.Batch, faults []column.Fault) {
	if _, isDatabase := w.step.dataset.(flow.KeyedDataset); w.warned || isDatabase {
		return
	}
	if i, env := slices.IndexFunc(faults, w.step.hasKeyFault), w.step.env; i >= 0 {
		env.Warnf("reference rows whose key cannot be read match nothing; the first is %v", env.RowError(faults[i], in.Origins[faults[i].Row]))
		w.warned = true
	}
}
