package sqlite

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sluice/engine/column"
)

// affinity is how a column changes the values stored in it.
type affinity uint8

const (
	keepsAll affinity = iota
	makesText
	makesNumbers
	makesReals
)

// affinityOf follows section 3.1 of SQLite's "Datatypes", in its order.
func affinityOf(declared string) affinity {
	declared = strings.ToUpper(declared)
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(declared, part) })
	}
	switch {
	case has("INT"):
		return makesNumbers
	case has("CHAR", "CLOB", "TEXT"):
		return makesText
	case has("BLOB") || declared == "":
		return keepsAll
	case has("REAL", "FLOA", "DOUB"):
		return makesReals
	}
	return makesNumbers
}

var declaration = regexp.MustCompile(`^([^(]*?)\s*(?:\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\).*|\(.*)?$`)

var namedKinds = map[string]column.Kind{
	"BOOL": column.Bool, "BOOLEAN": column.Bool, "BIT": column.Bool,
	"DATE": column.Date, "TIME": column.Time,
	"DATETIME": column.DateTime, "DATETIME2": column.DateTime, "SMALLDATETIME": column.DateTime, "TIMESTAMP": column.DateTime,
	"DATETIMETZ": column.DateTimeTZ, "DATETIMEOFFSET": column.DateTimeTZ, "TIMESTAMPTZ": column.DateTimeTZ, "TIMESTAMP WITH TIME ZONE": column.DateTimeTZ,
	"UUID": column.UUID, "GUID": column.UUID, "UNIQUEIDENTIFIER": column.UUID,
	"BLOB": column.Bytes, "BINARY": column.Bytes, "VARBINARY": column.Bytes,
}

var integerName = regexp.MustCompile(`\b(TINY|SMALL|MEDIUM|BIG)?INT(EGER|\d+)?\b`)

// typeOf returns the type that a declaration stands for, or false if it says too little.
func typeOf(declared string) (column.Type, bool) {
	parts := declaration.FindStringSubmatch(strings.ToUpper(strings.Join(strings.Fields(declared), " ")))
	name := parts[1]
	size, _ := strconv.Atoi(parts[2])
	scale, _ := strconv.Atoi(parts[3])
	if kind, ok := namedKinds[name]; ok {
		return column.Of(kind), true
	}
	switch name {
	case "MONEY", "SMALLMONEY":
		return column.Type{Kind: column.Decimal, Precision: 19, Scale: 4}, true
	case "DECIMAL", "NUMERIC", "NUMBER", "DEC", exactDecimal:
		if size >= 1 && size <= column.MaxPrecision && scale <= size {
			return column.Type{Kind: column.Decimal, Precision: uint8(size), Scale: uint8(scale)}, true
		}
	}
	switch stores := affinityOf(declared); {
	case integerName.MatchString(name):
		return column.Of(column.Int), true
	case stores == makesText:
		return column.Type{Length: int32(min(size, math.MaxInt32))}, true
	case stores == makesReals:
		return column.Of(column.Float), true
	}
	return column.Type{}, false
}

const (
	// exactDecimal declares a decimal that is stored as text, and so keeps every digit.
	exactDecimal = "DECIMAL_TEXT"
	// realDigits is how many digits SQLite keeps of a number that is not an integer.
	realDigits = 15
)

func (dialect) Declare(t column.Type) string {
	switch {
	case t.Kind == column.Decimal && t.Precision > realDigits:
		return fmt.Sprintf("%s(%d,%d)", exactDecimal, t.Precision, t.Scale)
	case t.Length > 0:
		return fmt.Sprintf("VARCHAR(%d)", t.Length)
	}
	if name, ok := map[column.Kind]string{column.Int: "INTEGER", column.Float: "REAL", column.Bool: "BOOLEAN", column.Bytes: "BLOB"}[t.Kind]; ok {
		return name
	}
	return strings.ToUpper(t.String())
}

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
