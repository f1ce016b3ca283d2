package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
)

// DecodeError is a fault in JSON text and the byte offset at which it stands.
type DecodeError struct {
	Offset  int64
	Message string
}

func (e *DecodeError) Error() string { return e.Message }

// Decode fills target from JSON. Unlike json.Unmarshal it refuses unknown,
// miscased and repeated keys, any of which would lose what the user wrote.
func Decode(data []byte, target any) error {
	var syntax *json.SyntaxError
	if err := json.Unmarshal(data, new(json.RawMessage)); errors.As(err, &syntax) {
		return &DecodeError{syntax.Offset, "this is not valid JSON: " + syntax.Error()}
	}
	walker := shapeChecker{json.NewDecoder(bytes.NewReader(data)), new(int)}
	if err := walker.check(reflect.TypeOf(target), "the top level"); err != nil {
		return err
	}
	return json.Unmarshal(data, target)
}

// shapeChecker walks valid JSON beside the Go type that it is to fill.
type shapeChecker struct {
	*json.Decoder
	// items counts those of the lists and maps so far.
	items *int
}

func (c shapeChecker) fail(format string, args ...any) error {
	return &DecodeError{c.InputOffset(), fmt.Sprintf(format, args...)}
}

func (c shapeChecker) check(t reflect.Type, place string) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	opener, wanted := json.Delim('{'), "an object in { }"
	switch {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return c.checkScalar(t, place)
	case t.Kind() == reflect.Slice:
		opener, wanted = '[', "a list in [ ]"
	case t.Kind() != reflect.Struct && t.Kind() != reflect.Map:
		return c.checkScalar(t, place)
	}
	token, err := c.Token()
	if err != nil || token == nil {
		return err
	}
	if token != opener {
		return c.fail("%s must be %s", place, wanted)
	}
	seen := map[string]bool{}
	for c.More() {
		if t.Kind() != reflect.Struct {
			if *c.items++; *c.items > mostItems {
				return c.fail("the lists have more than %d items in all; keep packages in files of their own", mostItems)
			}
		}
		if opener == '[' {
			err = c.check(t.Elem(), "each item of "+place)
		} else {
			err = c.checkMember(t, seen)
		}
		if err != nil {
			return err
		}
	}
	_, err = c.Token()
	return err
}

func (c shapeChecker) checkMember(t reflect.Type, seen map[string]bool) error {
	token, err := c.Token()
	if err != nil {
		return err
	}
	key := token.(string)
	if seen[key] {
		return c.fail("the key %q is given twice", key)
	}
	seen[key] = true
	place := fmt.Sprintf("%q", key)
	if t.Kind() == reflect.Map {
		return c.check(t.Elem(), place)
	}
	for _, member := range FieldsOf(t) {
		if member.Key == key {
			return c.check(member.Type, place)
		}
	}
	return c.fail("unknown key %q%s", key, Suggest(key, KeysOf(reflect.New(t).Interface())))
}

func (c shapeChecker) checkScalar(t reflect.Type, place string) error {
	err := c.Decode(reflect.New(t).Interface())
	var mismatch *json.UnmarshalTypeError
	switch {
	case err == nil:
		return nil
	case !errors.As(err, &mismatch):
		return c.fail("%s: %v", place, err)
	case t.Kind() == reflect.String:
		return c.fail("%s must be text in quotes", place)
	case t.Kind() == reflect.Bool:
		return c.fail("%s must be true or false", place)
	case t.Kind() == reflect.Float64:
		return c.fail("%s must be a number", place)
	}
	return c.fail("%s must be a whole number", place)
}
