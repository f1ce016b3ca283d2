package project

import (
	"encoding/json"
	"errors"
)

// Literal is a JSON string, number or boolean, kept as written so that no
// digit is lost and saving does not change its form.
type Literal struct {
	Text string
	// Bare is true for a number or boolean, which is written without quotes.
	Bare bool
}

// LiteralOf returns text as a bare literal if it spells a JSON number or boolean.
func LiteralOf(text string) Literal {
	var bare Literal
	if json.Unmarshal([]byte(text), &bare) == nil && bare.Bare && bare.Text == text {
		return bare
	}
	return Literal{Text: text}
}

// MarshalJSON implements json.Marshaler.
func (l Literal) MarshalJSON() ([]byte, error) {
	if l.Bare {
		return []byte(l.Text), nil
	}
	return Compact(l.Text), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (l *Literal) UnmarshalJSON(data []byte) error {
	*l = Literal{}
	switch data[0] {
	case '"':
		return json.Unmarshal(data, &l.Text)
	case '{', '[', 'n':
		return errors.New("expected text, a number, true or false")
	}
	*l = Literal{Text: string(data), Bare: true}
	return nil
}
