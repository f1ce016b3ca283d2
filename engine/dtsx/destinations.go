package dtsx

import (
	"cmp"
	"math"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/excel"
	"sluice/engine/connect/flatfile"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// mapped is an input column, and the column of the table, file or statement that it goes to.
type mapped struct {
	from field
	to   *element
}

// mappings lists them in the order of the table.
func (s *step) mappings(in stream) (list []mapped) {
	sources := map[*element]field{}
	for _, e := range s.inputColumns() {
		if to := external(e); to != nil {
			sources[to] = s.origin(in, e)
		}
	}
	for _, to := range externals(s.element.first("inputs", "input")) {
		if from, isMapped := sources[to]; isMapped {
			list = append(list, mapped{from, to})
		}
	}
	return list
}

func (s *step) written(list []mapped, stored func(string) string) (columns []flow.Mapping) {
	for _, m := range list {
		mapping := flow.Mapping{Input: m.from.input(), Target: stored(m.to.attr("name"))}
		if mapping.Target == m.from.name {
			mapping.Target = ""
		}
		columns = append(columns, mapping)
	}
	if columns == nil {
		s.refuse("it has no columns mapped")
	}
	return columns
}

// fit makes ahead of a database the conversions that OLE DB made on the way, and Sluice would refuse or make otherwise:
// it drops the time of day for a date, and reads text by the locale. rounds is for a statement's decimals.
func (s *step) fit(in stream, list []mapped, onError string, rounds bool) stream {
	var changes []change
	names, spelt, mayFail := in, spelling(s.element), false
	for i, m := range list {
		from, to := m.from.typ, typeOf(m.to)
		loses := from.Kind.Dated() && from.Kind != column.Date && to.Kind == column.Date ||
			rounds && to.Kind.Exact() && (from.Kind == column.Float || from.Kind == column.Decimal && from.Scale > to.Scale)
		reads := from.Kind == column.Text && (to.Kind.Dated() || to.Kind.Numeric() && spelt.DecimalMark != "") ||
			from.Kind == column.Int && to.Kind.Dated() || from.Kind == column.DateTime && (to.Kind == column.Time || to.Kind.Numeric())
		if reads && onError == flow.Ignore && s.isWired(s.output()) {
			// A row that failed in a helper could not go on.
			s.ask("it ignores errors, so %s is no longer converted by the locale; convert it ahead of this", m.from.name)
		} else if loses || reads {
			list[i].from = field{name: names.unusedName(m.from.name + " as " + to.Kind.String()), typ: to}
			names.append(list[i].from)
			changes, mayFail = append(changes, change{from: m.from, to: list[i].from, rounds: true}), mayFail || reads
		}
	}
	if changes == nil {
		return in
	} else if !mayFail || onError == "" {
		return s.convert(in, changes, spelt, "types")
	}
	for i := range changes {
		changes[i].onError = flow.Redirect
	}
	rows := s.convert(in, changes, spelt, "types")
	if onError == flow.Ignore {
		s.discard(flow.ErrorPort.Name)
	} else {
		s.unfit = new(errorRows(rows.from, in.fields))
	}
	return rows
}

func (s *step) tableDestination() {
	in, c, e := s.input(), s.connection(s.likelyKind()), s.element
	list, handling := s.mappings(in), s.handling(disposition(e.first("inputs", "input"), "error"))
	mode := e.property("AccessMode")
	if mode == "2" {
		s.refuse("a query describes what it writes to, and Sluice's destination takes a table")
	}
	if c.kind == excel.ConnectionKind {
		table := s.sheet(flow.Selection{Table: s.table()}).Table
		s.add(excel.DestinationKind, &excel.DestinationSettings{Connection: c.name, Table: table, Mode: excel.Append, Columns: s.written(list, plain), ErrorHandling: handling}, in)
		s.errorOutput(s.place.Component, in.fields)
		return
	}
	in = s.fit(in, list, handling.OnError, false)
	settings := &sqldb.DestinationSettings{
		Connection: c.name, Table: s.table(), Columns: s.written(list, plain), ErrorHandling: handling,
		// SSIS inserts a key as often as it arrives, and OLE DB fits numbers to their columns.
		Duplicates: "all", RoundDecimals: yes,
	}
	if bulk := mode == "3" || mode == "4" || e.property("BulkInsertTableName") != ""; bulk {
		s.fastLoad(settings)
	} else {
		s.note("its rows are now committed together, so a failure leaves none of them")
	}
	s.expect(externals(e.first("inputs", "input")))
	s.add(sqldb.DestinationKind, settings, in)
	s.errorOutput(s.place.Component, in.fields)
}

func (s *step) fastLoad(settings *sqldb.DestinationSettings) {
	option := func(name string) bool {
		return isTrue(s.element.property("FastLoad"+name)) || isTrue(s.element.property("BulkInsert"+name))
	}
	options := strings.ToUpper(s.element.property("FastLoadOptions"))
	settings.KeepIdentity, settings.TableLock = spec.BoolOf(option("KeepIdentity")), spec.BoolOf(option("Tablock") || strings.Contains(options, "TABLOCK"))
	if rows := number(s.element.property("FastLoadMaxInsertCommitSize") + s.element.property("MaxInsertCommitSize")); rows > 0 && rows < math.MaxInt32 {
		settings.CommitEvery = count(rows)
	}
	if !option("KeepNulls") {
		s.whole.note("where a column has a default, fast load put that in place of NULL; Sluice stores the NULL")
	}
	if !option("FireTriggers") && !strings.Contains(options, "FIRE_TRIGGERS") {
		s.whole.note("fast load fired no triggers; Sluice fires any that a table has")
	}
	if !option("CheckConstraints") && !strings.Contains(options, "CHECK_CONSTRAINTS") {
		s.ask("it did not check constraints, and Sluice always does")
	}
	if number(s.element.property("BulkInsertFirstRow")) > 1 || number(s.element.property("BulkInsertLastRow")) > 0 {
		s.refuse("it loads only some of its rows, by their numbers")
	}
}

func (s *step) fileDestination() {
	in, c := s.input(), s.connection(flatfile.ConnectionKind)
	settings := &flatfile.DestinationSettings{Connection: c.name, Columns: s.written(s.mappings(in), c.fieldName), Quoting: flatfile.QuoteNever}
	if file, ok := c.settings.(*flatfile.Settings); ok && len(file.Quote) == 1 {
		settings.Quoting = flatfile.QuoteAlways
	}
	if columns := c.manager.data().all("FlatFileColumns", "FlatFileColumn"); unescape(nth(columns, len(columns)-1).attr("ColumnDelimiter")) == "\r" {
		s.ask("its lines ended in CR, and now end in LF")
	}
	if text := s.take("Overwrite"); text != "" {
		settings.Mode = embed(cast(s.translate(text, reading{}), column.Of(column.Bool)) + ` ? "overwrite" : "append"`)
	} else if !isTrue(s.element.property("Overwrite")) {
		settings.Mode = "append"
	}
	if header := s.element.property("Header"); header != "" {
		s.lose("the text that it wrote ahead of the rows was dropped: %s", header)
	}
	s.add(flatfile.DestinationKind, settings, in)
}

// dataReader hands its rows to other programs in a file, as they cannot attach to a run.
func (s *step) dataReader() {
	in := s.input()
	file := &flatfile.Settings{Path: spec.FilePath(embed(s.pathReference(notIdentifier().ReplaceAllString(s.result.Name+" "+s.place.Component, "_")+".csv", File, s.place.Component)))}
	c := s.newPart(nil, spec.Problem{}).register(&connection{kind: flatfile.ConnectionKind, settings: file}, s.place.Component, "DataReader")
	settings := &flatfile.DestinationSettings{Connection: c.name}
	taken := names{}
	for _, e := range s.inputColumns() {
		f := s.origin(in, e)
		settings.Columns = append(settings.Columns, flow.Mapping{Input: f.input(), Target: taken.claim(cmp.Or(e.attr("cachedName"), f.name), "Column")})
	}
	s.ask("it offered its rows to a program that ran the package; it now writes them to a CSV file for that to read")
	s.add(flatfile.DestinationKind, settings, in)
}
