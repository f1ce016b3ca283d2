package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/connect/flatfile"
	"sluice/engine/spec"
)

func (p *part) flatFile(name string) *flatfile.Settings {
	data := p.element.data()
	spelt := spelling(cmp.Or(data, p.element))
	s := &flatfile.Settings{
		Path:      spec.FilePath(p.pathSetting("ConnectionString", data.attr("ConnectionString"), File, name)),
		Header:    spec.Bool(p.setting("ColumnNamesInFirstDataRow", string(spec.BoolOf(isTrue(data.attr("ColumnNamesInFirstDataRow")))))),
		SkipLines: spec.Count(p.setting("HeaderRowsToSkip", string(count(number(data.attr("HeaderRowsToSkip")))))),
		Encoding:  encodingOf(number(data.attr("CodePage"))), DecimalMark: spelt.DecimalMark, DateOrder: spelt.DateOrder, KeepEmptyRows: yes,
	}
	if isTrue(data.attr("Unicode")) {
		s.Encoding = "UTF-16LE"
	} else if s.Encoding == "" {
		p.refuse("Sluice lacks the code page %s", data.attr("CodePage"))
	}
	if strings.Contains(data.attr("ConnectionString"), "|") {
		p.refuse("it lists several files; use a mask such as *.csv, or a Foreach Loop")
	}
	if number(data.attr("DataRowsToSkip")) > 0 {
		p.refuse("it skips rows below the header")
	}
	columns := data.all("FlatFileColumns", "FlatFileColumn")
	if len(columns) == 0 {
		// Nothing can use it.
		return s
	}
	end := unescape(columns[len(columns)-1].attr("ColumnDelimiter"))
	if format := data.attr("Format"); format == "FixedWidth" || format == "RaggedRight" {
		p.fixedFields(s, columns, format == "RaggedRight")
	} else {
		// The last column's delimiter is the row's, and SSIS does not look at this one.
		p.take("RowDelimiter")
		end = p.delimitedFields(s, columns, end)
	}
	switch end = cmp.Or(end, unescape(data.attr("RowDelimiter"))); {
	case end == "\r\n":
		s.LineEnd = "crlf"
	case end == "" && s.Format == flatfile.FixedWidth:
		s.LineEnd = "none"
	case end != "\n" && end != "\r":
		p.refuse("its rows end in %q, and Sluice's end in a line break", end)
	}
	return s
}

// delimitedFields returns the line end that is left of the last delimiter.
func (p *part) delimitedFields(s *flatfile.Settings, columns []*element, end string) string {
	// SSIS goes by position, keeps spaces, fills short rows, and leaves surplus fields in the last column.
	s.Names, s.PadShortRows, s.KeepLongRows, s.Spaces = fieldNames(columns), yes, yes, flatfile.KeepSpaces
	s.Separator = unescape(columns[0].attr("ColumnDelimiter"))
	if len(columns) == 1 {
		s.Separator = "\x1f"
	}
	if slices.ContainsFunc(columns[:len(columns)-1], func(e *element) bool { return unescape(e.attr("ColumnDelimiter")) != s.Separator }) {
		p.refuse("its columns have different delimiters, and Sluice takes one for a file")
	} else if s.Separator == "" || strings.ContainsAny(s.Separator, "\r\n") {
		p.refuse("its columns are not separated within a line")
	}
	if rest, trailing := strings.CutPrefix(end, s.Separator); trailing && rest != "" {
		s.Names, end = append(s.Names, "End of line"), rest
	}
	s.Separator = strings.ReplaceAll(plain(s.Separator), "\t", `\t`)
	switch qualifier := strings.TrimSpace(unescape(unescape(p.element.data().attr("TextQualifier")))); qualifier {
	case "", "<none>":
		s.Quote = "none"
	case `"`, "'":
		if s.Quote = qualifier; slices.ContainsFunc(columns, func(e *element) bool { return !isTrue(e.attr("TextQualified")) }) {
			p.ask("only some of its columns took the text qualifier, and now all do")
		}
	default:
		if s.Quote = "none"; len(qualifier) < 4 || qualifier[0] != '<' {
			// Otherwise it is the word for none in another language.
			p.refuse("its text qualifier is %s, and Sluice's is \" or '", qualifier)
		}
	}
	return end
}

func (p *part) fixedFields(s *flatfile.Settings, columns []*element, ragged bool) {
	if s.Format = flatfile.FixedWidth; ragged {
		s.Format = flatfile.RaggedRight
	}
	for i, name := range fieldNames(columns) {
		s.Fields = append(s.Fields, flatfile.Field{Name: name, Width: count(max(number(columns[i].attr("ColumnWidth")), 1))})
	}
	p.ask("Sluice trims the spaces around a fixed-width field, and writes numbers at its right; SSIS does neither")
}

func fieldNames(columns []*element) (list []string) {
	taken := names{}
	for _, e := range columns {
		list = append(list, taken.claim(e.attr("ObjectName"), "Column"))
	}
	return list
}

// fieldName returns what a flat file's connection calls one of the manager's columns.
func (c *connection) fieldName(original string) string {
	columns := c.manager.data().all("FlatFileColumns", "FlatFileColumn")
	if c.fields == nil {
		c.fields = fieldNames(columns)
	}
	return cmp.Or(nth(c.fields, slices.IndexFunc(columns, func(e *element) bool { return e.attr("ObjectName") == original })), plain(original))
}
