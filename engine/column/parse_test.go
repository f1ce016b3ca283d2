package column_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"

	"sluice/engine/column"
)

const refused = "refused"

// convert reads text as the first type, converts that to each further one, and spells the result.
func convert(t *testing.T, text string, format column.Format, types ...string) string {
	t.Helper()
	v := new(column.Vector)
	v.AppendString(text)
	var faults column.Faults
	for _, name := range types {
		to, err := column.ParseType(name)
		if err != nil {
			t.Fatal(err)
		}
		v = (&column.Converter{To: column.Column{Type: to}, Format: format}).Convert(v, &faults)
	}
	if len(faults.List) > 0 {
		return refused
	}
	return v.String(0)
}

var point = column.Format{Mark: '.'}

func digits(r *rand.Rand, count int) string {
	pool := []string{"0123456789", "09", "0", "9"}[r.IntN(4)]
	text := make([]byte, count)
	for i := range text {
		text[i] = pool[r.IntN(len(pool))]
	}
	return string(text)
}

func TestDecimalsAndIntsAgreeWithMathBig(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for range 20_000 {
		precision := 1 + r.IntN(column.MaxPrecision)
		scale := r.IntN(precision + 1)
		text := []string{"", "-"}[r.IntN(2)] + digits(r, 1+r.IntN(precision-scale+1))
		if places := r.IntN(scale + 3); places > 0 {
			text += "." + digits(r, places)
		}
		if r.IntN(8) == 0 {
			text += fmt.Sprint("e", r.IntN(9)-4)
		}
		value, _ := new(big.Rat).SetString(text)
		unit, _ := new(big.Rat).SetString(fmt.Sprint("1e", scale))
		wantDecimal, wantInt := refused, refused
		if scaled := unit.Mul(unit, value); scaled.IsInt() && len(new(big.Int).Abs(scaled.Num()).String()) <= precision {
			wantDecimal = value.FloatString(scale)
		}
		if value.IsInt() && value.Num().IsInt64() {
			wantInt = value.Num().String()
		}
		for name, want := range map[string]string{fmt.Sprintf("decimal(%d,%d)", precision, scale): wantDecimal, "int": wantInt} {
			withComma := convert(t, strings.Replace(text, ".", ",", 1), column.Format{Mark: ','}, name)
			if got := convert(t, text, point, name); got != want || withComma != want {
				t.Fatalf("%s as %s is %s, and %s with a comma; want %s", text, name, got, withComma, want)
			}
		}
	}
}

func TestFloatsAgreeWithStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for range 10_000 {
		for _, want := range []float64{math.Float64frombits(r.Uint64()), float64(r.Int64()>>r.IntN(64)) / math.Pow10(r.IntN(9))} {
			text := strconv.FormatFloat(want, 'e', 20, 64)
			spelt := convert(t, text, point, "float", "text", "float")
			if got, err := strconv.ParseFloat(spelt, 64); err != nil || got != want && !math.IsNaN(want) {
				t.Fatalf("%s became %s", text, spelt)
			}
		}
	}
}

func TestDatesAgreeWithPackageTime(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 0))
	const day, clock = time.DateOnly, "15:04:05.9999999"
	for range 5000 {
		zone := time.FixedZone("", (r.IntN(113)-56)*15*60)
		at := time.Date(1+r.IntN(9999), 1, 1+r.IntN(365), r.IntN(24), r.IntN(60), r.IntN(60), r.IntN(10_000_000)*100, zone)
		for _, c := range []struct {
			written, kind, want string
			order               column.DateOrder
		}{
			{day, "date", day, column.AnyOrder},
			{"20060102", "date", day, column.AnyOrder},
			{"2 January 2006", "date", day, column.AnyOrder},
			{"Jan 2, 2006", "date", day, column.DayFirst},
			{"02.01.2006", "date", day, column.DayFirst},
			{"1/2/2006 3:04 PM", "datetime", day + " 15:04:00", column.MonthFirst},
			{clock, "time", clock, column.AnyOrder},
			{time.RFC3339Nano, "datetimetz", day + " " + clock + "-07:00", column.AnyOrder},
		} {
			if got, want := convert(t, at.Format(c.written), column.Format{Order: c.order}, c.kind), at.Format(c.want); got != want {
				t.Fatalf("%s as %s is %s, want %s", at.Format(c.written), c.kind, got, want)
			}
		}
		text := fmt.Sprintf("%04d-%02d-%02d", 4*(1+r.IntN(2499))-r.IntN(2), r.IntN(14), []int{0, 28, 29, 30, 31, 32}[r.IntN(6)])
		if _, err := time.Parse(day, text); (err != nil) != (convert(t, text, point, "date") == refused) {
			t.Fatalf("%s: package time says %v", text, err)
		}
	}
}

func TestNothingIsCutOrGuessed(t *testing.T) {
	for _, c := range []struct{ text, types, want string }{
		{"9223372036854775808", "int", refused},
		{"-9223372036854775809", "int", refused},
		{"7.000", "int", refused},
		{"1,234", "decimal(9,3)", refused},
		{"1,234.5", "decimal(9,2)", "1234.50"},
		{"(1 234.50)", "decimal(9,2)", "-1234.50"},
		{"7.000", "decimal(9,3) int", "7"},
		{"7.5", "float int", refused},
		{"9007199254740993", "int float", refused},
		{"0.1", "float decimal(9,2)", "0.10"},
		{"1e400", "float", refused},
		{"yes", "bool int", "1"},
		{"2", "int bool", refused},
		{"1", "decimal(5,2) bool", "true"},
		{"東京都", "text(3)", "東京都"},
		{"東京都", "text(2)", refused},
		{"25/05/26", "date", refused},
		{"2026-05-25 00:00", "datetime date", "2026-05-25"},
		{"2026-05-25 00:01", "datetime date", refused},
		{"2026-05-25 10:00+02:00", "datetimetz datetime", refused},
		{"9999-12-31 23:59:59.99999999", "datetime", refused},
		{"24:00", "time", refused},
	} {
		if got := convert(t, c.text, column.Format{}, strings.Fields(c.types)...); got != c.want {
			t.Errorf("%q as %s is %s, want %s", c.text, c.types, got, c.want)
		}
	}
}
