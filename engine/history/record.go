package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

const (
	// Snapshots come often at first, and then at the longest interval.
	firstInterval, longestInterval = 100 * time.Millisecond, 2 * time.Second
	// longestEnd is how long the end of a run waits for the history.
	longestEnd = 2 * time.Second
)

// Recording is a run that is being recorded.
type Recording struct {
	*control.Run
	// Resumed is when the run that it goes on from started, if it resumes one.
	Resumed time.Time

	store   *Store
	row     row
	secrets secrets
	scribe  *scribe
	db      *database
	// asides keeps tasks that run side by side from meeting at a journal's lock.
	asides sync.Mutex
	// recorded is closed once the history has all that it will get. troubles is what went wrong with that.
	recorded chan struct{}
	troubles []error
}

// Start is the document's Start, with the run recorded. If resume is set, it goes on from an earlier one.
// Trouble with the history refuses a resume, and nothing else.
func (s *Store) Start(ctx context.Context, document engine.Document, options engine.Options, resume *Resume) (*Recording, error) {
	pkg, err := document.Package(options.Package)
	if err != nil {
		return nil, err
	}
	r := &Recording{store: s, recorded: make(chan struct{}), row: row{Token: uuid.NewString(), Run: Run{
		Started: time.Now(), Project: ProjectOf(document), Package: pkg.Name, Environment: document.Environment, Extent: extentOf(options),
	}}}
	if document, options.Journal, err = r.openJournal(document, resume); err != nil {
		return nil, err
	}
	options.Cleanse = r.secrets.cleanse
	r.Run, err = document.Start(ctx, options)
	// The run need not wait for the digests.
	r.row.Design = digestOf(meaningOf(document.Project, pkg.Name))
	if s := r.scribe; s != nil {
		if s.head != nil {
			s.head.Design = designOf(document, pkg.Name)
		}
		go s.serve()
	}
	if err != nil {
		within(longestEnd, func() { r.record(func() *control.Report { return control.Refusal(err) }, nil) })
		return nil, err
	}
	go r.record(r.Report, r.Done())
	return r, nil
}

// openJournal returns the document to run, and its journal if it needs one.
func (r *Recording) openJournal(document engine.Document, resume *Resume) (engine.Document, *control.Journal, error) {
	run, journal := &r.row.Run, new(control.Journal)
	s := &scribe{store: r.store, series: seriesOf(run), opening: []line{{Run: r.row.Token}}, queue: make(chan request, 256), abandoned: make(chan struct{})}
	if resume != nil {
		if run.Extent != "" {
			return document, nil, errors.New("only a real run of the whole package can be resumed")
		}
		before, err := s.reopen(document, run.Package, resume)
		if err != nil {
			return document, nil, err
		}
		document, journal.Past = before.document, before.past
		r.Resumed, r.row.Resumes, run.Extent = before.Started, before.journal.token, resuming
	}
	run.Parameters, r.secrets = parametersOf(document)
	if resume == nil {
		if strings.HasPrefix(run.Extent, DryRun) || r.store.absent != nil || document.Path == "" {
			return document, nil, nil
		} else if run.Extent != "" {
			return document, r.asideJournal(), nil
		}
		s.path = r.store.path(journalFolder, fmt.Sprintf("%s-%020d%s", s.series, run.Started.UnixNano(), journalExtension))
		s.head = &head{journalFormat, run.Started, nil, run.Parameters, slices.Sorted(maps.Keys(document.Arguments))}
		s.opening = slices.Insert(s.opening, 0, line{Head: s.head})
	}
	s.conceal, journal.Write, r.scribe = r.secrets.replacer(marker), s.write, s
	return document, journal, nil
}

// Finish waits for the run's end, and a short while for the history. It returns what went wrong with that, for warnings.
func (r *Recording) Finish() []error {
	if <-r.Done(); !within(longestEnd, func() { <-r.recorded }) {
		return []error{fmt.Errorf("the history in %s does not answer, so it may show this run as interrupted", r.store.folder)}
	}
	return r.troubles
}

// record saves snapshots until one shows the run's end.
func (r *Recording) record(snapshot func() *control.Report, ended <-chan struct{}) {
	defer close(r.recorded)
	if absent := r.store.absent; absent != nil {
		if !errors.Is(absent, ErrOff) {
			r.troubles = append(r.troubles, fmt.Errorf("this run is not in the history: %w", absent))
		}
		return
	}
	// The history outlasts a stop, in order to tell of it.
	ctx := context.Background()
	path := r.store.path(runningFolder, r.row.Token)
	alive, lockErr := lock(path)
	report := snapshot()
	for interval := firstInterval; report.Status == flow.Running; interval = min(2*interval, longestInterval) {
		if alive != nil {
			// The next snapshot makes up for one that fails.
			_ = r.save(ctx, report)
		}
		select {
		case <-ended:
		case <-time.After(interval):
		}
		report = snapshot()
	}
	var journalErr error
	if r.scribe != nil {
		journalErr = r.scribe.finish(report.Status == flow.Done)
	}
	r.conclude(path, alive, cmp.Or(r.save(ctx, report), lockErr))
	r.db.close()
	if report.Status == flow.Done {
		journalErr = nil
	}
	r.troubles = slices.DeleteFunc(append(r.troubles, journalErr, r.store.misset), func(err error) bool { return err == nil })
}

// conclude gives up the run's file. If the database could not be written, the file keeps the run for it.
func (r *Recording) conclude(path string, alive *flock.Flock, unsaved error) {
	if alive != nil {
		_ = alive.Unlock()
	}
	where := r.store.path(databaseName)
	switch {
	case unsaved == nil:
		_ = os.Remove(path)
	case os.WriteFile(path, project.Compact(r.row), 0o600) == nil:
		r.troubles = append(r.troubles, fmt.Errorf("this run will be added to the history later: %s: %w", where, unsaved))
	default:
		r.troubles = append(r.troubles, fmt.Errorf("this run is not in the history: %s: %w", where, unsaved))
	}
}

// save writes a snapshot, to a new database if the old one is damaged.
func (r *Recording) save(ctx context.Context, report *control.Report) error {
	r.secrets.cleanse(report)
	run := &r.row.Run
	if run.Status, run.Seconds, run.Rows = report.Status, report.Seconds, report.RowsRead(); report.Refused && report.Status != flow.Running {
		run.Status = Refused
	}
	if first := spec.FirstError(report.Problems); first != nil {
		run.Error = first.String()
	}
	r.row.Report = report.Archive()
	err := r.write(ctx)
	if !isDamage(err) {
		return err
	}
	r.db.close()
	r.db = nil
	moved, moveErr := r.store.setAside()
	if moveErr != nil {
		return err
	}
	r.troubles = append(r.troubles, fmt.Errorf("the history was damaged, so a new one was started; the old one is %s", moved))
	return r.write(ctx)
}

func (r *Recording) write(ctx context.Context) (err error) {
	if r.db != nil {
		return r.db.save(ctx, &r.row)
	}
	if r.db, err = r.store.open(ctx); err != nil {
		return err
	}
	if err := r.db.save(ctx, &r.row); err != nil {
		return err
	}
	r.store.catchUp(ctx, r.db)
	return r.store.prune(ctx, r.db)
}
