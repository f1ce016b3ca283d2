package dtsx

import (
	"slices"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform"
)

func (s *step) conditionalSplit() {
	in, outputs := s.input(), s.ordinary()
	slices.SortStableFunc(outputs, func(a, b *element) int {
		return number(a.property("EvaluationOrder")) - number(b.property("EvaluationOrder"))
	})
	settings, rows := &transform.ConditionalSplitSettings{Spelling: spelling(s.element)}, stream{s.place.Component, "default", in.fields}
	ports := names{"default": 1, flow.ErrorPort.Name: 1}
	var dispositions []string
	for _, output := range outputs {
		if s.outputs[output] = rows; !isTrue(output.property("IsDefaultOut")) {
			name := ports.claim(output.attr("name"), "Case")
			settings.Outputs = append(settings.Outputs, transform.SplitOutput{Name: name, Condition: spec.Expression(s.expression(in, output))})
			s.outputs[output], dispositions = rows.at(name), append(dispositions, disposition(output, "error"))
		}
	}
	if slices.Contains(dispositions, flow.Ignore) && len(slices.Compact(slices.Clone(dispositions))) > 1 {
		for i := range dispositions {
			if c := &settings.Outputs[i].Condition; dispositions[i] == flow.Ignore {
				*c, dispositions[i] = "REPLACENULL("+*c+", FALSE)", ""
			}
		}
		s.ask("only some conditions ignored errors; those still count NULL as false, but no longer ignore a failure")
	}
	settings.ErrorHandling = s.handling(dispositions...)
	s.add(transform.ConditionalSplit, settings, in)
	s.errorOutput(s.place.Component, in.fields)
}

func (s *step) multicast() {
	rows := s.add(transform.Multicast, &struct{}{}, s.input())
	for _, output := range s.ordinary() {
		s.outputs[output] = rows
	}
}

func (s *step) rowCount() {
	variable := spec.VariableName(s.target(s.element.property("VariableName")))
	if s.counted[variable] {
		s.ask("another Row Count sets %s too, and in SSIS either might win; this one now has a variable of its own", variable)
		variable = spec.VariableName(s.spareVariable())
	}
	s.counted[variable] = true
	s.outputs[s.output()] = s.add(transform.RowCount, &transform.RowCountSettings{Variable: variable}, s.input())
}

func (s *step) percentageSampling() {
	percent := spec.Value(s.setting("SamplingValue", s.element.property("SamplingValue")))
	s.sample(transform.PercentageSampling, &transform.PercentageSamplingSettings{Percent: percent, Seed: s.seed()})
}

func (s *step) rowSampling() {
	rows := spec.Count(s.setting("SamplingValue", s.element.property("SamplingValue")))
	s.sample(transform.RowSampling, &transform.RowSamplingSettings{Rows: rows, Seed: s.seed()})
}

func (s *step) seed() spec.Count {
	if seed := s.setting("SamplingSeed", s.element.property("SamplingSeed")); seed != "0" && seed != "" {
		s.note("the same seed picks other rows than in SSIS")
		return spec.Count(seed)
	}
	// SSIS then takes it from the clock.
	return `${DATEDIFF("ms", (DT_DBDATE)"2000-01-01", @[System::StartTime])}`
}

func (s *step) sample(kind *flow.Kind, settings any) {
	in := s.input()
	rows := s.add(kind, settings, in)
	for i, output := range s.ordinary() {
		picked := rows.at(kind.Outputs[min(i, 1)].Name)
		if selected := output.property("Selected"); isTrue(selected) {
			picked.output = kind.Outputs[0].Name
		} else if selected != "" {
			picked.output = kind.Outputs[1].Name
		}
		for _, e := range columnsOf(output) {
			// Row Sampling gives each column a new lineage id.
			picked.relabel(s.field(&in, e.property("InputColumnLineageID")), e)
		}
		s.outputs[output] = picked
	}
}

// distributor sends all rows down one path. SSIS promises no more of how it deals them out, and a path already uses every core.
func (s *step) distributor() {
	in, settings := s.input(), &transform.ConditionalSplitSettings{}
	ports := names{"default": 1, flow.ErrorPort.Name: 1}
	for _, output := range slices.DeleteFunc(s.ordinary(), func(e *element) bool { return !s.isWired(e) }) {
		port := transform.SplitOutput{Name: ports.claim("Share", ""), Condition: spec.Expression(spec.BoolOf(settings.Outputs == nil))}
		settings.Outputs, s.outputs[output] = append(settings.Outputs, port), stream{s.place.Component, port.Name, in.fields}
	}
	s.ask("every row now takes its first path, which runs on all cores; the other paths can be deleted")
	s.add(transform.ConditionalSplit, settings, in)
}
