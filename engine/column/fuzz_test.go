package column

import (
	"math/big"
	"regexp"
	"testing"
)

var simpleNumber = regexp.MustCompile(`^-?\d+(\.\d+)?(e-?\d\d?)?$`)

// Text gives the same value on the quick path as on the careful one, a number keeps its value, and what is written reads back.
func FuzzValues(f *testing.F) {
	for _, text := range []string{"-12.50", "(1 234,5)", "1e3", "2026-05-25", "25 May 2026 2:30 PM", "2026-05-25T14:30:00.5+02:00", "4/5/2026", "yes", "0x1f", "14:30",
		"123e4567-e89b-12d3-a456-426614174000"} {
		f.Add(text, uint8(0))
	}
	types := []Type{{Kind: Decimal, Precision: 9, Scale: 2}, {Kind: Decimal, Precision: 3, Scale: 3}, {Kind: Decimal, Precision: 38, Scale: 10}}
	for _, kind := range []Kind{Int, Float, Bool, Date, Time, DateTime, DateTimeTZ, UUID, Bytes} {
		types = append(types, Of(kind))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		format := Format{Mark: "\x00.,"[choice%3], Order: DateOrder(choice / 3 % 3)}
		// The second value lets the first be loaded as a word.
		var texts Vector
		texts.AppendString(text)
		texts.AppendString("        ")
		for _, to := range types {
			var faults Faults
			quick, careful := (&Converter{To: Column{Type: to}, Format: format}).Convert(&texts, &faults), &Vector{Type: to}
			err := (&parser{Format: format}).append(careful, []byte(text))
			if (err != nil) != (len(faults.List) > 0) || err == nil && quick.Describe(0) != careful.Describe(0) {
				t.Fatalf("%q as %s is %s with faults %v, but the parser says %v", text, to, quick.Describe(0), faults.List, err)
			}
			if err == nil && !careful.IsNull(0) {
				checkValue(t, text, format, careful)
			}
		}
	})
}

func checkValue(t *testing.T, text string, format Format, v *Vector) {
	spelt := v.String(0)
	if back, err := ParseValue(spelt, v.Type); err != nil || back.String(0) != spelt {
		t.Fatalf("%q as %s is written %s, which does not read back: %v", text, v.Type, spelt, err)
	}
	if v.Type.Kind.Exact() && format.Mark != ',' && simpleNumber.MatchString(text) {
		want, _ := new(big.Rat).SetString(text)
		if got, _ := new(big.Rat).SetString(spelt); got.Cmp(want) != 0 {
			t.Fatalf("%q as %s became %s", text, v.Type, spelt)
		}
	}
}
