package sqlserver

import (
	"strings"
	"testing"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/enginetest/loopback"
)

const oneBigintCalledN = "\x81\x01\x00" + "\x00\x00\x00\x00\x01\x00" + "\x26\x08" + "\x01n\x00"

func textOf(request []byte) string { return strings.ReplaceAll(string(request), "\x00", "") }

// answerTo answers as a server whose every table is empty, and has one bigint called n.
func answerTo(request []byte) string {
	switch {
	case len(request) == 0:
		// The driver may cancel the query for the table's columns before it has read the end.
		return "\xfd\x20" + loopback.TDSDone[2:]
	case strings.Contains(textOf(request), "select * from"):
		return oneBigintCalledN + loopback.TDSDone
	}
	return loopback.TDSDone
}

// Without these options a bulk copy skips constraints and triggers, and puts defaults in the place of NULLs.
func TestDirectCopyAsksForConstraintsTriggersAndNulls(t *testing.T) {
	statements := make(chan string, 1)
	address := loopback.ListenTDS(t, func(client loopback.TDS, _ []byte) {
		client.Admit()
		for request := client.Receive(); request != nil; request = client.Receive() {
			if _, statement, found := strings.Cut(textOf(request), "INSERT BULK"); found {
				statements <- statement
			}
			client.Reply(answerTo(request))
		}
	})
	c, err := dialect{endpoint: endpointAt(t, "sqlserver://ann@"+address)}.connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer c.raw.cut()
	for lock, suffix := range map[bool]string{false: ")", true: ",TABLOCK)"} {
		l := &loader{conn: c, target: new(sqldb.Target), table: "[t]", fields: []field{{name: "n", sqlType: catalogType("bigint", 8, 19, 0)}}}
		l.target.TableLock = lock
		values := &column.Vector{Type: column.Of(column.Int)}
		values.AppendNull()
		chunk := l.NewChunk()
		chunk.Encode([]*column.Vector{values}, new(column.Faults))
		if _, err := chunk.Write(t.Context(), []int32{0}); err != nil {
			t.Fatal(err)
		}
		equal(t, "the statement", <-statements, " [t] ([n] bigint) WITH (CHECK_CONSTRAINTS,FIRE_TRIGGERS,KEEP_NULLS"+suffix)
	}
}
