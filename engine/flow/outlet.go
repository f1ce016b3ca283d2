package flow

import (
	"fmt"
	"slices"

	"sluice/engine/column"
)

// Outlet takes what a worker makes of one batch: rows for its outputs, and faults.
type Outlet struct {
	// Faults belong to rows of the input batch. Settle deals with them.
	Faults column.Faults

	env   *Env
	input int
	sent  []*column.Batch
	// forward takes what was sent onward, as a piece of the batch.
	forward func() error
	// trip is the batch's. If goesOn is set, a row that fails the data flow is noted there and left out.
	trip   trip
	goesOn bool

	dropped, rejected []int32
	picked            column.Filter
	details           *column.Batch
	errorRows         column.Batch
}

// The columns that an error output adds.
var errorDetails = []string{"ErrorCode", "ErrorMessage", "ErrorComponent", "ErrorColumn", errorOrigin}

const errorOrigin = "ErrorOrigin"

// ErrorColumns returns the columns of an error output whose rows have these, or nil if they are unknown.
func ErrorColumns(rejected column.Schema) column.Schema {
	if rejected == nil {
		return nil
	}
	columns := slices.Clone(rejected)
	for _, name := range errorDetails {
		columns = append(columns, column.Column{Name: column.UnusedName(name, columns.Names())})
	}
	return columns
}

func (o *Outlet) reset(t trip) {
	o.trip = t
	o.Faults.Reset()
	clear(o.sent)
}

// Input is the position of the input that the worker's batches come by, which never changes.
func (o *Outlet) Input() int { return o.input }

// Send gives the output in that position its rows of this batch.
func (o *Outlet) Send(output int, batch *column.Batch) { o.sent[output] = batch }

// Flush takes what has been sent all the way now, so that a worker can make any number of rows of one batch in little memory.
func (o *Outlet) Flush() error {
	defer clear(o.sent)
	return o.forward()
}

// Settle deals with the faults as the component's onError setting says, and
// returns the rows that must not go on, in rising order. Under ignore, a row
// whose faults are all in its values goes on. rows is the batch that the
// faults belong to, as the error output is to show it.
func (o *Outlet) Settle(rows *column.Batch) ([]int32, error) {
	return o.SettleBy(rows, func(_ column.Code, onError string) string { return onError })
}

// SettleBy is Settle for a component that treats some codes differently.
func (o *Outlet) SettleBy(rows *column.Batch, action func(code column.Code, onError string) string) ([]int32, error) {
	o.dropped, o.rejected = o.dropped[:0], o.rejected[:0]
	o.env.Count(countRounded, o.Faults.Rounded)
	o.env.Count(countRoundedNumbers, o.Faults.RoundedNumbers)
	if len(o.Faults.List) == 0 {
		return nil, nil
	}
	if o.details == nil {
		o.details = column.NewBatch(make(column.Schema, len(errorDetails)))
	}
	o.details.Reset()
	o.Faults.Sort()
	var ignored, skipped int64
	for _, fault := range o.Faults.List {
		row, origin := int32(fault.Row), rows.Origins[fault.Row]
		if n := len(o.dropped); n > 0 && o.dropped[n-1] == row {
			continue
		}
		switch action := action(fault.Code, o.env.node.onError); {
		case action != Ignore && o.env.SparesRows():
			o.env.noteIgnored(fault, origin)
			o.dropped, skipped = append(o.dropped, row), skipped+1
		case action == Redirect:
			o.dropped, o.rejected = append(o.dropped, row), append(o.rejected, row)
			o.describe(fault, origin)
		case action == Ignore:
			o.env.noteIgnored(fault, origin)
			if fault.Column == "" || o.env.node.Kind.Role == Destinations {
				o.dropped, skipped = append(o.dropped, row), skipped+1
			} else {
				ignored++
			}
		default:
			if !o.Doomed() {
				err := WithEvidence(o.env.RowError(fault, origin), "", o.env.describeRow(rows, fault.Row))
				if !o.goesOn {
					return nil, err
				}
				o.trip.goOn(o.env, err)
			}
			o.dropped, skipped = append(o.dropped, row), skipped+1
		}
	}
	o.env.Count(countIgnored, ignored)
	o.env.Count(countRejected, skipped)
	if len(o.rejected) > 0 {
		picked := o.picked.Pick(rows, o.rejected)
		o.errorRows.Origins = picked.Origins
		o.errorRows.Vectors = append(append(o.errorRows.Vectors[:0], picked.Vectors...), o.details.Vectors...)
		o.Send(len(o.sent)-1, &o.errorRows)
	}
	return o.dropped, nil
}

func (o *Outlet) describe(fault column.Fault, origin column.Origin) {
	for i, text := range []string{string(fault.Code), fault.Message, o.env.node.Name, fault.Column, o.env.Place(origin)} {
		if text == "" {
			o.details.Vectors[i].AppendNull()
		} else {
			o.details.Vectors[i].AppendString(text)
		}
	}
}

// RowError returns the error for a row that fails the data flow.
func (e *Env) RowError(fault column.Fault, origin column.Origin) error {
	if fault.Column == "" {
		return fmt.Errorf("%s: %s", e.Place(origin), fault.Message)
	}
	return fmt.Errorf("%s, column %s: %s", e.Place(origin), fault.Column, fault.Message)
}
