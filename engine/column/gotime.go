package column

import "time"

// unixEpoch is the seconds from 0001-01-01 to 1970-01-01.
const unixEpoch = 62_135_596_800

// TicksAt returns the start of a day as a datetime's word.
func TicksAt(year int, month time.Month, day int) int64 {
	return (time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() + unixEpoch) * TicksPerSecond
}

// Time returns a row that is a date or a time and not NULL. One without an offset is in UTC.
func (v *Vector) Time(row int) time.Time {
	ticks, zone := v.Words[row], time.UTC
	if v.Type.Kind == Date {
		ticks *= TicksPerDay
	} else if v.Type.Kind == DateTimeTZ && v.Highs[row] != 0 {
		zone = time.FixedZone("", int(v.Highs[row])*60)
	}
	return time.Unix(ticks/TicksPerSecond-unixEpoch, ticks%TicksPerSecond*100).In(zone)
}

// Moment returns a time as a datetimetz of one row.
func Moment(t time.Time) *Vector {
	_, offset := t.Zone()
	v := &Vector{Type: Of(DateTimeTZ)}
	v.AppendWords((t.Unix()+unixEpoch)*TicksPerSecond+int64(t.Nanosecond()/100), int64(offset/60))
	return v
}
