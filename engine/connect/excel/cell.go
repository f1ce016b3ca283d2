package excel

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"sluice/engine/column"
)

// cellKind is what a cell holds.
type cellKind uint8

const (
	blankCell cellKind = iota
	textCell
	numberCell
	boolCell
	dateCell
	timeCell
	dateTimeCell
	// The kinds from here on are row errors.
	errorCell
	unsavedFormulaCell
	noSuchDateCell
)

// complaint says why a cell of this kind has no value, or is empty if it has one.
func (k cellKind) complaint(text []byte) string {
	switch k {
	case errorCell:
		return fmt.Sprintf("it shows the error %s; mend its formula", text)
	case unsavedFormulaCell:
		return "its formula has no saved result; open the workbook in Excel and save it"
	case noSuchDateCell:
		return fmt.Sprintf("it is formatted as a date or time, but the number %s stands for none", text)
	}
	return ""
}

// excelDigits is how many digits Excel takes and shows. Any more in a stored fraction are the noise of binary floats.
const excelDigits = 15

// ticksPerMilli converts to the unit of the engine's times.
const ticksPerMilli = 10_000

// speller gives number cells the engine's standard spelling, from which they can be converted to any type.
type speller struct {
	calendar calendar
	moment   column.Vector
}

// appendNumber appends what a stored number means under its format. It returns false if that is no number.
func (s *speller) appendNumber(dst, stored []byte, format numberFormat) ([]byte, cellKind, bool) {
	start := len(dst)
	if !format.date && !format.clock && isPlain(stored) {
		dst = append(dst, stored...)
	} else {
		number, err := strconv.ParseFloat(string(stored), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return dst, blankCell, false
		}
		if format.date || format.clock {
			if spelt, kind := s.appendMoment(dst, number, format); kind != noSuchDateCell {
				return spelt, kind, true
			}
			return append(dst, stored...), noSuchDateCell, true
		}
		dst = appendRounded(dst, number)
	}
	if digits := dst[start:]; format.width > 0 && !bytes.ContainsAny(digits, "-.e") && len(digits) < format.width {
		return fmt.Appendf(dst[:start], "%0*s", format.width, string(digits)), textCell, true
	}
	return dst, numberCell, true
}

// isPlain reports whether a stored number is already spelt as it should be. A
// whole number is, at any length: Excel writes none with noise, and other
// programs write long identifiers that way.
func isPlain(stored []byte) bool {
	whole, fraction, marked := bytes.Cut(bytes.TrimPrefix(stored, []byte("-")), []byte("."))
	for _, part := range [][]byte{whole, fraction} {
		for _, c := range part {
			if c-'0' > 9 {
				return false
			}
		}
	}
	if len(whole) == 0 || whole[0] == '0' && (len(whole) > 1 || !marked && len(stored) > 1) {
		return false
	}
	return !marked || len(fraction) > 0 && fraction[len(fraction)-1] != '0' && len(whole)+len(fraction) <= excelDigits
}

// rounded returns the number as Excel shows it.
func rounded(number float64) float64 {
	var scratch [32]byte
	shown, err := strconv.ParseFloat(string(strconv.AppendFloat(scratch[:0], number, 'e', excelDigits-1, 64)), 64)
	if err != nil {
		return number
	}
	return shown
}

func appendRounded(dst []byte, number float64) []byte {
	switch size := math.Abs(number); {
	case size == 0:
		return append(dst, '0')
	case size < 1e-9 || size >= 1e21:
		return strconv.AppendFloat(dst, rounded(number), 'e', -1, 64)
	}
	return strconv.AppendFloat(dst, rounded(number), 'f', -1, 64)
}

// appendMoment spells all that the number holds, even if its format hides the day or the time.
func (s *speller) appendMoment(dst []byte, number float64, format numberFormat) ([]byte, cellKind) {
	serial, millis, ok := splitSerial(number)
	day, isDay := s.calendar.day(serial)
	switch {
	case !ok:
	case serial == 0 && format.clock && (!format.date || !isDay):
		return s.appendValue(dst, column.Time, millis*ticksPerMilli), timeCell
	case format.elapsed:
		const millisPerHour = millisPerDay / 24
		minutesOn := s.appendValue(nil, column.Time, millis%millisPerHour*ticksPerMilli)[len("00"):]
		return append(strconv.AppendInt(dst, serial*24+millis/millisPerHour, 10), minutesOn...), textCell
	case !isDay:
	case millis == 0 && !format.clock:
		return s.appendValue(dst, column.Date, day), dateCell
	default:
		return s.appendValue(dst, column.DateTime, (day*millisPerDay+millis)*ticksPerMilli), dateTimeCell
	}
	return dst, noSuchDateCell
}

func (s *speller) appendValue(dst []byte, kind column.Kind, word int64) []byte {
	s.moment.Reset(column.Of(kind))
	s.moment.AppendWords(word, 0)
	return s.moment.AppendText(dst, 0)
}

// isoKind sorts the dates and times that strict workbooks store as ISO text.
func isoKind(stored []byte) cellKind {
	switch {
	case !bytes.Contains(stored, []byte(":")):
		return dateCell
	case bytes.IndexByte(stored, 'T') < 0:
		return timeCell
	}
	return dateTimeCell
}

// significantDigits counts the digits of a spelt number, from the first to the last that is not zero.
func significantDigits(number []byte) int {
	mantissa, _, _ := bytes.Cut(number, []byte("e"))
	mantissa = bytes.Trim(mantissa, "-0.")
	return len(mantissa) - bytes.Count(mantissa, []byte("."))
}
