package column

// Times are counted in ticks of 100 ns.
const (
	TicksPerSecond = 10_000_000
	TicksPerMinute = 60 * TicksPerSecond
	TicksPerDay    = 24 * 60 * TicksPerMinute
)

const (
	tickDigits = 7
	// daysInCalendar is the number of days from 0001-01-01 to 9999-12-31, both included.
	daysInCalendar = 3_652_059
)

// dayNumber and civilDate count years from March, which puts the leap day
// last. They avoid package time because they run once per value.
const (
	daysPer400Years = 146_097
	marchToJanuary  = 306
)

// dayNumber returns the days from 0001-01-01 to a date, or false if there is no such date.
func dayNumber(year, month, day uint32) (int64, bool) {
	if year < 1 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 28 && day > daysInMonth(year, month) {
		return 0, false
	}
	if month <= 2 {
		year, month = year-1, month+12
	}
	return int64(365*year + year/4 - year/100 + year/400 + (153*(month-3)+2)/5 + day - 1 - marchToJanuary), true
}

// civilDate is the inverse of dayNumber.
func civilDate(days int64) (year, month, day uint32) {
	quarterDays := 4*uint32(days+marchToJanuary) + 3
	century, inCentury := quarterDays/daysPer400Years, quarterDays%daysPer400Years|3
	year, dayOfYear := 100*century+inCentury/1461, inCentury%1461/4
	fromMarch := (5*dayOfYear + 2) / 153
	month, day = fromMarch+3, dayOfYear-(153*fromMarch+2)/5+1
	if month > 12 {
		year, month = year+1, month-12
	}
	return year, month, day
}

func daysInMonth(year, month uint32) uint32 {
	switch {
	case month != 2:
		return 30 + (month+month/8)%2
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// LastTick is the last moment of the year 9999, as a datetime's word.
const LastTick = daysInCalendar*TicksPerDay - 1

// YearMonthDay returns the parts of a date's word.
func YearMonthDay(days int64) (year, month, day int64) {
	y, m, d := civilDate(days)
	return int64(y), int64(m), int64(d)
}

// DayInMonth returns the word of a date in the years 1 to 9999. A day past the month's end becomes its last.
func DayInMonth(year, month, day int64) int64 {
	days, _ := dayNumber(uint32(year), uint32(month), min(uint32(day), daysInMonth(uint32(year), uint32(month))))
	return days
}
