package excel_test

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

type line = []any

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fill puts rows into a sheet, which it adds if need be, from a cell down.
func fill(t *testing.T, book *excelize.File, sheet, corner string, rows ...line) {
	t.Helper()
	_, err := book.NewSheet(sheet)
	must(t, err)
	left, top, err := excelize.CellNameToCoordinates(corner)
	must(t, err)
	for i, row := range rows {
		start, _ := excelize.CoordinatesToCellName(left, top+i)
		must(t, book.SetSheetRow(sheet, start, &row))
	}
}

// folderWith returns a folder whose in.xlsx is the workbook.
func folderWith(t *testing.T, book *excelize.File) enginetest.Folder {
	f := enginetest.New(t)
	must(t, book.SaveAs(f.Path("in.xlsx")))
	return f
}

// The styles of rawParts, by position, are General, date, date and time, time,
// elapsed time, a padded code, a long date, and an amount with a unit.
const rawStyles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/><numFmt numFmtId="165" formatCode="[$-409]mmmm\ d&quot;, &quot;yyyy;@"/>
<numFmt numFmtId="166" formatCode="[Red]0.00\ &quot;days&quot;\h"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="21"/><xf numFmtId="46"/><xf numFmtId="164"/><xf numFmtId="165"/><xf numFmtId="166"/></cellXfs></styleSheet>`

const sheetPart = "xl/worksheets/sheet1.xml"

// rawParts returns a workbook whose column V holds the cells, spelt as XML.
func rawParts(cells ...string) map[string]string {
	const kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
	return map[string]string{
		"_rels/.rels":     `<Relationships><Relationship Id="r" Type="` + kind + `officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook xmlns:r="r"><workbookPr/><sheets><sheet name="Data" r:id="a"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Type="` + kind + `worksheet" Target="/` + sheetPart + `"/>
			<Relationship Id="b" Type="` + kind + `styles" Target="styles.xml"/><Relationship Id="c" Type="` + kind + `sharedStrings" Target="strings.xml"/></Relationships>`,
		"xl/styles.xml":  rawStyles,
		"xl/strings.xml": `<sst><si><t>V</t></si><si><r><rPr><b/></rPr><t>東</t></r> <r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si><si><t/></si></sst>`,
		sheetPart: `<?xml version="1.0"?><x:worksheet xmlns:x="x"><x:sheetData><row r="1"><c r="A1" t="s"><v>0</v></c></row><row>` +
			strings.Join(cells, "</row>\n<row>") + `</row></x:sheetData></x:worksheet>`,
	}
}

// zipped stores the parts uncompressed.
func zipped(t *testing.T, parts map[string]string) string {
	var content bytes.Buffer
	w := zip.NewWriter(&content)
	for name, text := range parts {
		part, err := w.CreateHeader(&zip.FileHeader{Name: name})
		must(t, err)
		_, err = part.Write([]byte(text))
		must(t, err)
	}
	must(t, w.Close())
	return content.String()
}

func rawFolder(t *testing.T, parts map[string]string) enginetest.Folder {
	f := enginetest.New(t)
	f.Write("in.xlsx", zipped(t, parts))
	return f
}

// toCSV is a flow from in.xlsx to out.csv. settings are the source's others, each after a comma.
func toCSV(settings string) string {
	return `In excel-source {"connection": "in.xlsx"` + settings + `}
Out flat-file-destination {"connection": "out.csv"}
In -> Out
`
}

// wantCSV runs a flow with every tuning, checks out.csv, and returns the last report.
func wantCSV(t *testing.T, f enginetest.Folder, sketch, want string) (report *control.Report) {
	t.Helper()
	for _, options := range enginetest.Tunings {
		report = f.Succeed(f.Flow(sketch), options)
		if got := f.Read("out.csv"); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	}
	return report
}

func wantError(t *testing.T, f enginetest.Folder, sketch, want string) {
	t.Helper()
	report := f.Run(f.Flow(sketch), engine.Options{})
	if got := enginetest.Problems(report.Problems, spec.Error); report.Status == flow.Done || !strings.Contains(got, want) {
		t.Errorf("the run %s with %q, want the error %q", report.Status, got, want)
	}
}

// types returns the types of the columns of in.xlsx.
func types(t *testing.T, f enginetest.Folder) string {
	t.Helper()
	context, _ := f.Flow(toCSV("")).Context(nil)
	connection, err := context.Connect("in.xlsx", spec.Workbook)
	must(t, err)
	dataset, err := connection.Dataset(flow.Request{})
	must(t, err)
	shape, err := dataset.Describe(t.Context())
	must(t, err)
	var names []string
	for _, c := range shape.Columns {
		names = append(names, c.Type.String())
	}
	return strings.Join(names, " ")
}
