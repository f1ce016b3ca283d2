package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/connect/xmlfile"
	"sluice/engine/spec"
	"sluice/engine/transform"
)

// xmlSource makes a source for each output that has a path.
func (s *step) xmlSource() {
	var path string
	switch name := s.element.property("XMLDataVariable"); s.element.property("AccessMode") {
	case "1":
		s.value(name).holds(File)
		path = embed(s.reference(name))
	case "2":
		s.refuse("it reads its XML from a variable")
	default:
		path = s.pathSetting("XMLData", s.element.property("XMLData"), File, s.place.Component)
	}
	// The schema only gave it its columns.
	s.take("XMLSchemaDefinition")
	elementOf := func(output *element) string {
		return bareName(cmp.Or(output.property("RowsetID"), output.attr("name")))
	}
	for _, output := range slices.DeleteFunc(s.ordinary(), func(e *element) bool { return !s.isWired(e) }) {
		r := s.readColumns(output, plain)
		settings := &xmlfile.Settings{Path: spec.FilePath(path), Element: plain(elementOf(output)), ErrorHandling: r.handling}
		for i, c := range r.columns {
			read, f := xmlfile.Column{Name: c.Name, Type: c.Type}, r.rows.fields[i]
			if owner, isKey := strings.CutSuffix(c.Name, "_Id"); isKey && f.typ.Kind.Exact() && slices.ContainsFunc(s.ordinary(), func(e *element) bool { return elementOf(e) == owner }) {
				read.Name, read.From = owner, xmlfile.FromNumber
			} else if c.Name == "text" || c.Name == settings.Element+"_Text" {
				read.From = xmlfile.FromText
			}
			read.As = as(f, read.Name)
			settings.Columns = append(settings.Columns, read)
		}
		r.rows.from = s.addFor(output, xmlfile.SourceKind, settings).from
		if r.later != nil {
			r.rows = s.convert(r.rows, r.later, transform.Spelling{DecimalMark: "."}, "lenient")
		}
		s.outputs[output] = r.rows
	}
	if s.own < 0 {
		s.refuse("none of its outputs has a path")
	}
}
