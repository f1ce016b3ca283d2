package flow

import (
	"slices"

	"sluice/engine/column"
	"sluice/engine/spec"
)

// Mapping sends one input column to one column of a destination.
type Mapping struct {
	Input spec.InputColumn `json:"input" label:"Input column" missing:"a mapping has no input column"`
	// Target defaults to the input column's name.
	Target string `json:"target,omitempty" column:"stored" label:"Target column" help:"Left empty, it has the input column's name."`
}

// Mapped is a mapping resolved against the input.
type Mapped struct {
	// Input is the position of the input column.
	Input  int
	Target string
}

// Mappings resolves a destination's "columns" setting. Without one, every input
// column goes to the column of its name. It returns nil if any is unknown.
func (p *Planner) Mappings(written []Mapping) []Mapped {
	var mapped []Mapped
	if len(written) == 0 {
		for i, c := range p.Input {
			mapped = append(mapped, Mapped{i, c.Name})
		}
		return mapped
	}
	var targets column.Schema
	for _, m := range written {
		if m.Target == "" {
			m.Target = string(m.Input)
		}
		mapped = append(mapped, Mapped{p.InputColumn("columns", m.Input), m.Target})
		targets = append(targets, column.Column{Name: m.Target})
	}
	p.Distinct("columns", targets)
	if slices.ContainsFunc(mapped, func(m Mapped) bool { return m.Input < 0 }) {
		return nil
	}
	return mapped
}
