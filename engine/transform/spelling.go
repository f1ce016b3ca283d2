package transform

import (
	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/flow"
)

// Spelling is embedded in the settings of the kinds that read numbers and dates from text.
type Spelling struct {
	DecimalMark string `json:"decimalMark,omitempty" label:"Decimal mark" default:"auto" choices:"auto=As its file has shown, or else a point|.=Point: 1,234.5|,=Comma: 1.234,5" advanced:"true" help:"For text that becomes a number."`
	DateOrder   string `json:"dateOrder,omitempty" label:"Date order" default:"auto" choices:"auto=As its file has shown, or else year first|dmy=Day first: 25/05/2026|mdy=Month first: 05/25/2026" advanced:"true" help:"For text that becomes a date."`
}

// Format returns what resolved settings say.
func (s Spelling) Format() column.Format { return column.NamedFormat(s.DecimalMark, s.DateOrder) }

// scope returns what the component's expressions may refer to.
func (s Spelling) scope(p *flow.Planner) expr.Scope {
	return expr.Scope{Columns: p.Input, Values: p.Values().Frozen(), Format: s.Format()}
}
