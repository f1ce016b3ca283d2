package control

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// The most that a retry may ask for.
const mostRetries, longestDelay = 1000, 24 * time.Hour

// RetryRefusal says why a task cannot have a retry, or is empty.
func RetryRefusal(task *project.Task) string {
	if task.Kind == executePackage {
		return "the child's tasks commit one by one, so it cannot be retried whole; give them the retry, or put this task in a Sequence that is a transaction and retry that"
	} else if len(task.Tasks) > 0 && !task.Transaction {
		return "its tasks commit one by one, so it cannot be retried whole; give them the retry, or make it a transaction"
	}
	return ""
}

// CheckRetry says what is wrong with the numbers of a retry.
func CheckRetry(retry project.Retry) error {
	if retry.Times < 1 || retry.Times > mostRetries {
		return errors.New("a retry needs its times, from 1 to 1,000")
	} else if !(retry.DelaySeconds >= 0 && retry.DelaySeconds <= longestDelay.Seconds()) {
		return errors.New("the delay of a retry must be from 0 to 86,400 seconds")
	}
	return nil
}

func (p *TaskPlan) checkRetry(task *project.Task) {
	if task.Retry == nil {
		return
	}
	if err := CheckRetry(*task.Retry); err != nil {
		p.errorf("", "%v", err)
	} else if reason := RetryRefusal(task); reason != "" {
		p.errorf("", "%s", reason)
	}
}

// retries reports whether the task, or one around it, is tried again after a failure.
func (p *TaskPlan) retries() bool {
	return slices.ContainsFunc(p.lineage(), func(t *TaskPlan) bool { return t.task.Retry != nil })
}

// persist does a task's work or a container's transaction, and again after a failure that has left nothing, as often as retry allows.
func (f frame) persist(ctx context.Context, retry *project.Retry, do func(frame) error) error {
	for attempt := 1; retry != nil && attempt <= retry.Times; attempt++ {
		var forget func()
		f.run.update(func() { forget = f.record.checkpoint() })
		before := f.variables.detach().values
		trial := f
		trial.forgiving, trial.retriable = true, true
		err := do(trial)
		if err == nil || ctx.Err() != nil {
			return err
		}
		if reason := f.obstacle(); reason != "" {
			if failed, logged := errors.AsType[*failure](err); logged {
				// So far it is only a warning.
				f.note(spec.Problem{Severity: spec.Error, Task: failed.task, Message: failed.message}, false)
			}
			err = f.conclude(ctx, err)
			f.log(spec.Warning, "", "it is not tried again, because "+reason)
			f.settleKeepsakes(ctx, false)
			return err
		}
		_ = trial.conclude(ctx, err)
		// The next attempt meets the same rejects.
		f.holdKeepsakes(nil)
		delay := time.Duration(retry.DelaySeconds * float64(time.Second))
		f.inform("attempt %d of %d failed; trying again in %s", attempt, retry.Times+1, delay)
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return ctx.Err()
		}
		f.run.update(func() {
			forget()
			f.record.retries++
			maps.DeleteFunc(before, func(name string, _ *column.Vector) bool { return f.step.entry.Values[name].Type == "" })
		})
		f.assign(before, nil)
	}
	return do(f)
}

// obstacle says why a second attempt might do some of the work twice, or is empty.
func (f frame) obstacle() string {
	if acted := f.step.acted; f.step.entry.Doubt == "" && acted != "" && acted != f.step.entry.Task {
		return acted + " has run, which the rollback did not undo"
	}
	return f.step.entry.Doubt
}

// checkpoint returns a function that puts the record, and those inside it, back as they now are.
func (r *record) checkpoint() (restore func()) {
	kept := *r
	kept.lost, kept.targets, kept.inside = maps.Clone(r.lost), slices.Clone(r.targets), slices.Clone(r.inside)
	if r.loop != nil {
		kept.loop = new(*r.loop)
	}
	var inside []func()
	for _, inner := range r.inside {
		inside = append(inside, inner.checkpoint())
	}
	return func() {
		kept.quota, kept.retries = r.quota, r.retries
		*r = kept
		for _, restore := range inside {
			restore()
		}
	}
}
