package excel

import (
	"math"
	"time"

	"sluice/engine/column"
)

// Excel keeps times to the millisecond.
const millisPerDay = 24 * 60 * 60 * 1000

// Days are counted from 0001-01-01, as in a date column.
var (
	firstDayOf1900   = dayOf(1900, time.January, 1)
	firstOfMarch1900 = dayOf(1900, time.March, 1)
	firstDayOf1904   = dayOf(1904, time.January, 1)
	lastDay          = dayOf(9999, time.December, 31)
)

func dayOf(year int, month time.Month, day int) int64 {
	return column.TicksAt(year, month, day) / column.TicksPerDay
}

// calendar turns a workbook's serial numbers into days and back.
type calendar struct{ from1904 bool }

// falseLeapDay is the serial of 29 February 1900, a day that only Excel has.
const falseLeapDay = 60

func (c calendar) firstYear() int {
	if c.from1904 {
		return 1904
	}
	return 1900
}

// day returns false for a serial that stands for no day.
func (c calendar) day(serial int64) (day int64, ok bool) {
	switch {
	case c.from1904:
		day, ok = firstDayOf1904+serial, serial >= 0
	case serial <= falseLeapDay:
		day, ok = firstDayOf1900+serial-1, serial >= 1 && serial != falseLeapDay
	default:
		day, ok = firstOfMarch1900+serial-falseLeapDay-1, true
	}
	return day, ok && day <= lastDay
}

// serial returns false for a day that the workbook cannot hold.
func (c calendar) serial(day int64) (serial int64, ok bool) {
	switch {
	case c.from1904:
		serial = day - firstDayOf1904
	case day < firstOfMarch1900:
		serial = day - firstDayOf1900 + 1
	default:
		serial = day - firstOfMarch1900 + falseLeapDay + 1
	}
	_, ok = c.day(serial)
	return serial, ok
}

// splitSerial returns the whole days and the milliseconds of a number, or false if it is negative or vast.
func splitSerial(number float64) (days, millis int64, ok bool) {
	if number < 0 || number > math.MaxInt32 {
		return 0, 0, false
	}
	total := int64(math.Round(number * millisPerDay))
	return total / millisPerDay, total % millisPerDay, true
}
