package grid

import (
	"bytes"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/flow"
	"sluice/engine/key"
)

// view is the rows of some data that pass a filter, in some order.
type view struct {
	data   Data
	filter string
	// direction is 1 or -1 while the rows are sorted by the column sortedBy.
	sortedBy, direction int

	// rows has the position in the data of each row that is shown.
	rows []int
	// isCondition is set if the filter was read as an expression.
	isCondition bool
	profiles    map[int]*profile
}

func (v *view) arrange() {
	v.rows, v.profiles = v.passing(), map[int]*profile{}
	if v.direction == 0 {
		return
	}
	keys := make([][]byte, v.data.Rows.Len())
	for _, row := range v.rows {
		keys[row] = key.AppendOrdered(nil, v.data.Rows.Vectors[v.sortedBy], row)
	}
	slices.SortStableFunc(v.rows, func(a, b int) int { return v.direction * bytes.Compare(keys[a], keys[b]) })
}

// sortBy goes from rising order to falling, and from there back to the data's own.
func (v *view) sortBy(column int) {
	if column != v.sortedBy {
		v.direction = 0
	}
	v.sortedBy, v.direction = column, map[int]int{0: 1, 1: -1, -1: 0}[v.direction]
}

// passing returns the rows for which the filter holds if it is a condition on columns, and else those that contain it.
func (v *view) passing() (rows []int) {
	passes := v.containing(strings.ToLower(v.filter))
	program, err := expr.Scope{Columns: v.data.Columns}.Condition(v.filter)
	if v.isCondition = err == nil && len(program.Columns()) > 0; v.isCondition && v.data.Rows.Len() > 0 {
		holds := program.NewEvaluator().Evaluate(v.data.Rows, "", new(column.Faults))
		passes = func(row int) bool { return !holds.IsNull(row) && holds.Words[row] != 0 }
	}
	for row := range v.data.Rows.Len() {
		if v.filter == "" || passes(row) {
			rows = append(rows, row)
		}
	}
	return rows
}

func (v *view) containing(lower string) func(row int) bool {
	return func(row int) bool {
		return slices.ContainsFunc(v.data.Rows.Vectors, func(values *column.Vector) bool {
			return !values.IsNull(row) && strings.Contains(strings.ToLower(values.String(row)), lower)
		})
	}
}

// coverage says which rows are shown.
func (v *view) coverage() string {
	text := flow.RowCount(int64(v.data.Rows.Len()))
	if v.filter != "" {
		how := "containing “" + Visible(v.filter) + "”"
		if v.isCondition {
			how = "where " + v.filter
		}
		text = flow.RowCount(int64(len(v.rows))) + " " + how + ", of " + humanize.Comma(int64(v.data.Rows.Len()))
	}
	return strings.TrimSuffix(text+", "+v.data.Covers, ", ")
}
