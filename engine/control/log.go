package control

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"sluice/engine/scope"
	"sluice/engine/spec"
)

// logQuota keeps a task that runs many times from filling the log.
type logQuota struct {
	// lines counts, by severity, those that its later runs have logged.
	lines map[spec.Severity]int
	// doubts has the warnings of its plans, which are logged once.
	doubts  []spec.Problem
	leftOut int64
	// lastError is the latest that was left out, which may be the one that ended the run.
	lastError *Line
}

// note logs a line of the task under way. If once is set, it is not logged again in later passes.
func (f frame) note(problem spec.Problem, once bool) {
	if problem.Package = cmp.Or(problem.Package, f.record.pkg.Name); problem.Severity == spec.Error && f.forgiving {
		problem.Severity = spec.Warning
	}
	if problem.Severity == spec.Error && f.run.skipCount() > 0 {
		problem.Message += " (the dry run has skipped something before this, so a real run may differ)"
	}
	if !once && problem.Severity != "" && f.pass != "" {
		problem.Message += " (" + f.pass + ")"
	}
	f.run.update(func() {
		quota, line := &f.record.quota, Line{time.Now(), problem}
		if once && slices.Contains(quota.doubts, problem) {
			return
		}
		if f.pass != "" && (f.record.runs > 1 || f.record.loop != nil) && !quota.admits(line) {
			return
		}
		if f.run.log = append(f.run.log, line); once {
			quota.doubts = append(quota.doubts, problem)
		}
	})
}

func (q *logQuota) admits(line Line) bool {
	if q.lines == nil {
		q.lines = map[spec.Severity]int{}
	}
	if q.lines[line.Severity]++; q.lines[line.Severity] <= mostListed {
		return true
	}
	if q.leftOut++; line.Severity == spec.Error {
		q.lastError = &line
	}
	return false
}

// log adds a line to the run's log. The severity is empty for plain information.
func (f frame) log(severity spec.Severity, component, message string) {
	f.note(spec.Problem{Severity: severity, Task: f.record.name(), Component: component, Message: message}, false)
}

// inform logs a plain line of the task under way.
func (f frame) inform(format string, args ...any) {
	f.log("", "", fmt.Sprintf(format, args...))
}

// noteSkip lists something that a dry run leaves out.
func (f frame) noteSkip(skip scope.Skip) {
	f.run.update(func() {
		if f.run.skips++; !slices.Contains(f.record.skips, skip) && len(f.record.skips) < mostListed {
			f.record.skips = append(f.record.skips, skip)
		}
	})
}

func (r *Run) skipCount() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.skips
}

// closeLog says what was left out. The run's mutex must be held.
func (r *Run) closeLog() {
	r.root.walk(0, func(task, _ *record, _ int) {
		leftOut := task.quota.leftOut
		if last := task.quota.lastError; last != nil {
			r.log, leftOut = append(r.log, *last), leftOut-1
		}
		if leftOut > 0 {
			message := fmt.Sprintf("%s more %s from later passes left out", humanize.Comma(leftOut), english.PluralWord(int(leftOut), "line", ""))
			r.log = append(r.log, Line{time.Now(), spec.Problem{Package: task.pkg.Name, Task: task.name(), Message: message}})
		}
	})
}

// describePass adds a loop's pass to those of the loops around it, as in "pass 2 of Each file, for b.csv".
func describePass(outer, loop string, number int, item string) string {
	text := fmt.Sprintf("pass %d of %s", number, loop)
	if item != "" {
		text += ", for " + item
	}
	if outer != "" {
		text = outer + "; " + text
	}
	return text
}
