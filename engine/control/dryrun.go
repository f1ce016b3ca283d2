package control

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sluice/engine/scope"
	"sluice/engine/spec"
)

// reasonToSkip says why a dry run leaves out a task that was just planned, or is empty if the task is to be tried.
func (r *Run) reasonToSkip(plan *TaskPlan, in *scope.Scope) string {
	if !r.options.DryRun {
		return ""
	}
	// An error would fail the real run too, unless it comes of an earlier skip.
	if plan.Irreversible != "" && (!spec.HasErrors(plan.Problems) || r.skipCount() > 0) {
		return plan.Irreversible
	}
	if plan.doomed != nil && r.skipCount() > 0 {
		return "its path takes a variable that a skipped task may have set"
	}
	for _, place := range plan.needs() {
		if r.awaits(in.Content(place)) {
			return fmt.Sprintf("it needs %s, which a skipped task may have made", place)
		}
	}
	return ""
}

// needs lists places that the task cannot do without. A data flow makes some of its own, so of those it has the ones at fault.
func (p *TaskPlan) needs() (places []string) {
	if p.Graph == nil {
		return slices.Concat(p.reads, p.changes)
	}
	for _, problem := range p.Problems {
		if node := p.Graph.Node(problem.Component); node != nil && problem.Severity == spec.Error && problem.Field == "connection" {
			places = append(places, node.Plan.Use.Place)
		}
	}
	return places
}

// awaits reports whether there is nothing at a path, where a task that the dry run has skipped may have put something.
func (r *Run) awaits(path string) bool {
	if _, err := os.Lstat(path); !filepath.IsAbs(path) || !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	return r.forgone.anywhere || touches(r.forgone.changes, path)
}
