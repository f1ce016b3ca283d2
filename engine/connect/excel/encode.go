package excel

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/xuri/excelize/v2"

	"sluice/engine/column"
)

// appearance returns the number format for a type's cells, and the characters that its values usually take.
func appearance(t column.Type) (code string, width int) {
	switch t.Kind {
	case column.Int:
		return "0", 10
	case column.Decimal:
		// Excel refuses a format with more places.
		const mostPlaces = 30
		return strings.TrimSuffix("0."+strings.Repeat("0", min(int(t.Scale), mostPlaces)), "."), 11 + int(t.Scale)
	case column.Float, column.Bool:
		return "General", 10
	case column.Date:
		return "yyyy-mm-dd", 10
	case column.Time:
		return "hh:mm:ss", 8
	case column.DateTime:
		return "yyyy-mm-dd hh:mm:ss", 19
	}
	return "@", 20
}

// encoder turns values into what excelize writes as cells. It refuses those
// that excelize would cut or retype without a word.
type encoder struct {
	calendar calendar
	spelt    []byte
}

// value returns nil for NULL. It adds to roundings if it rounds a fraction of a second.
func (e *encoder) value(v *column.Vector, row int, roundings *int64) (any, error) {
	if v.IsNull(row) {
		return nil, nil
	}
	word := v.Words[row]
	switch v.Type.Kind {
	case column.Bool:
		return word != 0, nil
	case column.Date:
		return e.moment(word * millisPerDay)
	case column.Time, column.DateTime:
		if word%ticksPerMilli != 0 {
			*roundings++
		}
		millis := (word + ticksPerMilli/2) / ticksPerMilli
		if v.Type.Kind == column.Time {
			// A time of day has no next day to round into.
			return float64(min(millis, millisPerDay-1)) / millisPerDay, nil
		}
		return e.moment(millis)
	}
	e.spelt = v.AppendText(e.spelt[:0], row)
	if v.Type.Kind.Numeric() {
		return number(e.spelt)
	}
	return string(e.spelt), checkText(e.spelt)
}

func (e *encoder) moment(millis int64) (float64, error) {
	serial, ok := e.calendar.serial(millis / millisPerDay)
	if !ok {
		return 0, fmt.Errorf("this workbook holds dates from %d to 9999; convert the column to text", e.calendar.firstYear())
	}
	// excelize drops the digits past Excel's 15, where rounding them keeps the millisecond.
	return rounded(float64(serial) + float64(millis%millisPerDay)/millisPerDay), nil
}

func number(spelt []byte) (float64, error) {
	const smallest = 0x1p-1022
	value, err := strconv.ParseFloat(string(spelt), 64)
	switch {
	case err != nil, math.IsNaN(value), math.IsInf(value, 0), value != 0 && math.Abs(value) < smallest:
		return 0, errors.New("a cell holds no such number")
	case significantDigits(spelt) > excelDigits:
		return 0, fmt.Errorf("a cell keeps only %d digits of a number; round the column, or convert it to text", excelDigits)
	}
	return value, nil
}

// overlappingEscapes is text of which excelize protects only the first half from being read as an escape.
var overlappingEscapes = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_x[0-9A-Fa-f]{4}_`)

func checkText(text []byte) error {
	if len(text) > excelize.TotalCellChars && utf16Length(text) > excelize.TotalCellChars {
		return fmt.Errorf("it has %s characters, and a cell holds %s", humanize.Comma(int64(utf16Length(text))), humanize.Comma(excelize.TotalCellChars))
	}
	if !utf8.Valid(text) {
		return errors.New("it is not valid UTF-8")
	}
	for _, r := range string(text) {
		if r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF {
			return fmt.Errorf("a workbook cannot hold the character %U", r)
		}
	}
	if bytes.Contains(text, []byte("_x")) && overlappingEscapes.Match(text) {
		return fmt.Errorf("its %s would be read back as other characters", overlappingEscapes.Find(text))
	}
	return nil
}

// utf16Length counts characters as Excel does.
func utf16Length(text []byte) (units int) {
	for _, r := range string(text) {
		units += utf16.RuneLen(r)
	}
	return units
}
