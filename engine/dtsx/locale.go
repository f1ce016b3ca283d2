package dtsx

import (
	"fmt"
	"slices"

	"sluice/engine/transform"
)

// Windows' numbers for the languages that mostly write a decimal comma, and for the locales that differ from their language.
var (
	commaLanguages = []int{0x02, 0x03, 0x05, 0x06, 0x07, 0x08, 0x0a, 0x0b, 0x0c, 0x0e, 0x0f, 0x10, 0x13, 0x14, 0x15, 0x16, 0x18, 0x19, 0x1a, 0x1b, 0x1c, 0x1d,
		0x1f, 0x21, 0x22, 0x23, 0x24, 0x25, 0x26, 0x27, 0x2a, 0x2c, 0x2d, 0x2f, 0x36, 0x37, 0x3f, 0x43, 0x56}
	pointLocales = []int{2055, 2058, 2064, 4106, 5127, 6154, 7178, 10250, 17418, 18442, 19466, 20490, 21514}
	// Chinese, Hungarian, Japanese, Korean and Lithuanian put the year first, and so the month before the day.
	monthFirstLanguages = []int{0x04, 0x0e, 0x11, 0x12, 0x27}
	monthFirstLocales   = []int{127, 1033, 21514}
)

// spelling returns how numbers and dates are written in the locale of an element, or of the nearest around it that has one.
func spelling(e *element) transform.Spelling {
	locale := 0
	for ; e != nil && locale <= 0; e = e.parent {
		locale = number(e.attr("localeId") + e.attr("LocaleID"))
	}
	language := locale & 0x3ff
	if locale <= 0 || language == 0 {
		// It was the default or a custom locale of the author's computer, so values must prove their own.
		return transform.Spelling{}
	}
	s := transform.Spelling{DecimalMark: ".", DateOrder: "dmy"}
	if slices.Contains(commaLanguages, language) && !slices.Contains(pointLocales, locale) {
		s.DecimalMark = ","
	}
	if slices.Contains(monthFirstLocales, locale) || slices.Contains(monthFirstLanguages, language) {
		s.DateOrder = "mdy"
	}
	return s
}

// encodingOf returns the IANA name of a code page, or "".
func encodingOf(page int) string {
	switch {
	case page >= 1250 && page <= 1258 || page == 874:
		return fmt.Sprintf("windows-%d", page)
	case page > 28590 && page <= 28606:
		return fmt.Sprintf("ISO-8859-%d", page-28590)
	case slices.Contains([]int{37, 437, 850, 852, 855, 860, 862, 863, 865, 866, 1047}, page):
		return fmt.Sprintf("IBM%03d", page)
	}
	return map[int]string{
		0: "windows-1252", 65001: "UTF-8", 1200: "UTF-16LE", 1201: "UTF-16BE", 932: "Shift_JIS", 936: "GBK", 949: "EUC-KR", 950: "Big5",
		10000: "macintosh", 20127: "US-ASCII", 20866: "KOI8-R", 21866: "KOI8-U", 54936: "GB18030", 51932: "EUC-JP",
	}[page]
}
