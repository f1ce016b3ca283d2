package control

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// DoneEarlier is the state of a task that a resumed run skipped, because it had succeeded before.
const DoneEarlier flow.State = "done-earlier"

// past is nil unless the run resumes others.
func (o Options) past() *Past {
	if o.Journal == nil {
		return nil
	}
	return o.Journal.Past
}

// system returns the System variables of a run. A resumed one keeps those that name the batch, which its rows and files may bear.
func (p *Past) system() spec.Values {
	values := runSystem()
	if p != nil {
		// The journal's own text always reads back.
		before, _ := p.batch.values()
		maps.Copy(values, before)
	}
	return values
}

// excuse drops the problems of tasks that have been done: the file that one has read may well be gone.
func (p *Past) excuse(plan *Plan, problems []spec.Problem) []spec.Problem {
	if p == nil {
		return problems
	}
	excused := map[Breakpoint]bool{}
	for _, member := range plan.family() {
		for _, task := range member.Tasks {
			if !p.steps[""].isOpen() || slices.ContainsFunc(task.lineage(), func(t *TaskPlan) bool { return p.finished[Breakpoint{t.plan.Name, t.Name}] }) {
				excused[Breakpoint{member.Name, task.Name}] = true
			}
		}
	}
	return slices.DeleteFunc(problems, func(problem spec.Problem) bool { return excused[Breakpoint{problem.Package, problem.Task}] })
}

// earlier returns what the runs before have noted of the step, or nil.
func (f frame) earlier() *pastStep {
	if past := f.run.options.past(); past != nil && f.journalled() {
		return past.steps[f.step.entry.Step]
	}
	return nil
}

// begin notes that the run's tasks are about to start.
func (f frame) begin() {
	values := f.run.context.Values
	f.write(runBegan, func(entry *Entry) {
		entry.Values = store(spec.Values{startTime: values[startTime], executionID: values[executionID]})
	})
}

// skipIfDone restores the effects of the step if an earlier run has done it, and reports whether one has.
func (f frame) skipIfDone() (bool, error) {
	done := f.earlier()
	if done == nil || done.Event != wasDone {
		return false, nil
	}
	if err := f.restore(done.Values, done.position); err != nil {
		return true, err
	}
	f.run.update(func() { f.record.noteEarlier(done) })
	f.expectRefills(done.Fills)
	f.noteRan(append(slices.Clip(done.Ran), done.Task))
	return true, nil
}

// restore gives variables the values that they had at a position in the journal.
func (f frame) restore(stored Stored, position int) error {
	values, err := stored.values()
	if err != nil {
		return err
	}
	f.run.update(func() {
		// Passes are restored out of order where one failed and later ones did not. A total has then moved on.
		maps.DeleteFunc(values, func(name string, _ *column.Vector) bool { return stored[name].Running && f.setAt[name] > position })
	})
	f.assignAt(position, values, stored)
	return nil
}

// restoreTotals brings back a resumed loop's running totals as they last were, also in a pass that
// was left half done. The passes ahead of that one would otherwise add to a total that lacks its share.
func (l *leader) restoreTotals() error {
	loop := l.earlier()
	if loop == nil {
		return nil
	}
	for _, s := range l.run.options.past().order {
		if s.Event != wasDone || s.Package != l.pkg.Name || !s.isInside(loop) || !s.outer.isOpen() {
			continue
		}
		totals := maps.Clone(s.Values)
		maps.DeleteFunc(totals, func(_ string, value StoredValue) bool { return !value.Running })
		if err := l.restore(totals, s.position); err != nil {
			return err
		}
	}
	return nil
}

// noteEarlier counts a turn of the task, or a pass of the loop, that an earlier run has done.
func (r *record) noteEarlier(done *pastStep) {
	if done.start != nil {
		r.loop = cmp.Or(r.loop, new(LoopReport))
		r.loop.Earlier++
	} else {
		r.earlier++
	}
	r.walk(0, func(inner, _ *record, _ int) {
		if inner.pkg == r.pkg && slices.Contains(done.Ran, inner.name()) {
			inner.earlier++
		} else if inner.state == flow.Waiting && done.start == nil {
			inner.state = flow.Skipped
		}
	})
}

// passes returns a function that gives a Foreach Loop's passes in turn, and how many they are. A pass is
// known by its item and not by its number, since the items of passes that were done may be gone.
func (l *leader) passes(count int, at func(int) *pass) (next func() (*pass, error), total int) {
	if l.run.options.Journal != nil {
		at = keyed(at)
	}
	if before := l.earlier(); before != nil {
		all := l.continuing(before, count, at)
		count, at = len(all), func(i int) *pass { return all[i] }
	}
	taken := 0
	return func() (*pass, error) {
		if taken++; taken > count {
			return nil, nil
		}
		return at(taken - 1), nil
	}, count
}

// keyed gives each pass a key from its values, or its file's name, and from how many before it had the same. It must be called in order.
func keyed(at func(int) *pass) func(int) *pass {
	seen := map[[12]byte]int{}
	return func(i int) *pass {
		p := at(i)
		identity := []string{p.item}
		for _, name := range slices.Sorted(maps.Keys(p.values)) {
			identity = append(identity, fmt.Sprintf("%t %q", p.values[name].IsNull(0), p.values[name].String(0)))
		}
		sum := sha256.Sum256([]byte(strings.Join(identity, "\x00")))
		short := [12]byte(sum[:12])
		seen[short]++
		p.key = fmt.Sprintf("%x.%d", short, seen[short])
		return p
	}
}

// continuing orders the passes of a resumed loop: those that were done, so that their variables
// come back first, then those that were left half done and whose items are gone, and then the rest.
func (l *leader) continuing(before *pastStep, count int, at func(int) *pass) (all []*pass) {
	current, listed := make([]*pass, count), map[string]bool{}
	for i := range current {
		current[i] = at(i)
		listed[current[i].key] = true
	}
	earlier := slices.SortedFunc(slices.Values(before.passes), func(a, b *pastStep) int { return a.position - b.position })
	var orphans []*pass
	done := map[string]bool{}
	for _, s := range earlier {
		p := recalled(*s.start)
		switch {
		case s.Event == wasDone:
			all, done[p.key] = append(all, p), true
			for path, stamp := range s.start.Files {
				if hasChanged(path, stamp) {
					l.log(spec.Warning, "", path+" has changed since its pass was done, and is left for a run from the start")
				}
			}
		case listed[p.key]:
		case s.wroteInside:
			orphans = append(orphans, p)
		default:
			l.inform("the pass for %s had changed nothing, and is left out now that its item is gone", p.item)
		}
	}
	return slices.Concat(all, orphans, slices.DeleteFunc(current, func(p *pass) bool { return done[p.key] }))
}

// recalled returns the pass that an entry describes.
func recalled(start Entry) *pass {
	p := &pass{item: start.Item, key: start.Step[strings.LastIndexByte(start.Step, '/')+1:]}
	p.values, p.err = start.Values.values()
	for path := range start.Files {
		p.file = path
	}
	return p
}
