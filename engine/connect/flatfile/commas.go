package flatfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sluice/engine/column"
)

// chooseReading returns the reading that fits best. Between equals it looks at where the commas stand,
// since Ann;1,5 divides as evenly at the comma as at the semicolon, and 1,"a;b;c" at either too.
func (t *table) chooseReading(readings []*reading) (*reading, error) {
	best, first := slices.MaxFunc(readings, compareReadings), readings[0]
	if !best.commaSeparated() {
		if first.commaSeparated() && first.width() > 1 && first.found.Matched == best.found.Matched && first.agreeing >= best.agreeing && best.commaUses().besideQuote {
			return first, nil
		}
		return best, nil
	}
	rivals := slices.DeleteFunc(slices.Clone(readings), func(r *reading) bool {
		return r.commaSeparated() || r.width() < 2 || r.found.Matched < best.found.Matched || r.agreeing <= 0.5
	})
	if len(rivals) == 0 {
		return best, nil
	}
	rival := slices.MaxFunc(rivals, compareReadings)
	uses, even := rival.commaUses(), rival.agreeing >= best.agreeing
	switch {
	case uses.besideQuote:
		return best, nil
	case even && !uses.other && (uses.inNumber || string(rival.separator) == "\t"):
		return rival, nil
	case even && (uses.inNumber || !uses.other), uses.inNumber && !uses.other:
		return nil, fmt.Errorf("%s can be divided into fields at %s or at %s; set the connection's separator", t.file.Label(), column.Quote(best.separator), column.Quote(rival.separator))
	}
	return best, nil
}

// commaUses is where commas stand within fields, apart from those of prose, which a space follows.
type commaUses struct{ inNumber, besideQuote, other bool }

func (r *reading) commaUses() (uses commaUses) {
	for _, field := range slices.Concat(r.records[r.found.Row:]...) {
		switch commas := strings.Count(field, ","); {
		case commas == 0:
		case r.quote != 0 && (strings.Contains(field, ","+string(r.quote)) || strings.Contains(field, ", "+string(r.quote))):
			uses.besideQuote = true
		case isAmount(field):
			uses.inNumber = true
		case string(r.separator) == "\t":
			// Values hardly ever hold a tab, but one may follow a comma to align the fields.
			uses.other = uses.other || strings.HasSuffix(field, ",")
		case commas > strings.Count(field, ", "):
			uses.other = true
		}
	}
	return uses
}

// isAmount reports whether a field is one number with a mark, perhaps with a currency or a short unit.
func isAmount(field string) bool {
	const longestUnit = 4
	field = strings.TrimLeftFunc(field, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != ',' })
	number := strings.TrimRightFunc(field, func(c rune) bool { return !unicode.IsDigit(c) && c != ',' })
	var shown column.Evidence
	shown.ObserveValue([]byte(number), column.Decimal)
	return shown.Telling() && !strings.HasPrefix(number, ",") && !strings.HasSuffix(number, ",") && utf8.RuneCountInString(field[len(number):]) <= longestUnit
}
