package sqlserver

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
)

// field is a column or parameter.
type field struct {
	name string
	sqlType
	// collation is empty unless it is text, and codePage matters only if that is not Unicode.
	collation   string
	codePage    int
	notNull     bool
	onBabelfish bool
}

const ticksPerMillisecond = column.TicksPerSecond / 1000

func (f field) stored() sqldb.Stored {
	s := sqldb.Stored{Column: column.Column{Name: f.name, Type: f.engineType()}, Declared: f.String()}
	switch f.sqlType.name {
	case "tinyint":
		s.Max = math.MaxUint8
	case "smallint":
		s.Min, s.Max = math.MinInt16, math.MaxInt16
	case "int", "smallmoney":
		s.Min, s.Max = math.MinInt32, math.MaxInt32
	case "money":
		s.Min, s.Max = math.MinInt64, math.MaxInt64
	case "real", "float":
		s.Single, s.Check = f.is("real"), checkFinite
	case "time", "datetime2":
		s.Grain = column.GrainOf(f.scale)
	case "datetimeoffset":
		s.Grain, s.Check = column.GrainOf(f.scale), checkOffset
	case "datetime":
		s.Grain, s.Min, s.Max = 300, column.TicksAt(1753, time.January, 1), column.TicksAt(10000, time.January, 1)-3*ticksPerMillisecond
	case "smalldatetime":
		s.Grain, s.Min, s.Max = 1, column.TicksAt(1900, time.January, 1), column.TicksAt(2079, time.June, 7)-column.TicksPerMinute
		s.Check = checkWholeMinute
	default:
		if s.Check = f.sizeCheck(); f.onBabelfish {
			// That character would spoil a whole bulk copy there.
			s.RefuseNUL()
		}
	}
	return s
}

func storedOf(fields []field) []sqldb.Stored {
	stored := make([]sqldb.Stored, len(fields))
	for i, f := range fields {
		stored[i] = f.stored()
	}
	return stored
}

func checkFinite(v *column.Vector, row int) error {
	if f := math.Float64frombits(uint64(v.Words[row])); math.IsNaN(f) || math.IsInf(f, 0) {
		return errors.New("SQL Server has no NaN and no infinity")
	}
	return nil
}

func checkOffset(v *column.Vector, row int) error {
	const mostMinutes = 14 * 60
	switch year := v.Time(row).UTC().Year(); {
	case max(v.Highs[row], -v.Highs[row]) > mostMinutes:
		return errors.New("its offset is more than 14 hours")
	case year < 1 || year > 9999:
		return errors.New("in UTC it is outside the years 1 to 9999")
	}
	return nil
}

func checkWholeMinute(v *column.Vector, row int) error {
	if v.Words[row]%column.TicksPerMinute != 0 {
		return errors.New("that keeps no seconds")
	}
	return nil
}

// plainName matches a collation's name, which goes into SQL unquoted.
var plainName = regexp.MustCompile(`^\w+$`)

// isStagedAsText reports whether the server would now and then get the last digit of a binary value wrong.
func (f field) isStagedAsText() bool {
	return f.onBabelfish && (f.is("time") || f.is("decimal", "numeric") && f.precision == column.MaxPrecision)
}

// declareStaged returns the type of the staging column. It has the field's collation, so that the two can be compared.
func (f field) declareStaged() string {
	staged := f.staged()
	switch {
	case f.isStagedAsText():
		return nvarchar(2 * column.MaxPrecision).String()
	case !staged.is("nvarchar"):
		return staged.String()
	case plainName.MatchString(f.collation):
		return staged.String() + " COLLATE " + f.collation
	}
	return staged.String() + " COLLATE DATABASE_DEFAULT"
}

// valueOf returns the SQL that makes a value of the field from one that is staged. Without
// the cast, a varchar's index could go unused, and a datetime's .003 would not equal itself.
func (f field) valueOf(staged string) string {
	if f.is("tinyint", "smallint", "int", "char", "varchar", "datetime", "smalldatetime", "real", "money", "smallmoney", "binary", "xml") || f.isCLR() || f.isStagedAsText() {
		return fmt.Sprintf("CAST(%s AS %s)", staged, f)
	}
	return staged
}

func (f field) comparison(staged string) sqldb.Comparison {
	c := sqldb.Comparison{Name: quote(f.name), Staged: staged, Value: f.valueOf(staged)}
	theirs, ours := "t."+c.Name, c.Value
	c.Same = theirs + " = " + ours
	if !f.engineType().Variable() {
		if f.is("datetimeoffset") {
			c.Alike = fmt.Sprintf("DATEPART(tzoffset, %s) = DATEPART(tzoffset, %s)", theirs, ours)
		}
		return c
	}
	if f.hasEquals() {
		c.Finds = c.Same
	}
	exactly := func(value string) string {
		value = fmt.Sprintf("CAST(%s AS %s)", value, f.staged())
		if f.staged().is("nvarchar") {
			value += " COLLATE Latin1_General_BIN2"
		}
		return value
	}
	// = takes no notice of spaces or zero bytes at the end, which matter unless the type adds them itself.
	if c.Same = exactly(theirs) + " = " + exactly(ours); !f.is("char", "nchar", "binary") {
		c.Same += fmt.Sprintf(" AND DATALENGTH(%s) = DATALENGTH(%s)", exactly(theirs), exactly(ours))
	}
	return c
}

func namesIn(fields []field) []string {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	return names
}

// listOf joins something said of each field.
func listOf(fields []field, say func(i int, f field) string) string {
	items := make([]string, len(fields))
	for i, f := range fields {
		items[i] = say(i, f)
	}
	return strings.Join(items, ", ")
}
