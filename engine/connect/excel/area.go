package excel

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"sluice/project"
)

// bounds is a block of cells. Rows and columns count from 1, and both ends are included.
type bounds struct{ left, top, right, bottom int }

var wholeSheet = bounds{1, 1, excelize.MaxColumns, excelize.TotalRows}

// area is the cells that the table setting names.
type area struct {
	name  string
	sheet sheet
	bounds
	// columns is set for an Excel table, which names its own. Its bounds hold only data.
	columns []string
}

type tableXML struct {
	Name       string `xml:"displayName,attr"`
	Ref        string `xml:"ref,attr"`
	HeaderRows int    `xml:"headerRowCount,attr"`
	TotalsRows int    `xml:"totalsRowCount,attr"`
	Columns    []struct {
		Name string `xml:"name,attr"`
	} `xml:"tableColumns>tableColumn"`
}

func (a *archive) addTables(s sheet) error {
	relations, err := a.relations(s.part)
	for _, r := range relations {
		if r.Type != "table" {
			continue
		}
		table := tableXML{HeaderRows: 1}
		if err := a.decode(r.Target, &table); err != nil {
			return err
		}
		b, ok := parseBounds(table.Ref)
		if !ok || len(table.Columns) != b.right-b.left+1 {
			return a.damaged(fmt.Errorf("the columns of the table %s do not fit its range", table.Name))
		}
		b.top, b.bottom = b.top+table.HeaderRows, b.bottom-table.TotalsRows
		found := area{name: table.Name, sheet: s, bounds: b}
		for _, c := range table.Columns {
			found.columns = append(found.columns, strings.TrimSpace(string(decodeEscapes([]byte(c.Name)))))
		}
		a.areas = append(a.areas, found)
	}
	return err
}

type definedName struct {
	Name   string `xml:"name,attr"`
	Hidden bool   `xml:"hidden,attr"`
	// Sheet is the position of the sheet that the name belongs to, if not to the workbook.
	Sheet    *int   `xml:"localSheetId,attr"`
	RefersTo string `xml:",chardata"`
}

// addNamedRanges leaves out Excel's own names, such as print areas, and those for formulas.
func (a *archive) addNamedRanges(book workbookXML) {
	for _, defined := range book.Names {
		found, ok := a.parseRange(strings.TrimPrefix(defined.RefersTo, "="))
		if !ok || defined.Hidden || strings.HasPrefix(defined.Name, "_xlnm.") {
			continue
		}
		found.name = defined.Name
		if owner := defined.Sheet; owner != nil && *owner >= 0 && *owner < len(book.Sheets) {
			found.name = book.Sheets[*owner].Name + "!" + defined.Name
		}
		a.areas = append(a.areas, found)
	}
}

func (a *archive) sheetNames() (names []string) {
	for _, s := range a.sheets {
		names = append(names, s.name)
	}
	return names
}

func (a *archive) areaNames() []string {
	names := a.sheetNames()
	for _, named := range a.areas {
		if _, shadowed := a.sheetNamed(named.name); !shadowed {
			names = append(names, named.name)
		}
	}
	return names
}

// sheetNamed ignores case, as Excel does. No name means the first visible sheet.
func (a *archive) sheetNamed(name string) (sheet, bool) {
	i := slices.IndexFunc(a.sheets, func(s sheet) bool { return strings.EqualFold(s.name, name) || name == "" && !s.hidden })
	if i < 0 {
		return sheet{}, false
	}
	return a.sheets[i], true
}

// find returns the sheet, Excel table, named range or range that the table setting names.
func (a *archive) find(name string) (area, error) {
	if s, ok := a.sheetNamed(name); ok {
		return area{sheet: s, bounds: wholeSheet}, nil
	}
	if i := slices.IndexFunc(a.areas, func(named area) bool { return strings.EqualFold(named.name, name) }); i >= 0 {
		return a.areas[i], nil
	}
	if found, ok := a.parseRange(name); ok {
		return found, nil
	}
	hint := cmp.Or(project.Suggest(name, a.areaNames()), "; a range is written like Sheet1!A3:D20")
	return area{}, fmt.Errorf("%s has no sheet, table or range %q%s", a.label, name, hint)
}

// parseRange reads Sheet1!A3:D20, 'My sheet'!$A:$D, or A3:D on the first visible sheet.
func (a *archive) parseRange(text string) (area, bool) {
	at := strings.LastIndexByte(text, '!')
	name, cells := text[:max(at, 0)], text[at+1:]
	if len(name) > 1 && name[0] == '\'' && name[len(name)-1] == '\'' {
		name = strings.ReplaceAll(name[1:len(name)-1], "''", "'")
	}
	s, found := a.sheetNamed(name)
	b, ok := parseBounds(cells)
	// A mistyped sheet name such as Q1 must not pass for a cell.
	return area{sheet: s, bounds: b}, found && ok && (at >= 0 || strings.Contains(cells, ":"))
}

var boundsPattern = regexp.MustCompile(`^([A-Z]{1,3})(\d{0,7})(?::([A-Z]{1,3})(\d{0,7}))?$`)

func parseBounds(text string) (b bounds, ok bool) {
	parts := boundsPattern.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(text, "$", "")))
	if parts == nil || parts[2] == "" && parts[3] == "" {
		return b, false
	}
	if parts[3] == "" {
		parts[3], parts[4] = parts[1], parts[2]
	}
	b.left, b.right = columnNumber([]byte(parts[1])), columnNumber([]byte(parts[3]))
	b.top, _ = strconv.Atoi(cmp.Or(parts[2], "1"))
	b.bottom, _ = strconv.Atoi(cmp.Or(parts[4], strconv.Itoa(wholeSheet.bottom)))
	return b, b.left <= b.right && b.right <= wholeSheet.right && 1 <= b.top && b.top <= b.bottom && b.bottom <= wholeSheet.bottom
}

// columnNumber returns the column of an address such as AB12, or 0 if it names none.
func columnNumber(address []byte) (number int) {
	for _, c := range address[:min(len(address), 4)] {
		if c < 'A' || c > 'Z' {
			break
		}
		number = number*26 + int(c-'A') + 1
	}
	return number
}

// address names a cell of a sheet, as in B7.
func address(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column, row)
	return name
}
