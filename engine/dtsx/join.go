package dtsx

import (
	"cmp"

	"sluice/engine/spec"
	joining "sluice/engine/transform/join"
)

func (s *step) mergeJoin() {
	inputs, ports := s.inputs(), s.element.all("inputs", "input")
	if len(inputs) != 2 || len(ports) != 2 {
		s.refuse("it has not got both its inputs")
		return
	}
	settings := &joining.Settings{Type: nth([]string{joining.Full, joining.Left, joining.Inner}, number(s.element.property("JoinType")))}
	var keys [2][]field
	sides, fields := map[string]int{}, map[string]field{}
	for side, port := range ports {
		for _, e := range port.all("inputColumns", "inputColumn") {
			f := s.origin(inputs[side], e)
			f.sortKey, f.flags = cmp.Or(f.sortKey, number(e.attr("cachedSortKeyPosition"))), cmp.Or(f.flags, number(e.attr("cachedComparisonFlags")))
			keys[side], sides[e.attr("refId")], fields[e.attr("refId")] = append(keys[side], f), side, f
		}
		keys[side] = keysAmong(keys[side])
	}
	count := number(s.element.property("NumKeyColumns"))
	if count < 1 || count > min(len(keys[0]), len(keys[1])) {
		s.refuse("its inputs are not marked as sorted by its keys")
		return
	}
	for i := range count {
		key, c := joining.Key{Left: keys[0][i].input(), Right: keys[1][i].name}, s.comparison(keys[0][i])
		key.IgnoreCase, key.IgnoreAccents, key.NullsMatch = c.IgnoreCase, c.IgnoreAccents, spec.BoolOf(isTrue(s.element.property("TreatNullsAsEqual")))
		settings.Keys = append(settings.Keys, key)
	}
	var rows stream
	for _, e := range columnsOf(s.output()) {
		id := lineage(e.property("InputColumnID"))
		from, found := fields[id]
		if !found {
			s.refuse("its column %s comes from neither input", e.attr("name"))
		}
		c := joining.Column{Left: from.input(), As: as(s.addField(&rows, e), from.name)}
		if sides[id] == 1 {
			c.Left, c.Right = "", from.name
		}
		settings.Columns = append(settings.Columns, c)
	}
	rows.from = s.add(joining.Kind, settings, inputs...).from
	s.outputs[s.output()] = rows
}
