package sqldb

import (
	"context"

	"sluice/engine/column"
)

// isolator applies a change to as many rows as the database will take, and finds those it refuses.
type isolator struct {
	conn Conn
	// change returns how many rows of the database it changed.
	change func(ctx context.Context, rows []int32) (int64, error)
	// firstOnly stops at the first refusal, which is enough when that fails the data flow.
	firstOnly bool
}

// apply tries all the rows at once, and on a refusal each half in turn, so that
// a few bad rows among many cost few statements. It adds a fault for each.
func (i isolator) apply(ctx context.Context, rows []int32, faults *column.Faults) (changed int64, err error) {
	if len(rows) == 0 {
		return 0, nil
	}
	refusal, err := i.conn.Attempt(ctx, func() (err error) {
		changed, err = i.change(ctx, rows)
		return err
	})
	switch {
	case refusal == nil:
		return changed, err
	case len(rows) == 1:
		faults.Add(int(rows[0]), "", column.Refused, "the database refused the row: "+refusal.Error())
		return 0, nil
	}
	known := len(faults.List)
	if changed, err = i.apply(ctx, rows[:len(rows)/2], faults); err != nil || i.firstOnly && len(faults.List) > known {
		return changed, err
	}
	more, err := i.apply(ctx, rows[len(rows)/2:], faults)
	return changed + more, err
}
