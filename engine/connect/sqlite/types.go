package sqlite

import (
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
