package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/spec"
)

// field is a column on a path. SSIS knows it by its lineage id, and lets names repeat; Sluice knows it by its name.
type field struct {
	// id is empty for one that SSIS does not have there.
	id, name, original string
	typ                column.Type
	// sortKey is its position among the keys that the rows are sorted by, negative if descending, and flags how it compares.
	sortKey, flags int
}

func (f field) input() spec.InputColumn { return spec.InputColumn(f.name) }

func (f field) reference() string { return expr.ColumnName(f.name) }

// stream is an output of a converted component, and all the columns that it has.
type stream struct {
	from, output string
	fields       []field
}

// append leaves alone the streams that share the fields.
func (s *stream) append(f field) { s.fields = append(slices.Clip(s.fields), f) }

func (s *stream) schema() (columns column.Schema) {
	for _, f := range s.fields {
		columns = append(columns, column.Column{Name: f.name, Type: f.typ})
	}
	return columns
}

func (s *stream) unusedName(name string) string {
	return column.UnusedName(cmp.Or(strings.TrimSpace(printable(name)), "Column"), s.schema().Names())
}

// named returns the only column that the original knew by a name, perhaps in brackets and after its component's, or nil.
func (s *stream) named(name string) (found *field) {
	if _, after, qualified := strings.Cut(name, "].["); qualified {
		name = after
	}
	for i, f := range s.fields {
		if f.id != "" && f.original == strings.Trim(name, "[]") {
			if found != nil {
				return nil
			}
			found = &s.fields[i]
		}
	}
	return found
}

// replace puts a field in the place of the one with that name.
func (s *stream) replace(name string, f field) {
	s.fields = slices.Clone(s.fields)
	if i := slices.IndexFunc(s.fields, func(other field) bool { return other.name == name }); i >= 0 {
		s.fields[i] = f
	}
}

func lineage(reference string) string {
	if id, embedded := strings.CutPrefix(reference, "#{"); embedded {
		return strings.TrimSuffix(id, "}")
	}
	return strings.TrimPrefix(reference, "#")
}

// field returns the column that a lineage id stands for. A dead id is mended if its name still finds one column, as SSIS's designer offers to.
func (p *part) field(in *stream, reference string) field {
	id, name := lineage(reference), ""
	if in == nil {
		in = &stream{}
	}
	if i := slices.IndexFunc(in.fields, func(f field) bool { return f.id == id }); i >= 0 && id != "" {
		return in.fields[i]
	}
	for _, e := range p.element.all("inputs", "input", "inputColumns", "inputColumn") {
		if e.attr("lineageId") == id {
			name = cmp.Or(e.attr("cachedName"), e.attr("name"))
		}
	}
	if f := in.named(name); f != nil {
		p.ask("its reference to the column %s was dead, and now means the input column of that name", name)
		return *f
	}
	p.refuse("it uses a column that does not reach it: %s", cmp.Or(name, id[strings.LastIndex(id, "[")+1:]))
	return field{name: "Missing"}
}

// origin returns the column that an input column reads.
func (s *step) origin(in stream, inputColumn *element) field {
	return s.field(&in, inputColumn.attr("lineageId"))
}

// addField adds an output column to some rows. If its name is taken it gets the component's ahead of it, as SSIS shows it.
func (s *step) addField(rows *stream, e *element) field {
	f := field{id: e.attr("lineageId"), original: e.attr("name"), typ: typeOf(e), sortKey: number(e.attr("sortKeyPosition")), flags: number(e.attr("comparisonFlags"))}
	if f.name = rows.unusedName(f.original); f.name != strings.TrimSpace(f.original) && e.parent.parent.attr("synchronousInputId") != "" {
		f.name = rows.unusedName(s.place.Component + "." + f.original)
	}
	rows.append(f)
	return f
}

// as returns the setting that gives a column its name, which is empty if it has that anyway.
func as(f field, otherwise string) string {
	if f.name == otherwise {
		return ""
	}
	return f.name
}

// at returns the same rows at another output of their component.
func (s stream) at(output string) stream {
	s.output = output
	return s
}

// relabel makes a field the one that an output column stands for.
func (s *stream) relabel(f field, e *element) {
	f.id, f.original, f.sortKey, f.flags = e.attr("lineageId"), e.attr("name"), number(e.attr("sortKeyPosition")), number(e.attr("comparisonFlags"))
	s.replace(f.name, f)
}

// put replaces the field of that name, or else adds it.
func (s *stream) put(f field) {
	if slices.Contains(s.schema().Names(), f.name) {
		s.replace(f.name, f)
	} else {
		s.append(f)
	}
}
