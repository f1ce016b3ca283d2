package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/excel"
	"sluice/engine/connect/flatfile"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform"
	"sluice/project"
)

// likelyKind guesses a connection's kind from the component, for when its manager is missing.
func (s *step) likelyKind() *flow.ConnectionKind {
	if strings.HasPrefix(componentClass(s.element), "Excel") {
		return excel.ConnectionKind
	}
	return nil
}

var simpleName = lazyPattern(`^[^.\[\]"]*$`)

// tableName returns a table's name without the quotes that it does not need.
func tableName(name string) string {
	parts := sqldb.NameParts(strings.TrimSpace(name))
	if slices.ContainsFunc(parts, func(part string) bool { return !simpleName().MatchString(part) }) {
		return plain(name)
	}
	return plain(strings.Join(parts, "."))
}

// table returns the setting for the table that a source or destination names.
func (s *step) table() string {
	if mode := s.element.property("AccessMode"); (mode == "1" || mode == "4") && s.element.property("OpenRowsetVariable") != "" {
		return embed(s.reference(s.element.property("OpenRowsetVariable")))
	}
	for _, property := range []string{"OpenRowset", "TableOrViewName", "TableName", "BulkInsertTableName"} {
		if s.expressions[property] != "" {
			return s.setting(property, "")
		} else if name := s.element.property(property); name != "" {
			return tableName(name)
		}
	}
	s.refuse("it names no table")
	return ""
}

// query returns the selection for a component's SqlCommand.
func (s *step) query() flow.Selection {
	if text := s.take("SqlCommand"); text != "" {
		return flow.Selection{QueryExpression: spec.Expression(s.translate(text, reading{}))}
	}
	return flow.Selection{Query: s.sql(s.element.property("SqlCommand"))}
}

var mappedParameter = lazyPattern(`"(?:Parameter)?([^":]*)[^"]*",([^;]+)`)

func (s *step) selection() (selection flow.Selection) {
	switch mode := s.element.property("AccessMode"); {
	case mode == "3":
		selection.QueryExpression = spec.Expression(s.reference(s.element.property("SqlCommandVariable")))
	case mode == "2" || mode == "" || mode == "1" && componentClass(s.element) == "SSISODBCSrc":
		selection = s.query()
	default:
		return flow.Selection{Table: s.table()}
	}
	mapped := mappedParameter().FindAllStringSubmatch(s.element.property("ParameterMapping"), -1)
	slices.SortStableFunc(mapped, func(a, b []string) int { return number(a[1]) - number(b[1]) })
	if len(mapped) > 0 {
		// SSIS keeps the mappings of markers that have been edited away.
		mapped = mapped[:min(len(mapped), s.mostMarkers(selection.Query, selection.QueryExpression))]
	}
	for _, match := range mapped {
		selection.Parameters = append(selection.Parameters, project.Literal{Text: embed(s.reference(match[2]))})
	}
	return selection
}

func (s *step) tableSource() {
	c, selection := s.connection(s.likelyKind()), s.selection()
	if c.kind == excel.ConnectionKind {
		s.sheetSource(c, selection)
		return
	}
	s.checkDialect(c, selection)
	s.expect(externals(s.output()))
	r := s.readColumns(s.output(), plain)
	s.add(sqldb.SourceKind, &sqldb.SourceSettings{Connection: c.name, Selection: selection, Columns: r.columns, ErrorHandling: r.handling})
	s.finishTableSource(r)
}

func (s *step) finishTableSource(r read) {
	var rejected []field
	for _, f := range r.rows.fields {
		f.id, f.typ = s.errorColumn(func(e *element) bool { return e.attr("name") == f.original }), column.Type{}
		rejected = append(rejected, f)
	}
	s.finishSource(r, rejected, transform.Spelling{DecimalMark: "."})
}

func (s *step) fileSource() {
	c := s.connection(flatfile.ConnectionKind)
	r := s.readColumns(s.output(), c.fieldName)
	settings := &flatfile.SourceSettings{Connection: c.name, Columns: r.columns, EmptyFields: flatfile.EmptyIsZero, ErrorHandling: r.handling}
	if isTrue(s.element.property("RetainNulls")) {
		settings.EmptyFields = flatfile.EmptyIsNull
	}
	settings.RoundDecimals = spec.BoolOf(slices.ContainsFunc(r.rows.fields, func(f field) bool { return f.typ.Kind == column.Decimal }))
	s.add(flatfile.SourceKind, settings)
	rejected := []field{{id: s.errorColumn(func(*element) bool { return true }), name: "Record"}}
	s.finishSource(r, rejected, spelling(cmp.Or(c.manager.data(), s.element)))
	if file, ok := c.settings.(*flatfile.Settings); ok && r.fileName != nil {
		// SSIS gives the whole path, as the connection has it.
		if strings.ContainsAny(c.manager.data().attr("ConnectionString"), "*?") {
			s.refuse("it gives the path of each file that matches a mask")
		}
		rows, in := s.outputs[s.output()], s.outputs[s.output()]
		named := transform.Derivation{Name: s.addField(&rows, r.fileName).name, Expression: spec.Expression(unembed(string(file.Path)))}
		rows.from = s.help("file name", transform.DerivedColumn, &transform.DerivedColumnSettings{Columns: []transform.Derivation{named}}, in).from
		s.outputs[s.output()] = rows
	}
}

// errorColumn returns the lineage id of the first of the error output's columns that fits, or "".
func (s *step) errorColumn(fits func(*element) bool) string {
	for _, output := range s.element.all("outputs", "output") {
		if i := slices.IndexFunc(columnsOf(output), fits); i >= 0 && isTrue(output.attr("isErrorOut")) {
			return columnsOf(output)[i].attr("lineageId")
		}
	}
	return ""
}

// read is the columns of a source.
type read struct {
	columns  []flow.SourceColumn
	rows     stream
	handling flow.ErrorHandling
	// later are the conversions that the source cannot make itself, as they cut, or ignore errors when others do not.
	later    []change
	fileName *element
}

func (s *step) readColumns(output *element, stored func(name string) string) (r read) {
	columns := columnsOf(output)
	ignoresAll := !slices.ContainsFunc(columns, func(e *element) bool {
		return external(e) != nil && failure(e, typeOf(e)) != flow.Ignore
	})
	var dispositions []string
	for _, e := range columns {
		if external(e) == nil && e.attr("name") == s.element.property("FileNameColumnName") {
			r.fileName = e
			continue
		}
		f, name := s.addField(&r.rows, e), stored(cmp.Or(external(e).attr("name"), e.attr("name")))
		onError := failure(e, f.typ)
		if cuts := f.typ.Length > 0 && onError == flow.Ignore; cuts || onError == flow.Ignore && !ignoresAll && f.typ.Kind != column.Text {
			text := f
			text.typ = column.Type{}
			r.later = append(r.later, change{from: text, to: f, onError: flow.Ignore})
			r.rows.replace(f.name, text)
			f = text
		} else if onError != flow.Ignore || ignoresAll {
			dispositions = append(dispositions, onError)
		}
		r.columns = append(r.columns, flow.SourceColumn{Name: name, Type: typeName(f.typ), As: as(f, name)})
	}
	if r.handling = s.handling(dispositions...); len(r.columns) == 0 {
		s.refuse("it has no columns")
	}
	return r
}

func (s *step) finishSource(r read, rejected []field, spelt transform.Spelling) {
	r.rows.from = s.place.Component
	if r.later != nil {
		r.rows = s.convert(r.rows, r.later, spelt, "lenient")
	}
	s.outputs[s.output()] = r.rows
	s.errorOutput(s.place.Component, rejected)
}
