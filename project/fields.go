package project

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Field is a field of a struct, and its key in JSON.
type Field struct {
	Key string
	reflect.StructField
}

// knownFields has what FieldsOf has found, by type. Settings are decoded at every planning.
var knownFields sync.Map

// FieldsOf returns the fields of a struct that have a key, in order. They must not be changed.
func FieldsOf(t reflect.Type) (members []Field) {
	if known, found := knownFields.Load(t); found {
		return known.([]Field)
	}
	for _, field := range reflect.VisibleFields(t) {
		if key := KeyOf(field); key != "" {
			members = append(members, Field{key, field})
		}
	}
	knownFields.Store(t, members)
	return members
}

// KeysOf lists the keys that Decode takes for a pointer to a struct.
func KeysOf(target any) (keys []string) {
	for _, member := range FieldsOf(reflect.TypeOf(target).Elem()) {
		keys = append(keys, member.Key)
	}
	slices.Sort(keys)
	return keys
}

// KeyOf returns the JSON key of a struct field, or "" if its tag gives none.
func KeyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}
