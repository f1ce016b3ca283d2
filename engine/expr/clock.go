package expr

import (
	"maps"
	"strings"
	"time"

	"sluice/engine/column"
)

// ReadsClock reports whether a text may call for the time, and so give another value in a later run.
func ReadsClock(text string) bool {
	text = strings.ToUpper(text)
	return strings.Contains(text, "GETDATE") || strings.Contains(text, "GETUTCDATE")
}

// clockKey is where frozen values keep their moment. No name can spell it.
const clockKey = "\x00clock"

// Frozen returns a copy of values with which GETDATE() and GETUTCDATE() give the same moment in every
// expression: now, unless they are frozen already. Otherwise each gives the moment of its compiling.
func Frozen(values map[string]*column.Vector) map[string]*column.Vector {
	if values[clockKey] != nil {
		return maps.Clone(values)
	}
	return FrozenAt(values, time.Now())
}

// FrozenAt is Frozen at a given moment.
func FrozenAt(values map[string]*column.Vector, moment time.Time) map[string]*column.Vector {
	frozen := map[string]*column.Vector{}
	maps.Copy(frozen, values)
	frozen[clockKey] = column.Moment(moment.Truncate(time.Millisecond))
	return frozen
}
