package control

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"sluice/engine/spec"
)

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
