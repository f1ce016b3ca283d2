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

// Rule returns how a key compares whose values have some type.
func (l *Leeway) Rule(t column.Type, nullsMatch bool) key.Rule {
	rule := key.Rule{Type: t, NullEqual: nullsMatch}
	for _, each := range Leeways {
		if t.Kind == column.Text && spec.Bool(spec.FieldOf(l, each.Setting).Text()).On() {
			rule.Leeway |= each.Leeway
		}
	}
	return rule
}

// KeyType returns the type in which two columns of the "keys" setting compare.
func (p *Planner) KeyType(a, b column.Column) column.Type {
	common, ok := key.CommonType(a.Type, b.Type)
	if !ok {
		p.Errorf("keys", "%s is %s and %s is %s, so they can never be equal", a.Name, a.Type, b.Name, b.Type)
	}
	return common
}
