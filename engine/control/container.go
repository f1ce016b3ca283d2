package control

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"sluice/engine/spec"
	"sluice/project"
)

// contain does the work of a container or package: in its transaction if it has one, and with its on-error flow after a failure.
func (f frame) contain(ctx context.Context, c *project.Container, retry *project.Retry, do func(inner frame) error) (err error) {
	if f.trusting = f.trusting || c.Parallel; c.Transaction {
		err = f.persist(ctx, retry, func(trial frame) error { return trial.transact(ctx, do) })
	} else {
		err = do(f)
	}
	return f.handle(ctx, c, f.conclude(ctx, err))
}

// handle runs a container's on-error flow if the concluded error is a failure that it has not had yet,
// and returns that error. Inside a transaction the flow waits for the end of the outermost one.
func (f frame) handle(ctx context.Context, c *project.Container, concluded error) error {
	failed, ok := errors.AsType[*failure](concluded)
	if !ok || c.OnError == nil || failed.handledBy == c {
		return concluded
	}
	failed.handledBy = c
	seen := errorValues(failed.task, failed.message)
	maps.Copy(seen, failed.looped)
	open := f.transaction
	f.variables, f.scope, f.transaction, f.forgiving = f.variables.fork(seen), f.run.dry, nil, false
	f.responding = true
	respond := func() {
		f.run.update(func() { f.record.expect(f.run.setting, f.pkg, c.OnError) })
		if f.runFlow(ctx, c.OnError) != nil {
			f.run.update(func() { f.run.mishandled = true })
		}
	}
	if open == nil {
		respond()
	} else {
		open.afterwards = append(open.afterwards, respond)
	}
	return concluded
}

// leader is the view that a container, or a task that runs a package, has of its run.
type leader struct {
	frame
	task *project.Task
	// own has the task's System variables.
	own spec.Values
}

// The values of a loop's onFailure setting.
const (
	stopLoop      = "stop"
	goOn          = "continue"
	ignoreFailure = "ignore"
)

// pass is one pass of a loop.
type pass struct {
	// item says what it is for, and values has what it gives the variables.
	item   string
	values spec.Values
	// key tells it from the loop's other passes, where its number would not. file is the one that it is for, if any.
	key, file string
	// err, if set, is why it cannot start.
	err error
}

// loop runs the container's tasks for each pass that next gives, until that is nil. total is 0 if it is unknown.
func (l *leader) loop(ctx context.Context, onFailure string, total int, next func() (*pass, error)) (first error) {
	for number := 1; number == 1 || !slices.Contains(l.run.options.OnePass, l.task); number++ {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		p, err := next()
		if err != nil {
			return err
		} else if p == nil {
			break
		}
		f := l.enter(cmp.Or(p.key, strconv.Itoa(number)), "", p.item)
		if skipped, err := f.skipIfDone(); err != nil {
			return err
		} else if skipped {
			continue
		}
		l.run.update(func() { l.record.startPass(number, total, p.item) })
		err = l.runPass(ctx, f, number, p, onFailure)
		f.end(err)
		failed, ok := errors.AsType[*failure](err)
		if ok {
			l.run.update(func() { l.record.failPass(FailedPass{number, p.item, failed.task, failed.message}) })
		}
		if err != nil && (!ok || onFailure == stopLoop) {
			return err
		} else if first == nil && onFailure == goOn {
			first = err
		}
	}
	return first
}

func (l *leader) runPass(ctx context.Context, f frame, number int, p *pass, onFailure string) error {
	f.give(p.values)
	f.write(passBegan, func(entry *Entry) { entry.Files = stampsOf(spec.Physical(p.file)) })
	if f.items != "" {
		f.items += "; "
	}
	f.items += cmp.Or(p.item, "pass "+strconv.Itoa(number))
	f.looped = spec.Values{}
	maps.Copy(f.looped, l.looped)
	maps.Copy(f.looped, p.values)
	f.pass, f.forgiving = describePass(l.pass, l.task.Name, number, p.item), f.forgiving || onFailure == ignoreFailure
	tasks := func(inner frame) error { return inner.runFlow(ctx, &l.task.ControlFlow) }
	err := p.err
	switch {
	case err != nil:
	case f.transaction != nil && onFailure != stopLoop:
		// The transaction goes on, so it must not keep half of a pass.
		err = f.transact(ctx, tasks)
	default:
		err = tasks(f)
	}
	return f.handle(ctx, &l.task.Container, f.conclude(ctx, err))
}
