package editor

import (
	"reflect"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
)

// formRows returns the lines of a form for every setting but those with the keys to skip.
func (s *session) formRows(settings any, changed func(complete bool), skip ...string) (rows []fyne.CanvasObject) {
	for _, member := range project.FieldsOf(reflect.TypeOf(settings).Elem()) {
		if !slices.Contains(skip, member.Key) {
			rows = append(rows, s.settingRow(settings, member.Key, changed))
		}
	}
	return rows
}

// settingRow returns the part of a form for one top-level setting, which may be a list or a group.
func (s *session) settingRow(settings any, key string, changed func(complete bool)) fyne.CanvasObject {
	object := reflect.ValueOf(settings).Elem()
	members := project.FieldsOf(object.Type())
	member := members[slices.IndexFunc(members, func(m project.Field) bool { return m.Key == key })]
	switch value := object.FieldByIndex(member.Index); value.Kind() {
	case reflect.Slice:
		list, columns := s.settingList(value, member.Tag, changed)
		// A list of several columns needs the label's room too.
		if columns > 2 {
			return kit.VBox(4, label(member.Tag.Get("label")), list, kit.NewHint(member.Tag.Get("help")))
		}
		return labelled(member.Tag.Get("label"), list, member.Tag.Get("help"))
	case reflect.Struct:
		return kit.VBox(gap, s.formRows(value.Addr().Interface(), changed)...)
	}
	return s.fieldRow(spec.FieldOf(settings, key), changed)
}

// settingList edits a slice of scalars or of structs of them. It works on a copy of each item, and stores them all after any change.
func (s *session) settingList(slice reflect.Value, tag reflect.StructTag, changed func(complete bool)) (content fyne.CanvasObject, columns int) {
	shape := shapeOf(slice.Type().Elem(), tag)
	var items []reflect.Value
	for i := range slice.Len() {
		items = append(items, shape.wrap(slice.Index(i)))
	}
	store := func(complete bool) {
		slice.SetZero()
		for _, item := range items {
			slice.Set(reflect.Append(slice, shape.unwrap(item)))
		}
		changed(complete)
	}
	list := itemList[reflect.Value]{
		add: "Add", ordered: true, changed: func() { store(true) },
		fresh: func() reflect.Value { return reflect.New(shape.form) },
		cells: func(item *reflect.Value) (cells []fyne.CanvasObject) {
			for _, field := range ownFields(item.Interface()) {
				cells = append(cells, s.fieldControl(field, "", store))
			}
			return cells
		},
	}
	for _, field := range ownFields(reflect.New(shape.form).Interface()) {
		var c listColumn
		if shape.form == shape.item {
			c.title = field.Label()
		}
		if _, isBool := field.Value().(spec.Bool); isBool {
			c.width = max(rowHeight, kit.NewHeading(c.title).MinSize().Width)
		}
		for _, choice := range field.Choices() {
			const arrowAndPadding = 48
			c.width = max(c.width, label(choice.Label).MinSize().Width+arrowAndPadding)
		}
		list.columns = append(list.columns, c)
	}
	return newItemList(s, &items, list).content, len(list.columns)
}

func ownFields(item any) []spec.Field { return slices.DeleteFunc(spec.Fields(item), spec.Field.InList) }

// itemShape presents the items of any list as structs of settings: a scalar gets one of its own, with the list's tag.
type itemShape struct{ item, form reflect.Type }

var literalType = reflect.TypeFor[project.Literal]()

func shapeOf(item reflect.Type, tag reflect.StructTag) itemShape {
	scalar := item
	if item == literalType {
		scalar = reflect.TypeFor[spec.Value]()
	} else if item.Kind() == reflect.Struct {
		return itemShape{item, item}
	}
	return itemShape{item, reflect.StructOf([]reflect.StructField{{Name: "Item", Type: scalar, Tag: tag}, {Name: "Written", Type: item}})}
}

// wrap returns a pointer to a copy of an item, in the shape's form.
func (s itemShape) wrap(item reflect.Value) reflect.Value {
	copied := reflect.New(s.form)
	switch form := copied.Elem(); s.item {
	case s.form:
		form.Set(item)
	case literalType:
		form.Field(0).SetString(item.Interface().(project.Literal).Text)
		form.Field(1).Set(item)
	default:
		form.Field(0).Set(item)
	}
	return copied
}

func (s itemShape) unwrap(wrapped reflect.Value) reflect.Value {
	switch form := wrapped.Elem(); s.item {
	case s.form:
		return form
	case literalType:
		// A number that was written as text stays text until it is edited.
		if text := form.Field(0).String(); text != form.Field(1).Interface().(project.Literal).Text {
			return reflect.ValueOf(project.LiteralOf(text))
		}
		return form.Field(1)
	default:
		return form.Field(0)
	}
}
