package postgres

import (
	"context"
	"fmt"
	"net"
	"slices"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// loader writes a table with COPY if it only inserts and the table allows, and otherwise through arrays.
type loader struct {
	conn   *conn
	target *sqldb.Target
	table  *table
	fields []field
	order  sqldb.Order
}

func (c *conn) Loader(ctx context.Context, target sqldb.Target) (sqldb.Loader, error) {
	t, err := c.describeTable(ctx, target.Table)
	if err != nil {
		return nil, err
	}
	l := &loader{conn: c, target: &target, table: t}
	if l.fields, err = t.pick(target.Columns); err != nil {
		return nil, err
	}
	layout, err := c.layoutOf(ctx, t)
	l.order = layout.OrderFor(&target)
	layout.RemarkOnKeys(&target)
	return l, err
}

// lock takes the table's lock, if that is asked for. It is asked again for each write, as a commit lets it go.
func (l *loader) lock(ctx context.Context) error {
	if !l.target.TableLock {
		return nil
	}
	return l.conn.exec(ctx, "LOCK TABLE "+l.table.sql+" IN EXCLUSIVE MODE")
}

// advanceSequence takes a column and its table, and a sequence as $1. One that has given nothing since it was
// restarted shows where it stands only by giving a value, which is handed back if the column's are all lower.
const advanceSequence = `
	SELECT setval(seqrelid, greatest(highest, reached), highest >= reached) FROM (
		SELECT seqrelid, highest, coalesce(pg_sequence_last_value(seqrelid), nextval(seqrelid)) AS reached
		FROM pg_sequence, (SELECT max(%s) AS highest FROM %s) AS stored
		WHERE seqrelid = $1 AND highest BETWEEN coalesce(pg_sequence_last_value(seqrelid), seqmin) AND seqmax) AS s`

// Finish moves each sequence past the values that its column was given, as it would otherwise hand them out again.
func (l *loader) Finish(ctx context.Context) error {
	if !l.target.Inserts {
		return nil
	}
	owned, err := l.conn.all(ctx, `
		SELECT attname, seqrelid FROM pg_attribute JOIN pg_sequence ON seqrelid = pg_get_serial_sequence($1, attname)::regclass
		WHERE attrelid = $2 AND attnum > 0 AND NOT attisdropped AND seqincrement > 0
		  AND has_sequence_privilege(seqrelid, 'UPDATE') AND has_sequence_privilege(seqrelid, 'USAGE, SELECT') AND has_column_privilege(attrelid, attnum, 'SELECT')`, l.table.sql, l.table.oid)
	for _, row := range owned {
		if position := slices.Index(l.target.Columns.Names(), row[0]); err == nil && position >= 0 && l.fields[position].Type.Kind == column.Int {
			_, err = l.conn.all(ctx, fmt.Sprintf(advanceSequence, quote(row[0]), l.table.sql), row[1])
		}
	}
	return err
}

func (l *loader) NewChunk() sqldb.Chunk {
	fitted := sqldb.NewFitted(storedOf(l.fields), l.target.Round)
	oids := make([]uint32, len(l.fields))
	copies := l.table.takesCopy && l.target.Keys == nil && l.order != sqldb.RowByRow
	for i, f := range l.fields {
		oids[i] = f.oid
		copies = copies && (f.wire == f.oid || f.isLabel || f.oid == oidJSON || f.oid == oidJSONB)
	}
	if !copies {
		return sqldb.Staged(newStage(l, fitted), l.target, l.order)
	}
	return &copyChunk{loader: l, fitted: fitted, oids: oids}
}

// copyChunk is a batch in COPY's binary format.
type copyChunk struct {
	*loader
	fitted *sqldb.Fitted
	oids   []uint32
	data   []byte
	// starts has where each row starts in data, and then its end.
	starts []int
}

func (k *copyChunk) Encode(vectors []*column.Vector, faults *column.Faults) {
	k.fitted.Encode(vectors, faults)
	data := k.data[:0]
	k.starts = append(k.starts[:0], 0)
	for row := range vectors[0].Len() {
		data = wire.AppendUint16(data, uint16(len(k.oids)))
		for i, v := range k.fitted.Vectors {
			data = appendValue(data, k.oids[i], v, row)
		}
		k.starts = append(k.starts, len(data))
	}
	k.data = data
}

// The format's signature, with no flags and no extension, and its end.
const (
	copyHeader  = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00" + "\x00\x00\x00\x00"
	copyTrailer = "\xff\xff"
)

func (k *copyChunk) Write(ctx context.Context, rows []int32) (sqldb.Tally, error) {
	if err := k.lock(ctx); err != nil {
		return sqldb.Tally{}, err
	}
	pieces := net.Buffers{[]byte(copyHeader)}
	for first, last := range sqldb.Runs(rows) {
		pieces = append(pieces, k.data[k.starts[first]:k.starts[last+1]])
	}
	pieces = append(pieces, []byte(copyTrailer))
	tag, err := k.conn.raw.CopyFrom(ctx, &pieces, fmt.Sprintf("COPY %s (%s) FROM STDIN (FORMAT binary)", k.table.sql, sqldb.QuoteAll(quote, k.target.Columns)))
	return sqldb.Tally{Inserted: tag.RowsAffected()}, k.conn.explain(ctx, err)
}
