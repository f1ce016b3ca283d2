package excel

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// SourceSettings configures an Excel source.
type SourceSettings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"workbook" missing:"choose the Excel connection to read"`
	flow.Selection
	Columns []flow.SourceColumn `json:"columns,omitempty" label:"Columns" help:"Those to read, in this order. Left out, all are read."`
	flow.ErrorHandling
}

// SourceKind is the Excel source.
var SourceKind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "excel-source", Title: "Excel Source", Icon: "excel",
		Help:    "Reads a sheet, table or range of a workbook, finding its columns by their names in the header.",
		Aliases: []string{"xlsx", "workbook", "spreadsheet", "sheet"},
	},
	Role:    flow.Sources,
	Outputs: []flow.Port{flow.OutputPort, flow.ErrorPort},
}, func(p *flow.Planner, s *SourceSettings) flow.Plan {
	plan := flow.PlanSource(p, s.Selection, s.Columns)
	plan.Part = s.Table
	return plan
})

const countEmptyRows = "empty rows skipped"

// source reads some columns of an open table.
type source struct {
	*table
	dataset *dataset
	env     *flow.Env
	columns column.Schema
	// positions has each column's number in the sheet.
	positions []int
	// formats has how each column's text cells are spelt, and unsettled lists the columns where that is still open.
	formats   []column.Format
	unsettled []int
	// wantsAll is set if no columns were chosen, so that a cell outside them would be lost.
	wantsAll bool
	origins  int
	// failure waits until the rows before it have been passed on.
	failure error
}

// Read implements flow.Dataset.
func (d *dataset) Read(_ context.Context, env *flow.Env, columns column.Schema) (flow.Source, error) {
	t, err := d.open(env.Scope())
	if err != nil {
		return nil, err
	}
	s := &source{table: t, env: env, columns: columns, dataset: d, wantsAll: len(d.request.Expected) == 0}
	if s.positions, err = columns.Locate(t.names, d.Label()); err != nil {
		t.Close()
		return nil, err
	}
	for i := range s.positions {
		s.positions[i] += t.left
		given := column.Evidence{Format: d.textFormat()}
		if s.formats = append(s.formats, given.Format); !given.Settled(columns[i].Type.Kind) {
			s.unsettled = append(s.unsettled, i)
		}
	}
	s.origins = env.NewOrigins(d.Summary() + " " + t.area.sheet.name + " row")
	if sheets := len(t.archive.sheets); d.request.Table == "" && sheets > 1 {
		env.Logf("reads %s, the first visible of the %d sheets of %s", t.area.sheet.name, sheets, d.Summary())
	}
	if t.titleRows > 0 {
		env.Logf("takes %s at the top of %s for a title", english.Plural(t.above-1, "row", ""), d.Label())
	}
	return s, nil
}

func (s *source) NewReader() flow.Reader {
	r := &reader{source: s, texts: make([]column.Vector, len(s.columns)), converters: make([]column.Converter, len(s.columns))}
	for i, c := range s.columns {
		r.converters[i] = column.Converter{To: c, Settable: true}
	}
	r.batch.Vectors = make([]*column.Vector, len(s.columns))
	return r
}

type reader struct {
	*source
	rows       []row
	texts      []column.Vector
	converters []column.Converter
	batch      column.Batch
}

func (r *reader) Fetch(ctx context.Context) (bool, error) {
	r.rows = r.rows[:0]
	for size := 0; r.failure == nil && len(r.rows) < r.env.BatchRows() && size < mostBatchBytes; {
		// Growing in place reuses the memory of the last batch's rows.
		grown := slices.Grow(r.rows, 1)[:len(r.rows)+1]
		last := &grown[len(r.rows)]
		var more bool
		if more, r.failure = r.next(last); !more {
			break
		}
		r.env.Count(countEmptyRows, int64(last.number-r.above-1))
		r.rows, r.above, size = grown, last.number, size+last.size(len(r.columns))
		if r.needsFormats(last) {
			r.failure = r.settleFormats(ctx)
		}
	}
	// Decoding runs beside the next fetch, which may settle the formats.
	for i := range r.converters {
		r.converters[i].Format = r.formats[i]
	}
	if len(r.rows) > 0 {
		return true, nil
	}
	return false, r.failure
}

func (r *reader) Decode(faults *column.Faults) (*column.Batch, error) {
	r.batch.Origins = r.batch.Origins[:0]
	for i := range r.rows {
		r.batch.Origins = append(r.batch.Origins, column.NewOrigin(r.origins, int64(r.rows[i].number)))
		if r.wantsAll {
			r.checkWidth(i, faults)
		}
	}
	for i, position := range r.positions {
		first := len(faults.List)
		r.gather(i, faults)
		r.batch.Vectors[i] = r.converters[i].Convert(&r.texts[i], faults)
		for j := first; j < len(faults.List); j++ {
			fault := &faults.List[j]
			fault.Message = fmt.Sprintf("cell %s: %s", address(position, r.rows[fault.Row].number), fault.Message)
		}
	}
	return &r.batch, nil
}

func (r *reader) checkWidth(i int, faults *column.Faults) {
	for _, c := range r.rows[i].cells {
		if (c.column < r.left || c.column >= r.left+len(r.names)) && len(bytes.TrimSpace(r.rows[i].text(c))) > 0 {
			faults.Add(i, "", column.BadRecord, fmt.Sprintf("cell %s lies outside the table; give its column a header, or choose the columns or range to read", address(c.column, r.rows[i].number)))
			return
		}
	}
}

// gather fills texts[i] with the column's cells, spelt for its converter.
func (r *reader) gather(i int, faults *column.Faults) {
	texts, to := &r.texts[i], r.columns[i]
	texts.Reset(column.Of(column.Text))
	numeric := to.Type.Kind.Numeric()
	for n := range r.rows {
		c := r.rows[n].cellAt(r.positions[i])
		text := r.rows[n].text(c)
		complaint := c.kind.complaint(text)
		// The converter would take the point for one that a person typed, which may group thousands.
		if c.kind == numberCell && to.Type.Kind == column.Int && bytes.IndexByte(text, '.') >= 0 {
			complaint = fmt.Sprintf("%s does not fit the type int", text)
		}
		switch {
		case complaint != "":
			faults.Add(n, to.Name, column.BadValue, complaint)
			texts.AppendNull()
		case c.kind == blankCell:
			texts.AppendNull()
		case numeric && c.kind == boolCell && string(text) == "true":
			texts.AppendString("1")
		case numeric && c.kind == boolCell:
			texts.AppendString("0")
		case numeric && c.kind == numberCell && r.converters[i].Format.Mark == ',':
			texts.AppendBytes(bytes.Replace(text, []byte("."), []byte(","), 1))
		case numeric && c.kind == numberCell && r.converters[i].Format.Disputed:
			texts.AppendBytes(beyondDispute(text))
		default:
			texts.AppendBytes(text)
		}
	}
}

func (r *reader) Raw() *column.Batch {
	raw := column.NewBatch(r.columns.AsText())
	raw.Origins = r.batch.Origins
	for i, position := range r.positions {
		for n := range r.rows {
			if c := r.rows[n].cellAt(position); c.kind == blankCell || c.kind == unsavedFormulaCell {
				raw.Vectors[i].AppendNull()
			} else {
				raw.Vectors[i].AppendBytes(r.rows[n].text(c))
			}
		}
	}
	return raw
}
