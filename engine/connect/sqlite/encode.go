package sqlite

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"sluice/engine/column"
)

// encoder turns values into what the driver binds, for a column of some affinity.
type encoder struct {
	stores  affinity
	scratch []byte
}

// encode returns the row's value, or an error if the column would store something else.
func (e *encoder) encode(v *column.Vector, row int) (driver.Value, error) {
	if v.IsNull(row) {
		return nil, nil
	}
	switch word := v.Words[row]; v.Type.Kind {
	case column.Int, column.Bool:
		return word, nil
	case column.Float:
		f := math.Float64frombits(uint64(word))
		if math.IsNaN(f) {
			return nil, errors.New("SQLite would store it as NULL")
		}
		return f, nil
	case column.Bytes:
		return append([]byte{}, v.Bytes(row)...), nil
	}
	e.scratch = v.AppendText(e.scratch[:0], row)
	text := string(e.scratch)
	switch {
	case e.stores < makesNumbers:
		return text, nil
	case v.Type.Kind == column.Decimal:
		return storedDecimal(text)
	case v.Type.Kind == column.Text && numberSpelling.MatchString(text) && !survivesAsNumber(text):
		return nil, errors.New("the column would store it as a number, spelt differently; declare the column TEXT")
	}
	return text, nil
}

func storedDecimal(text string) (driver.Value, error) {
	whole, fraction, _ := strings.Cut(text, ".")
	fraction = strings.TrimRight(fraction, "0")
	if fraction == "" {
		if n, err := strconv.ParseInt(whole, 10, 64); err == nil {
			return n, nil
		}
	}
	if len(text) > realDigits && len(strings.Trim(whole+fraction, "-0")) > realDigits {
		return nil, fmt.Errorf("the column would keep only %d of its digits; declare it %s(p,s)", realDigits, exactDecimal)
	}
	return strconv.ParseFloat(text, 64)
}

// numberSpelling matches the text that numeric affinity turns into a number.
var numberSpelling = regexp.MustCompile(`^[\s\v]*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[\s\v]*$`)

// survivesAsNumber reports whether text that is stored as a number reads back the same.
func survivesAsNumber(text string) bool {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return strconv.FormatInt(n, 10) == text
	}
	number, err := column.ParseValue(text, column.Of(column.Float))
	return err == nil && len(text) <= realDigits+1 && strings.Contains(text, ".") && number.String(0) == text
}

// bind returns the driver's form of values that are compared or computed with, not stored by us.
func bind(dst []driver.NamedValue, vectors []*column.Vector, row int) []driver.NamedValue {
	for _, v := range vectors {
		// A decimal goes as a number where that keeps its digits, so that it compares as one.
		e := encoder{stores: keepsAll}
		value, _ := e.encode(v, row)
		if text, ok := value.(string); ok && v.Type.Kind == column.Decimal {
			if number, err := storedDecimal(text); err == nil {
				value = number
			}
		}
		dst = append(dst, driver.NamedValue{Ordinal: len(dst) + 1, Value: value})
	}
	return dst
}
