package dtsx

import (
	"slices"

	"sluice/engine/spec"
	"sluice/engine/transform"
	"sluice/engine/transform/sorting"
)

// union is the inputs of a Union All or Merge, with the name in each of every output column, or "".
type union struct {
	inputs []stream
	from   [][]string
	rows   stream
}

func (s *step) newUnion() (u union) {
	for _, e := range columnsOf(s.output()) {
		s.addField(&u.rows, e)
	}
	for _, input := range s.element.all("inputs", "input") {
		in, fed := s.streams[s.feeds[input.attr("refId")]]
		if !fed {
			continue
		}
		from := make([]string, len(u.rows.fields))
		for _, e := range input.all("inputColumns", "inputColumn") {
			id := lineage(e.property("OutputColumnLineageID"))
			if i := slices.IndexFunc(u.rows.fields, func(f field) bool { return f.id == id }); i >= 0 {
				from[i] = s.origin(in, e).name
			}
		}
		u.inputs, u.from = append(u.inputs, in), append(u.from, from)
	}
	if len(u.inputs) == 0 || len(u.rows.fields) == 0 {
		s.refuse("it has no input, or no columns")
	}
	return u
}

// settings returns them, and whether they take from each input just the columns that they should.
func (u *union) settings() (settings *transform.UnionAllSettings, exact bool) {
	settings, exact = &transform.UnionAllSettings{}, true
	for i, f := range u.rows.fields {
		united := transform.UnitedColumn{Name: f.name}
		for j, from := range u.from {
			if from[i] == "" {
				continue
			} else if !slices.Contains(united.From, from[i]) {
				united.From = append(united.From, from[i])
			}
			if schema := u.inputs[j].schema(); nth(schema, schema.Find(from[i])).Type.Kind != f.typ.Kind {
				united.Type = typeName(f.typ)
			}
		}
		if united.From == nil {
			united.Type = typeName(f.typ)
		} else if slices.Equal(united.From, []string{f.name}) {
			united.From = nil
		}
		for j, in := range u.inputs {
			schema := in.schema()
			exact = exact && nth(schema, united.PositionIn(schema)).Name == u.from[j][i]
		}
		settings.Columns = append(settings.Columns, united)
	}
	return settings, exact
}

// unite returns the settings for a union. If names alone would not pick the right columns, a helper ahead of each input does.
func (s *step) unite(u *union) *transform.UnionAllSettings {
	if settings, exact := u.settings(); exact {
		return settings
	}
	for j, in := range u.inputs {
		picks, schema := &transform.SelectColumnsSettings{}, in.schema()
		var fields []field
		for i, name := range u.from[j] {
			if f := (field{name: u.rows.fields[i].name, typ: nth(schema, schema.Find(name)).Type}); name != "" {
				picks.Columns = append(picks.Columns, transform.SelectedColumn{Name: spec.InputColumn(name), As: as(f, name)})
				fields, u.from[j][i] = append(fields, f), f.name
			}
		}
		if fields == nil {
			fields = []field{{name: u.rows.unusedName("Unused")}}
			picks.Columns = []transform.SelectedColumn{{Name: nth(in.fields, 0).input(), As: fields[0].name}}
		}
		u.inputs[j] = stream{from: s.help("columns", transform.SelectColumns, picks, in).from, fields: fields}
	}
	settings, exact := u.settings()
	if !exact {
		s.refuse("some of its columns' names differ only in case, spaces or underscores")
	}
	return settings
}

func (s *step) unionAll() {
	u := s.newUnion()
	settings := s.unite(&u)
	u.rows.from = s.add(transform.UnionAll, settings, u.inputs...).from
	s.outputs[s.output()] = u.rows
}

// merge is a Union All and a Sort.
func (s *step) merge() {
	u := s.newUnion()
	settings := s.unite(&u)
	u.rows.from = s.help("union", transform.UnionAll, settings, u.inputs...).from
	s.outputs[s.output()] = s.add(sorting.Kind, &sorting.Settings{Keys: s.sortKeys(u.rows.fields)}, u.rows)
}
