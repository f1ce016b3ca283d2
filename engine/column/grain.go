package column

// Grain is how many parts of a second a store keeps apart.
type Grain int64

// GrainOf returns the grain that has so many digits after the mark.
func GrainOf(digits int) Grain { return Grain(powersOfTen[min(digits, tickDigits)].low) }

// Round returns the nearest time that the grain has, the later of two. There is
// none after the end of the day for a time, or of the calendar for a datetime.
// A part that is no whole number of ticks, such as a 300th, is given in milliseconds.
func (g Grain) Round(ticks int64, kind Kind) int64 {
	parts, fraction := int64(g), ticks%TicksPerSecond
	second, part := ticks-fraction, (2*fraction*parts+TicksPerSecond)/(2*TicksPerSecond)
	if next := second + TicksPerSecond; kind == Time && next == TicksPerDay || next == daysInCalendar*TicksPerDay {
		part = min(part, parts-1)
	}
	if TicksPerSecond%parts != 0 {
		return second + (2000*part+parts)/(2*parts)*(TicksPerSecond/1000)
	}
	return second + part*(TicksPerSecond/parts)
}
