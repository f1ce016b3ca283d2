package column

import (
	"bytes"
	"errors"
	"strings"
	"time"
)

var (
	errNotDate    = errors.New("it is not a date such as 2026-05-25")
	errNoSuchDate = errors.New("there is no such day")
	errShortYear  = errors.New("its year needs four digits")
	errWhichOrder = errors.New("it may have the day or the month first; set the connection's date order")
	errNotTime    = errors.New("its time is not one such as 14:30:00")
	errHasClock   = errors.New("it has a time of day; use the type datetime")
	errHasOffset  = errors.New("it has a UTC offset; use the type datetimetz")
)

// moment is a date and time as written.
type moment struct {
	// ticks is the time on the writer's clock.
	ticks int64
	// offset is that clock's distance from UTC in minutes.
	offset                     int64
	hasClock, hasZone, rounded bool
}

// cursor is the part of a date or time that is still to be read.
type cursor []byte

func (c *cursor) skip(set string) bool {
	if len(*c) == 0 || strings.IndexByte(set, (*c)[0]) < 0 {
		return false
	}
	*c = (*c)[1:]
	return true
}

func (c *cursor) skipAll(set string) {
	for c.skip(set) {
		continue
	}
}

// skipWord passes one of the words, in any case.
func (c *cursor) skipWord(words ...string) bool {
	for _, word := range words {
		if len(*c) >= len(word) && bytes.EqualFold((*c)[:len(word)], []byte(word)) {
			*c = (*c)[len(word):]
			return true
		}
	}
	return false
}

// number reads up to most digits, and says how many there were.
func (c *cursor) number(most int) (value uint32, width int) {
	for ; width < most && width < len(*c) && (*c)[width]-'0' <= 9; width++ {
		value = value*10 + uint32((*c)[width]-'0')
	}
	*c = (*c)[width:]
	return value, width
}

// datePart is a number and its width, or an English month name, which has width 0.
type datePart struct {
	value uint32
	width int
}

func (c *cursor) datePart() (datePart, bool) {
	if value, width := c.number(8); width > 0 {
		if len(*c) >= 2 && (*c)[1] > '9' {
			c.skipWord("st", "nd", "rd", "th")
		}
		return datePart{value, width}, true
	}
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); c.skipWord(name, name[:min(4, len(name))], name[:3]) {
			return datePart{value: uint32(month)}, true
		}
	}
	return datePart{}, false
}

func (c *cursor) date(order DateOrder) (days int64, err error) {
	var parts [3]datePart
	for i := range parts {
		var ok bool
		if parts[i], ok = c.datePart(); !ok {
			return 0, errNotDate
		}
		if packed := parts[0].value; parts[0].width == 8 {
			parts = [3]datePart{{packed / 10000, 4}, {packed / 100 % 100, 2}, {packed % 100, 2}}
			break
		}
		if i < 2 {
			c.skipAll("-/., ")
		}
	}
	year, month, day := parts[2], parts[0], parts[1]
	switch {
	case parts[0].width == 4:
		year, month, day = parts[0], parts[1], parts[2]
	case year.width == 2:
		return 0, errShortYear
	case month.width == 0:
	case day.width == 0:
		month, day = day, month
	case order == AnyOrder && day.value != month.value:
		return 0, errWhichOrder
	case order == DayFirst:
		month, day = day, month
	}
	if year.width != 4 || day.width == 0 {
		return 0, errNotDate
	}
	days, ok := dayNumber(year.value, month.value, day.value)
	if !ok {
		err = errNoSuchDate
	}
	return days, err
}

// clock reads a time of day. Rounding may carry it to a full day.
func (c *cursor) clock() (ticks int64, rounded bool, err error) {
	hour, width := c.number(2)
	if width == 0 || !c.skip(":") {
		return 0, false, errNotTime
	}
	var second uint32
	minute, width := c.number(2)
	if width == 2 && c.skip(":") {
		if second, width = c.number(2); c.skip(".,") {
			ticks, rounded = c.fraction()
		}
	}
	c.skipAll(" ")
	c.skipWord("\u202f")
	if afternoon := c.skipWord("pm"); afternoon || c.skipWord("am") {
		if hour < 1 || hour > 12 {
			return 0, false, errNotTime
		}
		if hour %= 12; afternoon {
			hour += 12
		}
	}
	if width != 2 || hour > 23 || minute > 59 || second > 59 {
		return 0, false, errNotTime
	}
	return ticks + int64(hour*3600+minute*60+second)*TicksPerSecond, rounded, nil
}

func (c *cursor) fraction() (ticks int64, rounded bool) {
	value, width := c.number(tickDigits)
	ticks = int64(value) * int64(powersOfTen[tickDigits-width].low)
	if len(*c) > 0 && (*c)[0] >= '5' && (*c)[0] <= '9' {
		ticks++
	}
	c.skipAll("0")
	rounded = c.skip("123456789")
	c.skipAll("0123456789")
	return ticks, rounded
}

// zone reads Z or an offset from UTC, if there is one.
func (c *cursor) zone() (minutes int64, found bool, err error) {
	c.skipAll(" ")
	found = c.skipWord("Z", "UTC", "GMT")
	behind := c.skip("-")
	if !behind && !c.skip("+") {
		return 0, found, nil
	}
	hour, width := c.number(2)
	c.skip(":")
	minute, _ := c.number(2)
	if minutes = int64(hour*60 + minute); width == 0 || minute > 59 || hour > 15 {
		return 0, false, errNotTime
	}
	if behind {
		minutes = -minutes
	}
	return minutes, true, nil
}

func readMoment(text []byte, order DateOrder) (m moment, err error) {
	c := cursor(text)
	var days int64
	if days, err = c.date(order); err != nil {
		return m, err
	}
	if c.skipAll(" ,Tt"); len(c) > 0 {
		m.hasClock = true
		if m.ticks, m.rounded, err = c.clock(); err != nil {
			return m, err
		}
		if m.offset, m.hasZone, err = c.zone(); err != nil || len(c) > 0 {
			return m, errNotTime
		}
	}
	if m.ticks += days * TicksPerDay; m.ticks >= daysInCalendar*TicksPerDay {
		return m, errNoSuchDate
	}
	return m, nil
}

// as returns the moment as a value of a dated kind. A time without an offset
// and one in UTC stand for each other.
func (m moment) as(kind Kind) (word, high int64, err error) {
	switch {
	case kind == DateTimeTZ:
		return m.ticks - m.offset*TicksPerMinute, m.offset, nil
	case m.offset != 0:
		return 0, 0, errHasOffset
	case kind == DateTime:
		return m.ticks, 0, nil
	case m.ticks%TicksPerDay != 0 || m.rounded:
		return 0, 0, errHasClock
	}
	return m.ticks / TicksPerDay, 0, nil
}

func readClock(text []byte) (ticks int64, rounded bool, err error) {
	c := cursor(text)
	if ticks, rounded, err = c.clock(); err != nil || len(c) > 0 {
		return 0, false, errNotTime
	}
	// A time of day has no next day to round into.
	return min(ticks, TicksPerDay-1), rounded, nil
}
