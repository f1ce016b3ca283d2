package flow

import (
	"sluice/engine/column"
	"sluice/engine/key"
	"sluice/engine/spec"
)

// Leeway is embedded in the settings of a key, to say how its texts may differ and still match.
type Leeway struct {
	IgnoreCase         spec.Bool `json:"ignoreCase,omitempty" label:"Ignore case" help:"OSLO equals Oslo."`
	Trim               spec.Bool `json:"trim,omitempty" label:"Trim spaces" help:"Spaces and invisible characters at either end do not count."`
	IgnoreAccents      spec.Bool `json:"ignoreAccents,omitempty" label:"Ignore accents" help:"Málaga equals Malaga."`
	IgnoreLeadingZeros spec.Bool `json:"ignoreLeadingZeros,omitempty" label:"Ignore leading zeros" help:"0042 equals 42."`
}

// Leeways has each of those ways: its setting, and what it lets differ.
var Leeways = []struct {
	key.Leeway
	Setting, What string
}{
	{key.IgnoreCase, "ignoreCase", "case"},
	{key.Trim, "trim", "outer spaces"},
	{key.IgnoreAccents, "ignoreAccents", "accents"},
	{key.IgnoreLeadingZeros, "ignoreLeadingZeros", "leading zeros"},
}

// Rule returns how a key compares whose values become those of some column.
func (l *Leeway) Rule(as column.Column, nullsMatch bool) key.Rule {
	rule := key.Rule{Type: as.Type, Spelling: as.Spelling, NullEqual: nullsMatch}
	for _, each := range Leeways {
		if as.Type.Kind == column.Text && spec.Bool(spec.FieldOf(l, each.Setting).Text()).On() {
			rule.Leeway |= each.Leeway
		}
	}
	return rule
}

// CommonKey returns what two columns of the "keys" setting are compared as, under the name of the second.
func (p *Planner) CommonKey(a, b column.Column) column.Column {
	common, ok := key.CommonType(a.Type, b.Type)
	if !ok {
		p.Errorf("keys", "%s is %s and %s is %s, so they can never be equal", a.Name, a.Type, b.Name, b.Type)
	}
	if common.Kind == column.Text {
		return column.Column{Name: b.Name, Type: common}
	}
	return column.Column{Name: b.Name, Type: common, Spelling: a.Spelling.Or(b.Spelling)}
}
