package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/sqlserver"
	"sluice/engine/connect/xmlfile"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/engine/transform"
	"sluice/project"
)

// step converts one component, perhaps into several: its own, and helpers around that.
type step struct {
	*part
	*pipeline
	components []project.Component
	paths      []project.Path
	outputs    map[*element]stream
	// own is the position of its own component, or -1 until that is added.
	own int
	// unfit is the rows that a helper rejected ahead of that, if any can be. They belong on the same error output.
	unfit *stream
}

func (s *step) reset() {
	s.components, s.paths, s.outputs, s.own = nil, nil, map[*element]stream{}, -1
}

func (s *step) run() {
	s.reset()
	was, convert := componentKind(componentClass(s.element))
	convert(s)
	for _, output := range s.element.all("outputs", "output") {
		if _, made := s.outputs[output]; !made && s.isWired(output) {
			s.refuse("Sluice has nothing like its output %q", output.attr("name"))
		}
	}
	if s.refuseOtherExpressions(); s.refusal != "" || s.own < 0 {
		s.placeholder(was)
	}
	s.became(was, s.components[s.own].Kind)
	for output, rows := range s.outputs {
		s.streams[output] = rows
	}
	s.task.Components, s.task.Paths = append(s.task.Components, s.components...), append(s.task.Paths, s.paths...)
	for i, component := range s.components {
		c := s.plans.card(s.element.attr("refId"), component.Name, size{cardWidth, cardHeight})
		// Each helper gets a row of its own, for which the rest makes room.
		if c.y += float64(i-s.own) * 17; strings.HasSuffix(component.Name, "("+errorNumbers+")") {
			// The error output is at the right.
			c.x += cardWidth + gapX
		} else if component.Kind == xmlfile.SourceKind.Name {
			// Its sources stand side by side.
			c.x, c.y = c.x+float64(i), c.y-float64(i-s.own)*17
		}
		s.cards = append(s.cards, c)
	}
}

func (s *step) isWired(output *element) bool { return s.wired[output] }

// add adds the step's own component, and returns its first output with the first input's columns.
func (s *step) add(kind *flow.Kind, settings any, inputs ...stream) stream {
	rows := s.wire(s.place.Component, kind, settings, inputs)
	s.own = len(s.components) - 1
	return rows
}

// help is add for a helper, which is named after what it does.
func (s *step) help(does string, kind *flow.Kind, settings any, inputs ...stream) stream {
	return s.wire(s.names.claim(s.place.Component+" ("+does+")", ""), kind, settings, inputs)
}

// addFor adds one of several components, each of which stands for an output. The first is the step's own.
func (s *step) addFor(output *element, kind *flow.Kind, settings any, inputs ...stream) stream {
	if s.own < 0 {
		return s.add(kind, settings, inputs...)
	}
	return s.help(output.attr("name"), kind, settings, inputs...)
}

func (s *step) wire(name string, kind *flow.Kind, settings any, inputs []stream) stream {
	for i, in := range inputs {
		path := project.Path{From: in.from, Output: in.output, To: name, Input: nth(kind.Inputs, i).Name}
		if in.from == "" {
			continue
		}
		if slices.Contains(s.paths, path) {
			// A component takes the rows of one output only once.
			path.From, path.Output = s.help("again", transform.Multicast, &struct{}{}, in).from, ""
		}
		s.paths = append(s.paths, path)
	}
	s.components = append(s.components, project.Component{Name: name, Kind: kind.Name, Settings: spec.Encode(settings)})
	return stream{from: name, fields: nth(inputs, 0).fields}
}

// inputs returns the rows of each input that has a path.
func (s *step) inputs() (streams []stream) {
	for _, input := range s.element.all("inputs", "input") {
		if rows, fed := s.streams[s.feeds[input.attr("refId")]]; fed {
			streams = append(streams, rows)
		}
	}
	return streams
}

// input returns the rows of the only input.
func (s *step) input() stream {
	inputs := s.inputs()
	if len(inputs) == 0 {
		return remembered(s.element.first("inputs", "input"))
	}
	return inputs[0]
}

// remembered returns the columns that an input had before its path was deleted, so that the component keeps its settings.
func remembered(input *element) (rows stream) {
	for _, e := range input.all("inputColumns", "inputColumn") {
		cached := &element{}
		for _, name := range []string{"DataType", "Length", "Precision", "Scale"} {
			cached.set(strings.ToLower(name[:1])+name[1:], e.attr("cached"+name))
		}
		rows.append(field{id: e.attr("lineageId"), name: rows.unusedName(e.attr("cachedName")), original: e.attr("cachedName"), typ: typeOf(cached)})
	}
	return rows
}

func (s *step) inputColumns() []*element {
	return s.element.all("inputs", "input", "inputColumns", "inputColumn")
}

// ordinary lists the outputs but for the error output.
func (s *step) ordinary() []*element {
	return slices.DeleteFunc(s.element.all("outputs", "output"), func(e *element) bool { return isTrue(e.attr("isErrorOut")) })
}

func (s *step) output() *element { return nth(s.ordinary(), 0) }

func columnsOf(output *element) []*element { return output.all("outputColumns", "outputColumn") }

// externals lists the columns of the table or file at an input or output.
func externals(port *element) []*element {
	return port.all("externalMetadataColumns", "externalMetadataColumn")
}

// external returns the column of the table or file that a column is mapped to, or nil.
func external(e *element) *element {
	columns, id := externals(e.parent.parent), e.attr("externalMetadataColumnId")
	return nth(columns, slices.IndexFunc(columns, func(other *element) bool { return id != "" && other.attr("refId") == id }))
}

func (s *step) connection(likely *flow.ConnectionKind) *connection {
	e := s.element.first("connections", "connection")
	return s.connect(cmp.Or(likely, sqlserver.ConnectionKind), e.attr("connectionManagerID"), e.attr("connectionManagerRefId"))
}

// expect notes the columns that the original's metadata gives its table or file.
func (s *step) expect(columns []*element) {
	var schema column.Schema
	for _, e := range columns {
		schema = append(schema, column.Column{Name: e.attr("name"), Type: typeOf(e)})
	}
	s.shapes[s.task.Name][s.place.Component] = schema
}

// discard marks an output of the last component added, whose rows the original dropped.
func (s *step) discard(output string) {
	s.components[len(s.components)-1].Discard = []string{output}
}
