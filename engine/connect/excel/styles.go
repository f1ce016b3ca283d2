package excel

import (
	"regexp"
	"strings"
)

// numberFormat is what a cell's format says about the number in it. Excel has
// no other way to tell a date from a number.
type numberFormat struct {
	date, clock bool
	// elapsed is set for a length of time, which may pass 24 hours.
	elapsed bool
	// width is set for a format such as 00000, which shows a code's leading zeros.
	width int
}

// builtinFormats has stand-ins for the formats of dates and times that a
// workbook names only by number. Those from 27 to 36 and from 50 are Asian ones.
var builtinFormats = []struct {
	first, last int
	code        string
}{
	{14, 17, "d"}, {18, 21, "h"}, {22, 22, "d h"}, {27, 31, "d"}, {32, 33, "h"}, {34, 36, "d"},
	{45, 45, "h"}, {46, 46, "[h]"}, {47, 47, "h"}, {50, 58, "d"},
	{71, 74, "d"}, {75, 76, "h"}, {77, 77, "d h"}, {78, 78, "h"}, {79, 79, "[h]"}, {80, 80, "h"}, {81, 81, "d"},
}

type stylesXML struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

// numberFormats returns the format of each cell style. There is always a first.
func (a *archive) numberFormats() ([]numberFormat, error) {
	var styles stylesXML
	if a.stylesPart != "" {
		if err := a.decode(a.stylesPart, &styles); err != nil {
			return nil, err
		}
	}
	byID := map[int]numberFormat{}
	for _, builtin := range builtinFormats {
		for id := builtin.first; id <= builtin.last; id++ {
			byID[id] = parseNumberFormat(builtin.code)
		}
	}
	for _, format := range styles.Formats {
		byID[format.ID] = parseNumberFormat(format.Code)
	}
	formats := make([]numberFormat, max(len(styles.Styles), 1))
	for i, style := range styles.Styles {
		formats[i] = byID[style.Format]
	}
	return formats, nil
}

var (
	elapsedUnit = regexp.MustCompile(`\[(h+|m+|s+)\]`)
	// decoration is whatever in a format stands for no part of the value: literal text, padding, colours and locales.
	decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm`)
)

func parseNumberFormat(code string) numberFormat {
	code = strings.ToLower(code)
	if len(code) > 1 && strings.Trim(code, "0") == "" {
		return numberFormat{width: len(code)}
	}
	if elapsedUnit.MatchString(code) {
		return numberFormat{clock: true, elapsed: true}
	}
	code = decoration.ReplaceAllString(code, "")
	clock := strings.ContainsAny(code, "hs")
	// An m is minutes beside hours or seconds, and otherwise the month.
	return numberFormat{clock: clock, date: strings.ContainsAny(code, "yd") || !clock && strings.Contains(code, "m")}
}
