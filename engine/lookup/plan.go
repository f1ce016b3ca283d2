package lookup

import (
	"cmp"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
	"sluice/engine/spec"
)

// plan is a Lookup resolved against its input and reference.
type plan struct {
	settings *Settings
	dataset  flow.Dataset
	input    column.Schema
	// inputKeys has the input column of each key, and rules how it compares.
	inputKeys []int
	rules     []key.Rule
	// loose is set if some rule makes different texts equal.
	loose bool
	// read is what is read from the reference: the keys, the returned columns, the order's, and the range's ends.
	read column.Schema
	// places has the position in the match output of each returned column.
	places  []int
	matched column.Schema
	// returnedTypes are theirs, and defaults the record that a miss passes on with.
	returnedTypes []column.Type
	defaults      []byte
	hasDefault    bool
	// descending has an entry for each column of the order.
	descending []bool
	// positional is set if the reference's rows are told apart, and ties broken, by where they are in it.
	positional bool
	// span and addition are nil unless there is a range, or keys are added.
	span     *span
	addition *addition
	strategy strategy
}

func (l *plan) keyColumns() column.Schema { return l.read[:len(l.rules)] }

func (l *plan) returned() column.Schema { return l.read[len(l.rules):][:len(l.places)] }

// sought lists the input columns that a row is looked up by, and their names for messages.
func (l *plan) sought() (positions []int, names []string) {
	positions, names = slices.Clone(l.inputKeys), l.keyColumns().Names()
	if l.span != nil {
		return append(positions, l.span.input), append(names, l.input[l.span.input].Name)
	}
	return positions, names
}

// expected lists the reference's columns that the settings name.
func (s *Settings) expected() (names []string) {
	for _, k := range s.Keys {
		names = append(names, k.Reference)
	}
	for _, r := range s.Returns {
		names = append(names, r.Reference)
	}
	for _, o := range s.Order {
		names = append(names, o.Reference)
	}
	return slices.DeleteFunc(append(names, s.Range.From, s.Range.To), func(name string) bool { return name == "" })
}

func planLookup(p *flow.Planner, s *Settings) flow.Plan {
	result := flow.Plan{Outputs: []flow.Output{{}, p.Unchanged()}, Redirects: s.NoMatch == toErrorOutput, MindsTrial: true}
	misses := &result.Outputs[noMatchOutput]
	if s.NoMatch == flow.Redirect {
		misses.Aside = "rows with no match"
	} else {
		misses.Idle = "rows with no match are not redirected to it"
	}
	l := &plan{settings: s, input: p.Input, dataset: p.Dataset(flow.Request{Selection: s.Selection, Expected: s.expected()})}
	if l.dataset == nil {
		return result
	}
	shape := p.Shape(l.dataset)
	checkIndex(p, shape, s.Keys)
	l.planKeys(p, shape.Columns)
	l.planReturns(p, shape.Columns)
	l.planOrder(p, shape.Columns)
	l.planRange(p, shape.Columns)
	l.planAddition(p)
	l.strategy = l.chooseStrategy(shape.Rows, p.InputRows())
	result.Summary = l.dataset.Label() + " · " + map[string]string{Auto: "auto", Full: "full", Partial: "partial", None: "no"}[s.Cache] + " cache"
	result.Outputs[matchOutput] = p.Changed(l.matched, l.places)
	if tabled, ok := l.dataset.(flow.TableDataset); ok && len(l.rules) > 0 && len(l.rules) == len(s.Keys) && !s.Range.IsSet() {
		misses.Absences = append(misses.Absences, flow.Absence{Place: l.dataset.Place(), Table: tabled.MainTable(), Columns: l.inputKeys, Rules: l.rules})
	}
	result.Use, result.OpenStep = flow.Use{Place: l.dataset.Place(), Access: flow.Preload}, l.open
	if s.NoMatch == Add {
		result.Use.Access = flow.Write
	} else if l.strategy.fetches {
		result.Use.Access = flow.Query
	}
	return result
}

// checkIndex holds a Lookup on a cache to the key by which the cache's rows were made unique.
func checkIndex(p *flow.Planner, shape spec.Shape, keys []Key) {
	for _, name := range shape.Index {
		joins := func(k Key) bool { return shape.Columns.Find(k.Reference) == shape.Columns.Find(name) }
		if len(keys) > 0 && !slices.ContainsFunc(keys, joins) {
			p.Errorf("keys", "the cache is indexed by %s; join an input column to it", name)
		}
	}
}

func (l *plan) planKeys(p *flow.Planner, reference column.Schema) {
	if len(l.settings.Keys) == 0 && !l.settings.Range.IsSet() {
		p.Errorf("keys", "join at least one input column to a reference column")
	}
	for _, k := range l.settings.Keys {
		mine, theirs := p.InputColumn("keys", k.Input), p.ColumnOf("keys", l.dataset.Label(), k.Reference)
		if mine < 0 || theirs < 0 {
			continue
		}
		common := p.CommonKey(l.input[mine], reference[theirs])
		l.inputKeys, l.rules = append(l.inputKeys, mine), append(l.rules, k.Rule(common, k.NullsMatch.On()))
		l.read = append(l.read, column.Column{Name: common.Name, Type: common.Type})
	}
	l.loose = len(l.exactKeys()) < len(l.rules)
}

func (l *plan) planReturns(p *flow.Planner, reference column.Schema) {
	matched, known := slices.Clone(l.input), l.input != nil
	for _, r := range l.settings.Returns {
		theirs, place := p.ColumnOf("returns", l.dataset.Label(), r.Reference), len(matched)
		if r.Replace != "" {
			place = p.InputColumn("returns", r.Replace)
		}
		switch {
		case r.Replace != "" && r.As != "":
			p.Errorf("returns", "%s cannot both replace %s and be added as %s; choose one", r.Reference, r.Replace, r.As)
		case place >= 0 && slices.Contains(l.places, place):
			p.Errorf("returns", "two returned columns replace %s", r.Replace)
		}
		if theirs < 0 || place < 0 {
			known = false
			continue
		}
		if r.Replace == "" {
			matched = append(matched, column.Column{Name: cmp.Or(r.As, r.Reference)})
		}
		matched[place] = reference[theirs].Named(matched[place].Name)
		matched[place].Spelling = matched[place].Spelling.MixedWithText([]byte(r.Default))
		l.read, l.places = append(l.read, reference[theirs]), append(l.places, place)
		l.planDefault(p, r, reference[theirs].Type)
	}
	p.Distinct("returns", matched)
	if l.returnedTypes = l.returned().Types(); known {
		l.matched = matched
	}
}

func (l *plan) planDefault(p *flow.Planner, r Return, t column.Type) {
	value := &column.Vector{Type: t}
	value.AppendNull()
	if noMatch := l.settings.NoMatch; r.Default != "" {
		parsed, err := column.ParseValue(string(r.Default), t)
		switch {
		case err != nil:
			p.Errorf("returns", "the default for %s: %v", r.Reference, err)
		case noMatch != flow.Ignore && noMatch != Add:
			p.Warnf("noMatch", "the default for %s is never used, as rows with no match do not pass on; set noMatch to %q", r.Reference, flow.Ignore)
		default:
			value, l.hasDefault = parsed, true
		}
	}
	l.defaults = key.AppendRecord(l.defaults, []*column.Vector{value}, 0)
}

func (l *plan) planOrder(p *flow.Planner, reference column.Schema) {
	s := l.settings
	_, isDatabase := l.dataset.(flow.KeyedDataset)
	unordered := (s.SeveralMatches == First || s.SeveralMatches == Last) && len(s.Order) == 0
	if l.positional = !isDatabase || unordered; isDatabase && unordered && s.Table != "" {
		p.Errorf("order", "a table's rows have no order, so none is the %s; choose a column to order them by", s.SeveralMatches)
	}
	if s.SeveralMatches == flow.Fail {
		return
	}
	untyped := !isDatabase && !slices.ContainsFunc(reference, func(c column.Column) bool { return c.Type.Kind != column.Text })
	for _, o := range s.Order {
		theirs := p.ColumnOf("order", l.dataset.Label(), o.Reference)
		if theirs < 0 {
			continue
		}
		sorted := reference[theirs]
		switch {
		case o.Type == "" && untyped:
			p.Errorf("order", "%s is text, in which 10 comes before 9; choose the type to order it as", o.Reference)
		case o.Type == "":
		case column.Convertible(sorted.Type, o.Type.Type()):
			sorted.Type = o.Type.Type()
		default:
			p.Errorf("order", "%s is %s, which cannot be read as %s", o.Reference, sorted.Type, o.Type)
		}
		l.read, l.descending = append(l.read, sorted), append(l.descending, o.Descending.On())
	}
}
