package sqldb

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"sluice/engine/column"
)

// Stored is a server's column or parameter: the type that it is read as, and what else limits its values.
// Servers and their drivers cut, wrap and round without a word, so nothing reaches them unchecked.
type Stored struct {
	column.Column
	// Declared is its type in SQL.
	Declared string
	// Min and Max, unless both are zero, bound a value's word.
	Min, Max int64
	// Grain, if set, is what times round to.
	Grain column.Grain
	// Single is set for a float of 32 bits.
	Single bool
	// Check, if set, says why a value cannot be stored, once it is rounded.
	Check func(v *column.Vector, row int) error
}

// RefuseNUL adds to the check on text that it has no U+0000.
func (s *Stored) RefuseNUL() {
	if earlier := s.Check; s.Type.Kind == column.Text {
		s.Check = func(v *column.Vector, row int) error {
			if bytes.IndexByte(v.Bytes(row), 0) >= 0 {
				return errors.New("it has the character U+0000")
			} else if earlier != nil {
				return earlier(v, row)
			}
			return nil
		}
	}
}

// Fitted is an Encoder that makes values fit their columns, reusing its memory from call to call.
type Fitted struct {
	// Vectors has the values as the columns would hold them. Those at fault are undefined.
	Vectors []*column.Vector
	fitters []fitter
}

// NewFitted returns the encoder for one goroutine. round lets numbers lose digits.
func NewFitted(columns []Stored, round bool) *Fitted {
	f := &Fitted{Vectors: make([]*column.Vector, len(columns))}
	for _, c := range columns {
		f.fitters = append(f.fitters, fitter{stored: c, converter: column.Converter{To: c.Column, Round: round}})
	}
	return f
}

// Encode implements Encoder.
func (f *Fitted) Encode(vectors []*column.Vector, faults *column.Faults) {
	for i, v := range vectors {
		f.Vectors[i] = f.fitters[i].fit(v, faults)
	}
}

// FitValues returns a statement's arguments as its parameters would hold them.
func FitValues(parameters []Stored, arguments []*column.Vector) ([]*column.Vector, error) {
	var faults column.Faults
	fitted := NewFitted(parameters, false)
	if fitted.Encode(arguments, &faults); len(faults.List) > 0 {
		return nil, fmt.Errorf("for %s, %s", faults.List[0].Column, faults.List[0].Message)
	}
	return fitted.Vectors, nil
}

type fitter struct {
	stored    Stored
	converter column.Converter
	rounded   column.Vector
}

func (f *fitter) fit(v *column.Vector, faults *column.Faults) *column.Vector {
	s := &f.stored
	if v = f.converter.Convert(v, faults); s.Grain != 0 {
		v = f.round(v, faults)
	}
	bounded := s.Min != 0 || s.Max != 0
	if !bounded && !s.Single && s.Check == nil {
		return v
	}
	isWideNumber := v.Type.Kind == column.Decimal && v.Type.Wide()
	for row, word := range v.Words {
		var err error
		switch {
		case v.IsNull(row):
		case bounded && (word < s.Min || word > s.Max || isWideNumber && v.Highs[row] != word>>63):
			err = s.outOfRange()
		case s.Single:
			err = f.checkSingle(math.Float64frombits(uint64(word)), faults)
		case s.Check != nil:
			err = s.Check(v, row)
		}
		if err != nil {
			faults.Add(row, s.Name, column.BadValue, fmt.Sprintf("%s does not fit the type %s: %v", v.Describe(row), s.Declared, err))
		}
	}
	return v
}

func (s *Stored) outOfRange() error {
	ends := column.Vector{Type: s.Type}
	ends.AppendWords(s.Min, min(s.Min>>63, 0))
	ends.AppendWords(s.Max, 0)
	return fmt.Errorf("it holds %s to %s", ends.String(0), ends.String(1))
}

func (f *fitter) round(v *column.Vector, faults *column.Faults) *column.Vector {
	f.rounded.Reset(v.Type)
	f.rounded.AppendRows(v, v.Len())
	for row, ticks := range v.Words {
		if f.rounded.Words[row] = f.stored.Grain.Round(ticks, v.Type.Kind); f.rounded.Words[row] != ticks {
			faults.Rounded++
		}
	}
	return &f.rounded
}

func (f *fitter) checkSingle(value float64, faults *column.Faults) error {
	switch single := float32(value); {
	case float64(single) == value || math.IsNaN(value) || Widen(single) == value:
	case math.IsInf(float64(single), 0):
		return errors.New("it is too large")
	case f.converter.Round:
		faults.RoundedNumbers++
	default:
		return errors.New("that keeps only about 7 digits; use a wider type, or set roundDecimals")
	}
	return nil
}

// Widen returns the float that has the same shortest spelling, so that a real's 0.1 stays 0.1.
func Widen(single float32) float64 {
	var spelling [24]byte
	wide, _ := strconv.ParseFloat(string(strconv.AppendFloat(spelling[:0], float64(single), 'e', -1, 32)), 64)
	return wide
}
