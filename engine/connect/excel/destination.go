package excel

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/xuri/excelize/v2"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// DestinationSettings configures an Excel destination.
type DestinationSettings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"workbook" missing:"choose the Excel connection to write"`
	Table      string              `json:"table,omitempty" label:"Sheet" default:"Sheet1" help:"The sheet is added if the workbook lacks it. Other sheets are kept."`
	Mode       string              `json:"mode,omitempty" label:"If the sheet exists" default:"replace" choices:"replace=Replace it|append=Append to it"`
	Columns    []flow.Mapping      `json:"columns,omitempty" label:"Columns" help:"Left out, every input column is written under its own name."`
	flow.Keeping
	flow.ErrorHandling
}

// DestinationKind is the Excel destination.
var DestinationKind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "excel-destination", Title: "Excel Destination", Icon: "excel",
		Help:    "Writes rows to one sheet of a workbook, and keeps its other sheets.",
		Aliases: []string{"xlsx", "workbook", "spreadsheet", "sheet", "export"},
	},
	Role:    flow.Destinations,
	Outputs: []flow.Port{flow.ErrorPort},
}, planDestination)

func planDestination(p *flow.Planner, s *DestinationSettings) flow.Plan {
	mapped := p.Mappings(s.Columns)
	if len(mapped) > excelize.MaxColumns {
		p.Errorf("columns", "a sheet holds %s columns, not %s", humanize.Comma(excelize.MaxColumns), humanize.Comma(int64(len(mapped))))
	}
	for _, m := range mapped {
		if err := checkText([]byte(m.Target)); err != nil {
			p.Errorf("columns", "the column name %s cannot be written: %v", column.Quote([]byte(m.Target)), err)
		}
	}
	if !isSheetName(s.Table) {
		p.Errorf("table", `Excel allows no sheet named %q: a name has at most %d characters, none of : \ / ? * [ ], no ' at either end, and is not History`, s.Table, excelize.MaxSheetNameLength)
	}
	w, ok := p.Connection().(*Workbook)
	if !ok {
		return flow.Plan{}
	}
	if !slices.Contains(ConnectionKind.Extensions, strings.ToLower(filepath.Ext(w.path))) {
		p.Errorf("connection", "Excel would not open a workbook named %s; end its name in .xlsx", w.Summary())
	}
	plan := flow.Plan{
		Summary:  w.Summary() + " " + s.Table,
		Use:      flow.Use{Place: w.Place(), Access: flow.Replace},
		Extends:  true,
		Part:     s.Table,
		Keeps:    s.KeepRows.On(),
		Replaces: w.Place() + " " + strings.ToLower(s.Table),
		OpenStep: func(ctx context.Context, env *flow.Env) (flow.Step, error) {
			return w.create(ctx, env, s, p.Input, mapped)
		},
	}
	if s.Mode == Append {
		plan.Summary, plan.Replaces, plan.Appends = plan.Summary+" · append", "", p.AppendingAsIs(s.Table, mapped)
	}
	return plan
}

func isSheetName(name string) bool {
	return utf16Length([]byte(name)) <= excelize.MaxSheetNameLength && checkText([]byte(name)) == nil &&
		!strings.ContainsAny(name, ":\\/?*[]\t\r\n") && strings.Trim(name, "'") == name && !strings.EqualFold(name, "History")
}
