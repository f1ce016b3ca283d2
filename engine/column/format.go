package column

import "cmp"

// DateOrder says how to read a date such as 04/05/2026.
type DateOrder uint8

// The date orders. AnyOrder refuses dates that depend on one.
const (
	AnyOrder DateOrder = iota
	DayFirst
	MonthFirst
)

// Format is what cannot be told from one value alone. The zero Format reads
// point decimals and dates that start with the year or name the month.
type Format struct {
	// Mark is the decimal mark, '.' or ','. Setting it lets the other one group thousands.
	Mark  byte
	Order DateOrder
	// Disputed is set where Mark is open and some of the text has decimal commas. 1.234 is then refused, whatever its type.
	Disputed bool
}

// DateOrders has the date orders by the names that settings give them.
var DateOrders = map[string]DateOrder{"dmy": DayFirst, "mdy": MonthFirst}

// NamedFormat returns the format that a connection's settings name. Any other word, such as auto, leaves its part open.
func NamedFormat(decimalMark, dateOrder string) Format {
	format := Format{Order: DateOrders[dateOrder]}
	if len(decimalMark) == 1 {
		format.Mark = decimalMark[0]
	}
	return format
}

// Or returns the format with its open parts taken from another.
func (f Format) Or(other Format) Format {
	return Format{Mark: cmp.Or(f.Mark, other.Mark), Order: cmp.Or(f.Order, other.Order), Disputed: f.Disputed || other.Disputed}
}

// MixedWith returns what holds for a column that has text of both formats.
func (f Format) MixedWith(other Format) Format {
	if f.Order != other.Order {
		f.Order = AnyOrder
	}
	if f.Disputed = f.Disputed || other.Disputed; f.Mark != other.Mark {
		f.Mark, f.Disputed = 0, f.Disputed || f.Mark == ',' || other.Mark == ','
	}
	return f
}

// MixedWithText is MixedWith for one text that a user wrote. Most, such as 0 or none, read the same in any format.
func (f Format) MixedWithText(text []byte) Format {
	var shown Evidence
	if shown.ObserveText(text); !shown.Telling() {
		return f
	}
	return f.MixedWith(shown.Format)
}
