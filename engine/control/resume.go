package control

import (
	"cmp"
	"maps"
	"slices"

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
	excused := map[taskID]bool{}
	for _, member := range plan.family() {
		for _, task := range member.Tasks {
			if !p.steps[""].isOpen() || slices.ContainsFunc(task.lineage(), func(t *TaskPlan) bool { return p.finished[taskID{t.plan.Name, t.Name}] }) {
				excused[taskID{member.Name, task.Name}] = true
			}
		}
	}
	return slices.DeleteFunc(problems, func(problem spec.Problem) bool { return excused[taskID{problem.Package, problem.Task}] })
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
