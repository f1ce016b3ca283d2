package editor

import (
	"context"
	"time"

	"sluice/engine/flow"
)

// job is background work of which only the latest matters, such as loading a preview.
type job struct {
	// ctx ends when the latest work does.
	ctx    context.Context
	cancel context.CancelFunc
}

func (j *job) stop() {
	if j.cancel != nil {
		j.cancel()
	}
}

// start cancels the job's earlier work and calls work in the background. It
// then calls done, unless the work was cancelled or the dialog has closed.
func start[T any](s *session, j *job, work func(context.Context) (T, error), done func(T, error)) {
	j.stop()
	ctx, cancel := context.WithCancel(s.ctx)
	j.ctx, j.cancel = ctx, cancel
	s.draft.Workspace().Background(func() func() {
		var result T
		err := flow.Guard(func() (err error) { result, err = work(ctx); return err })
		return func() {
			defer cancel()
			if ctx.Err() == nil {
				done(result, err)
			}
		}
	})
}

func pause(ctx context.Context, delay time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(delay):
		return nil
	}
}
