package sqlserver

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	mssql "github.com/microsoft/go-mssqldb"
)

// link is the driver's connection, with a way to close its socket. The driver heeds no context while
// it copies, and waits long for a server that does not heed its request to stop. A server rolls back when the socket closes.
type link struct {
	*mssql.Conn
	abandon func()
	isCut   atomic.Bool
}

func (l *link) cut() {
	l.isCut.Store(true)
	l.abandon()
}

// IsValid reports whether the connection can take another request.
func (l *link) IsValid() bool { return !l.isCut.Load() && l.Conn.IsValid() }

// watch cuts the link a moment after a request's context ends, unless answered has been called by then.
// An idle link must not be watched, as its transaction may outlast the contexts of many requests.
func (l *link) watch(ctx context.Context) (answered func()) {
	const grace = time.Second
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		select {
		case <-time.After(grace):
			l.cut()
		case <-done:
		}
	})
	return sync.OnceFunc(func() {
		stop()
		close(done)
	})
}

// watchedResults ends the watch on a request once its results are closed.
type watchedResults struct {
	results
	answered func()
}

func (r watchedResults) Close() error {
	defer r.answered()
	return r.results.Close()
}
