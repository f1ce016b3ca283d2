package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/excel"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform"
	"sluice/engine/transform/sorting"
)

const sheetColumn = "(?:[\\pL\\pN_]+|\\[[^\\]]+\\]|`[^`]+`)"

var (
	wholeSheet = lazyPattern("(?is)^select\\s+(?:\\*|(?:" + sheetColumn + "\\s*,?\\s*?)+?)\\s+from\\s+(\\[[^\\]]+\\]|`[^`]+`|[\\w$]+)\\s*;?$")
	renames    = lazyPattern(`(?i)\b(as|distinct|top)\s`)
	unnamed    = lazyPattern(`^F(\d+)$`)
)

// sheetSource does with helpers what it can of a query on a workbook.
func (s *step) sheetSource(c *connection, selection flow.Selection) {
	filled, distinct, headingOf := cutFilter(&selection), cutDistinct(&selection), cutAliases(&selection)
	r := s.readColumns(s.output(), func(name string) string { return s.heading(headingOf(name)) })
	s.add(excel.SourceKind, &excel.SourceSettings{Connection: c.name, Selection: s.sheet(selection), Columns: r.columns, ErrorHandling: r.handling})
	if s.finishTableSource(r); filled != nil {
		s.keepFilled(filled, headingOf)
	}
	if distinct {
		s.keepDistinct()
	}
}

// sheet returns the selection from a workbook that one of the OLE DB provider's stands for.
func (s *step) sheet(selection flow.Selection) flow.Selection {
	name := selection.Table
	if match := wholeSheet().FindStringSubmatch(string(selection.Query)); match != nil && !renames().MatchString(match[0]) {
		name = plain(match[1])
	} else if name == "" {
		s.refuse("it runs a query on a workbook, and Sluice reads only a sheet or range")
	}
	if strings.HasPrefix(name, "${") {
		return flow.Selection{Table: embed(`REPLACE(` + unembed(name) + `, "$", "")`)}
	}
	sheet, cells, _ := strings.Cut(strings.Trim(name, "[]`'"), "$")
	return flow.Selection{Table: strings.TrimSuffix(strings.Trim(sheet, "'")+"!"+strings.Trim(cells, "'"), "!")}
}

// heading returns what Sluice calls a column of a workbook that the OLE DB provider has named.
func (s *step) heading(name string) string {
	if strings.Contains(name, "#") {
		s.ask("the provider writes # for a dot in a heading; if %q has one, change its name", name)
	}
	return plain(unnamed().ReplaceAllString(name, "Column$1"))
}

var (
	aliased        = lazyPattern(`(?i)(` + sheetColumn + `)\s+as\s+(` + sheetColumn + `)`)
	constant       = lazyPattern(`(?i)^(null|true|false|\d+)$`)
	selectDistinct = lazyPattern(`(?i)^select\s+distinct\s+`)
	filledOnly     = lazyPattern(`(?is)^(.*?)\s+where\s+((?:[(\s]*` + sheetColumn + `\s+is\s+not\s+null[)\s]*(?:and\b)?)+);?$`)
	filledTest     = lazyPattern(`(?i)(` + sheetColumn + `)\s+is\s+not\s+null`)
)

// cutAliases takes the new names of plain columns from a query, and returns what gives the heading for a column of its result.
func cutAliases(selection *flow.Selection) (headingOf func(string) string) {
	headings := map[string]string{}
	selection.Query = spec.SQL(aliased().ReplaceAllStringFunc(string(selection.Query), func(found string) string {
		match := aliased().FindStringSubmatch(found)
		if constant().MatchString(match[1]) {
			return found
		}
		headings[strings.Trim(match[2], "[]`")] = strings.Trim(match[1], "[]`")
		return match[1]
	}))
	return func(name string) string { return cmp.Or(headings[name], name) }
}

// cutDistinct takes DISTINCT from a query, and reports whether it had that.
func cutDistinct(selection *flow.Selection) bool {
	query := string(selection.Query)
	selection.Query = spec.SQL(selectDistinct().ReplaceAllString(query, "SELECT "))
	return string(selection.Query) != query
}

// keepDistinct adds a helper after the source that does as the provider did: it sorts, and takes texts that differ only in case for equal.
func (s *step) keepDistinct() {
	rows, settings := s.outputs[s.output()], &sorting.Settings{RemoveDuplicates: yes}
	if len(rows.fields) != len(externals(s.output())) {
		s.refuse("its query takes the distinct rows of more columns than it reads")
	}
	for _, f := range rows.fields {
		settings.Keys = append(settings.Keys, sorting.Key{Input: f.input(), Comparison: sorting.Comparison{IgnoreCase: spec.BoolOf(f.typ.Kind == column.Text)}})
	}
	s.outputs[s.output()] = s.help("distinct", sorting.Kind, settings, rows)
}

// cutFilter takes from a query the usual condition that skips a sheet's empty rows, and returns the columns that must have values.
func cutFilter(selection *flow.Selection) (filled []string) {
	if match := filledOnly().FindStringSubmatch(string(selection.Query)); match != nil {
		selection.Query = spec.SQL(match[1])
		for _, test := range filledTest().FindAllStringSubmatch(match[2], -1) {
			filled = append(filled, strings.Trim(test[1], "[]` "))
		}
	}
	return filled
}

// keepFilled adds a helper after the source that passes on the rows with values in some columns.
func (s *step) keepFilled(filled []string, headingOf func(string) string) {
	rows, columns := s.outputs[s.output()], columnsOf(s.output())
	var tests []string
	for _, name := range filled {
		e := nth(columns, slices.IndexFunc(columns, func(e *element) bool {
			return strings.EqualFold(strings.TrimSpace(headingOf(external(e).attr("name"))), name)
		}))
		if e == nil {
			s.refuse("its query tests %s, which it does not read", name)
			return
		}
		tests = append(tests, "!ISNULL("+s.field(&rows, e.attr("lineageId")).reference()+")")
	}
	kept := transform.SplitOutput{Name: "Filled", Condition: spec.Expression(strings.Join(tests, " && "))}
	s.outputs[s.output()] = s.help("where", transform.ConditionalSplit, &transform.ConditionalSplitSettings{Outputs: []transform.SplitOutput{kept}}, rows).at(kept.Name)
	s.discard("default")
}

func (p *part) workbook(name string, text *template) *excel.Settings {
	s := &excel.Settings{Header: spec.BoolOf(!strings.Contains(strings.ToUpper(text.text), "HDR=NO"))}
	file := pairIn(text.text, "data source")
	if holePattern().MatchString(file) && p.expressions["ExcelFilePath"] == "" {
		text.lone(file).holds(File)
		s.Path = spec.FilePath(p.fillPath(text, file, name))
	} else {
		p.expressions["ExcelFilePath"] = cmp.Or(p.take("ServerName"), p.expressions["ExcelFilePath"])
		s.Path = spec.FilePath(p.pathSetting("ExcelFilePath", file, File, name))
	}
	if kind := extension(file); kind == ".xls" || kind == ".xlsb" {
		p.ask("Sluice reads and writes only .xlsx and .xlsm workbooks; save %s as one, and point the connection at that", baseName(file))
	}
	return s
}
