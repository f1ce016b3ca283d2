package workspace

import (
	"testing"

	"sluice/engine/enginetest"
)

// queued is a workspace whose background work waits until the test lets it go.
type queued struct {
	*Workspace
	queue []func() func()
}

func (q *queued) settle() {
	for len(q.queue) > 0 {
		work := q.queue[0]
		q.queue = q.queue[1:]
		work()()
	}
}

// openSketch returns a workspace with a checked project that has no file.
func openSketch(t *testing.T, f enginetest.Folder, sketch string) *queued {
	q := &queued{}
	q.Workspace = New(func(work func() func()) { q.queue = append(q.queue, work) }, f.Root, t.TempDir())
	q.adopt(f.Flow(sketch).Project, "", f.Root)
	q.Check()
	q.settle()
	return q
}
