package history

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/project"
	"sluice/project/atomicfile"
)

// Refused is the status of a run in which no task started.
const Refused flow.State = "refused"

// DryRun starts the extent of a dry run, and resuming is that of a resumed one.
const DryRun, resuming = "dry run", "resumes"

// Run is one run in the history.
type Run struct {
	ID      int64     `json:"id"`
	Started time.Time `json:"started"`
	// Project is the path of its file.
	Project     string `json:"project"`
	Package     string `json:"package"`
	Environment string `json:"environment,omitempty"`
	// Extent is empty for a real run of the whole package, and otherwise as in "dry run" or "only Load".
	Extent string `json:"extent,omitempty"`
	// Resumes is the ID of the run that it went on from, if that is in the history.
	Resumes    int64             `json:"resumes,omitempty"`
	Parameters map[string]string `json:"parameters"`
	// Status is that of a report, or Refused.
	Status  flow.State `json:"status"`
	Seconds float64    `json:"seconds"`
	// Rows is how many its sources read.
	Rows int64 `json:"rowsRead"`
	// Error is the first, with its place.
	Error string `json:"error,omitempty"`
	// Report is filled in by Get.
	Report *control.Report `json:"report,omitempty"`

	token, design string
}

// IsWhole reports whether it was a real run of the whole package, or of all that was left of it.
func (r *Run) IsWhole() bool { return r.Extent == "" || r.Extent == resuming }

// extentOf says how a run differs from a real one of the whole package.
func extentOf(options engine.Options) string {
	var parts []string
	if options.DryRun {
		parts = append(parts, DryRun)
	}
	if options.Task != "" {
		parts = append(parts, "only "+options.Task)
	}
	if options.From != "" {
		parts = append(parts, "from "+options.From)
	}
	return strings.Join(parts, ", ")
}

// Manner says how the run differed from a plain one, as in "dry run" or "resumes run 12".
func (r *Run) Manner() string {
	if r.Resumes > 0 {
		return fmt.Sprint(r.Extent, " run ", r.Resumes)
	}
	return r.Extent
}

// RanAs reports whether the run's package was then as it now is in the document.
func (r *Run) RanAs(document engine.Document) bool {
	pkg := document.Project.Package(r.Package)
	return pkg != nil && r.design == digestOf(meaningOf(document.Project, pkg.Name))
}

// Filter chooses runs. What is empty chooses all.
type Filter struct {
	// Project is as ProjectOf gives it.
	Project, Package, Environment string
	// Limit is the most to list.
	Limit int

	id int64
}

// ProjectOf returns what the history calls a document's project.
func ProjectOf(document engine.Document) string {
	if document.Path == "" {
		return document.Project.Name + " (not saved)"
	}
	return atomicfile.Resolve(document.Path)
}

// List returns runs without their reports, the latest first.
func (s *Store) List(ctx context.Context, filter Filter) ([]Run, error) {
	if s.absent != nil {
		return nil, s.absent
	}
	path := s.path(databaseName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	d, err := s.open(ctx)
	var runs []Run
	if err == nil {
		defer d.close()
		runs, err = s.list(ctx, d, filter)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the history in %s: %w", path, err)
	}
	return runs, nil
}

// Get returns a run with its report.
func (s *Store) Get(ctx context.Context, id int64) (*Run, error) {
	runs, err := s.List(ctx, Filter{id: id})
	if err != nil {
		return nil, err
	} else if len(runs) == 0 || id == 0 {
		return nil, fmt.Errorf("the history has no run %d", id)
	}
	return &runs[0], nil
}

func (s *Store) list(ctx context.Context, d *database, filter Filter) ([]Run, error) {
	s.catchUp(ctx, d)
	runs, err := d.query(ctx, filter)
	var gone []string
	for _, run := range runs {
		if run.Status == flow.Running && !isHeld(s.path(runningFolder, run.token)) {
			gone = append(gone, run.token)
		}
	}
	if gone == nil {
		return runs, err
	}
	// They may have ended in good order since the first look.
	runs, err = d.query(ctx, filter)
	for i := range runs {
		if run := &runs[i]; run.Status == flow.Running && slices.Contains(gone, run.token) {
			if run.Status = control.Interrupted; run.Report != nil {
				run.Report.Interrupt()
			}
		}
	}
	return runs, err
}

func (d *database) query(ctx context.Context, filter Filter) (runs []Run, err error) {
	rows, err := d.QueryContext(ctx, `
		SELECT id, token, started, project, package, environment, extent, design, parameters, status, seconds, rows_read, error,
			coalesce((SELECT id FROM run AS earlier WHERE earlier.token = run.resumes), 0), CASE WHEN ?1 THEN report END
		FROM run WHERE ?1 IN (0, id) AND ?2 IN ('', project) AND ?3 IN ('', package) AND ?4 IN ('', coalesce(nullif(environment, ''), ?6))
		ORDER BY started DESC, id DESC LIMIT CASE ?5 WHEN 0 THEN -1 ELSE ?5 END`,
		filter.id, filter.Project, filter.Package, filter.Environment, filter.Limit, project.NoEnvironment)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var run Run
		var started string
		var parameters, report []byte
		err := rows.Scan(&run.ID, &run.token, &started, &run.Project, &run.Package, &run.Environment, &run.Extent, &run.design,
			&parameters, &run.Status, &run.Seconds, &run.Rows, &run.Error, &run.Resumes, &report)
		if err == nil {
			run.Started, err = time.Parse(timeLayout, started)
		}
		if err == nil && report != nil {
			run.Report, err = control.Unarchive(report)
		}
		if err := errors.Join(err, json.Unmarshal(parameters, &run.Parameters)); err != nil {
			return nil, fmt.Errorf("run %d: %w", run.ID, err)
		}
		run.Started = run.Started.Local()
		runs = append(runs, run)
	}
	return runs, rows.Err()
}
