package dtsx

import (
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/cache"
	"sluice/engine/connect/excel"
	"sluice/engine/flow"
	"sluice/engine/lookup"
)

// asDatabase returns the rules for a key that SQL Server compared, taking its collation for the usual one.
func (s *step) asDatabase(f field) (rules flow.Leeway) {
	if f.typ.Kind != column.Text {
		return rules
	}
	s.ask("the database compared %s, so it now ignores case and outer spaces; turn that off for a case-sensitive collation", f.name)
	return flow.Leeway{IgnoreCase: yes, Trim: yes}
}

var (
	keyTest        = "[\\[`]?refTable[\\]`]?\\.[\\[`]([^\\]`]*)[\\]`] = \\?"
	keyTests       = lazyPattern(keyTest)
	generatedQuery = lazyPattern("(?is)^\\s*select \\* from \\((.*)\\) (?:as )?[\\[`]?refTable[\\]`]?\\s+where\\s+((?:" + keyTest + `(?:\s+and\s+)?)+)\s*$`)
)

func (s *step) lookup() {
	in, e := s.input(), s.element
	settings := &lookup.Settings{Cache: nth([]string{lookup.Full, lookup.Partial, lookup.None}, number(e.property("CacheType"))), SeveralMatches: lookup.First}
	stored := s.lookupReference(settings)
	rows := stream{s.place.Component, lookup.MatchPort.Name, in.fields}
	for _, c := range s.inputColumns() {
		f := s.origin(in, c)
		if name := c.property("JoinToReferenceColumn"); name != "" {
			key := lookup.Key{Input: f.input(), Reference: stored(name), NullsMatch: yes}
			if settings.Cache != lookup.Full {
				key.Leeway, key.NullsMatch = s.asDatabase(f), ""
			}
			settings.Keys = append(settings.Keys, key)
		}
		if name := c.property("CopyFromReferenceColumn"); name != "" {
			settings.Returns = append(settings.Returns, lookup.Return{Reference: stored(name), Replace: f.input()})
		}
	}
	for _, c := range columnsOf(s.output()) {
		name := stored(c.property("CopyFromReferenceColumn"))
		settings.Returns = append(settings.Returns, lookup.Return{Reference: name, As: as(s.addField(&rows, c), name)})
	}
	if settings.Cache != lookup.Full {
		s.fetchKeys(settings)
	} else if isTrue(e.property("TreatDuplicateKeysAsError")) {
		settings.SeveralMatches = flow.Fail
	}
	misses := nth(s.ordinary(), 1)
	settings.NoMatch = map[string]string{flow.Ignore: flow.Ignore, flow.Redirect: "error"}[disposition(s.output(), "error")]
	if e.property("NoMatchBehavior") == "1" {
		settings.NoMatch = flow.Redirect
	}
	if s.add(lookup.Kind, settings, in); settings.NoMatch == flow.Redirect && !s.isWired(misses) {
		s.discard(lookup.NoMatchPort.Name)
	}
	s.outputs[s.output()], s.outputs[misses] = rows, stream{s.place.Component, lookup.NoMatchPort.Name, in.fields}
	s.errorOutput(s.place.Component, in.fields)
}

// lookupReference sets where the reference is, and returns what gives the names of its columns.
func (s *step) lookupReference(settings *lookup.Settings) (stored func(string) string) {
	metadata, _ := parseXML([]byte(s.element.property("ReferenceMetadataXml")))
	if s.element.property("ConnectionType") == "1" {
		c := s.connection(cache.ConnectionKind)
		settings.Connection, settings.Cache = c.name, lookup.Full
		s.expect(metadata.all("referenceColumns", "referenceColumn"))
		return plain
	}
	c := s.connection(nil)
	if settings.Connection, settings.Selection = c.name, s.query(); c.kind == excel.ConnectionKind {
		settings.Selection = s.sheet(settings.Selection)
		return s.heading
	}
	s.checkDialect(c, settings.Selection)
	s.expect(metadata.all("referenceColumns", "referenceColumn"))
	return plain
}

// fetchKeys finishes a Lookup that asked the database for each key.
func (s *step) fetchKeys(settings *lookup.Settings) {
	words := func(sql string) string { return strings.Join(strings.Fields(strings.TrimRight(sql, "; \r\n")), " ") }
	custom := s.element.property("SqlCommandParam")
	match := generatedQuery().FindStringSubmatch(custom)
	tested := keyTests().FindAllStringSubmatch(nth(match, 2), -1)
	switch {
	case custom == "":
	case match == nil || len(tested) != len(settings.Keys) || countMarkers(match[1]) > 0 || slices.ContainsFunc(tested, func(test []string) bool {
		return !slices.ContainsFunc(settings.Keys, func(key lookup.Key) bool { return strings.EqualFold(key.Reference, plain(test[1])) })
	}):
		s.refuse("its query for each row has been edited; a Lookup with a range may do the same")
	case words(match[1]) != words(s.element.property("SqlCommand")):
		s.note("its reference is the one in its edited query for each row, which is what SSIS ran")
		settings.Selection = flow.Selection{Query: s.sql(match[1])}
	}
	// The database's first match was any, so one may be chosen that lets Sluice fetch keys too.
	if len(settings.Keys) > 0 {
		settings.Order = []lookup.Order{{Reference: settings.Keys[0].Reference}}
	}
}
