package sqlserver

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	mssql "github.com/microsoft/go-mssqldb"

	"sluice/engine/connect/sqldb"
	"sluice/engine/enginetest/loopback"
)

// countingContext counts those who wait for its end, which never comes.
type countingContext struct {
	context.Context
	done    chan struct{}
	waiting atomic.Int64
}

func (c *countingContext) Done() <-chan struct{} { return c.done }

func (c *countingContext) AfterFunc(func()) (stop func() bool) {
	c.waiting.Add(1)
	return sync.OnceValue(func() bool { c.waiting.Add(-1); return true })
}

// A transaction outlasts the contexts of its tasks. If their end cut the link, any later pause would lose it.
func TestAnAnsweredRequestIsNoLongerWatched(t *testing.T) {
	address := loopback.ListenTDS(t, func(client loopback.TDS, _ []byte) {
		client.Admit()
		for request := client.Receive(); request != nil; request = client.Receive() {
			answer := answerTo(request)
			if strings.HasPrefix(answer, oneBigintCalledN) {
				const moreFollows = "\xfd\x01"
				answer = oneBigintCalledN + moreFollows + loopback.TDSDone[2:] + answer
			}
			client.Reply(answer)
		}
	})
	c, err := dialect{endpoint: endpointAt(t, "sqlserver://ann@"+address)}.connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer c.raw.cut()
	for name, request := range map[string]func(context.Context) error{
		"a statement": func(ctx context.Context) error { return c.exec(ctx, "SAVE TRANSACTION a") },
		"a batch": func(ctx context.Context) error {
			_, err := c.all(ctx, "select * from t")
			return err
		},
		"a query": func(ctx context.Context) error {
			result, err := c.query(ctx, dialect{}.Split("select * from t")[0], nil)
			if err != nil {
				return err
			}
			if _, err := result.all(); err != nil {
				return err
			}
			return result.Close()
		},
		"a script": func(ctx context.Context) error {
			_, err := c.run(ctx, dialect{}.Split("DELETE FROM t")[0], nil, func(sqldb.Rows) error { return nil })
			return err
		},
		"a bulk copy": func(ctx context.Context) error {
			_, err := c.bulkCopy(ctx, "[t]", []string{"n"}, mssql.BulkOptions{}, []int32{0}, func([]any, int) {})
			return err
		},
	} {
		ctx := &countingContext{Context: context.Background(), done: make(chan struct{})}
		if err := request(ctx); err != nil || ctx.waiting.Load() != 0 {
			t.Errorf("%s left %d waiting for its context, with the error %v", name, ctx.waiting.Load(), err)
		}
	}
}
