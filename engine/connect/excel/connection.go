// Package excel reads and writes Excel workbooks. It reads a sheet's XML as a
// stream, by itself, because excelize's row iterator gives no cell types and
// takes damaged XML for the end of the data. It writes through excelize.
package excel

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Settings configures an Excel connection.
type Settings struct {
	Path        spec.FilePath `json:"path,omitempty" label:"File" missing:"choose the workbook"`
	Header      spec.Bool     `json:"header,omitempty" label:"The first row holds the column names" default:"true"`
	DecimalMark string        `json:"decimalMark,omitempty" label:"Decimal mark" default:"auto" choices:"auto=Detect|.=Point: 1,234.5|,=Comma: 1.234,5" advanced:"true" help:"Only for numbers that were typed as text."`
	DateOrder   string        `json:"dateOrder,omitempty" label:"Date order" default:"auto" choices:"auto=Detect|dmy=Day first: 25/05/2026|mdy=Month first: 05/25/2026" advanced:"true" help:"Only for dates that were typed as text."`
}

// ConnectionKind is the Excel connection.
var ConnectionKind = flow.DefineConnection(flow.ConnectionKind{
	Kind:       spec.Kind{Name: "excel", Title: "Excel", Icon: "excel", Help: "An Excel workbook (.xlsx or .xlsm)."},
	Offers:     []spec.Offer{spec.Rows, spec.Workbook},
	Extensions: []string{".xlsx", ".xlsm"},
}, func(s *Settings) (flow.Connection, error) { return &Workbook{s, string(s.Path)}, nil })

// Workbook is the connection to one workbook.
type Workbook struct {
	settings *Settings
	path     string
}

// Summary implements flow.Connection.
func (w *Workbook) Summary() string { return filepath.Base(w.path) }

// Place identifies the file, without I/O.
func (w *Workbook) Place() string { return filepath.Clean(w.path) }

// Test implements flow.Connection.
func (w *Workbook) Test(ctx context.Context) (string, error) {
	sheets, err := w.Sheets(ctx)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s has %s: %s.", w.Summary(), english.Plural(len(sheets), "sheet", ""), strings.Join(sheets, ", ")), nil
}

// Sheets lists the workbook's sheets.
func (w *Workbook) Sheets(context.Context) ([]string, error) { return w.list((*archive).sheetNames) }

// Tables lists what can be read by name: sheets, then Excel tables, then named ranges.
func (w *Workbook) Tables(context.Context) ([]string, error) { return w.list((*archive).areaNames) }

func (w *Workbook) list(names func(*archive) []string) ([]string, error) {
	a, err := openArchive(nil, w.path)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	return names(a), nil
}

// Dataset implements flow.Connection.
func (w *Workbook) Dataset(request flow.Request) (flow.Dataset, error) {
	if request.Query != "" {
		return nil, errors.New("a workbook takes no query; name a sheet, table or range instead")
	}
	return &dataset{w, request}, nil
}

// textFormat is how numbers and dates are spelt in text cells.
func (w *Workbook) textFormat() column.Format {
	return column.NamedFormat(w.settings.DecimalMark, w.settings.DateOrder)
}

// dataset is the rows of one sheet, table or range.
type dataset struct {
	*Workbook
	request flow.Request
}

// Label implements flow.Dataset.
func (d *dataset) Label() string { return strings.TrimSpace(d.Summary() + " " + d.request.Table) }

// Key implements spec.Subject.
func (d *dataset) Key() string {
	return fmt.Sprintf("workbook %s %q %q %t %v", project.Compact(d.settings), d.request.Table, d.request.Expected, d.request.Complete, d.request.Declared)
}

// RawColumns implements flow.Dataset.
func (d *dataset) RawColumns(columns column.Schema) column.Schema { return columns.AsText() }
