package dtsx

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sluice/engine/connect/placeholder"
	"sluice/engine/control"
	"sluice/project"
)

// original reports that the part stays a placeholder, and returns what that is to hold.
func (p *part) original(was string, e *element) placeholder.Original {
	p.lose("it stays a placeholder (%s): %s", was, p.refusal)
	var code, rest strings.Builder
	describe(e, "", &code, &rest)
	text := secretInCode().ReplaceAllString(code.String(), `${1}"`+removed+`"`) + rest.String()
	return placeholder.Original{Was: plain(was), Reason: plain(printable(p.refusal)), Text: plain(strings.ReplaceAll(text, "\r\n", "\n"))}
}

func (p *part) placeholderTask(was string, e *element) project.Task {
	task := project.Task{Name: p.place.Task}
	define(&task, control.Placeholder, new(p.original(was, e)))
	p.became(was, task.Kind)
	return task
}

// What is left out of an original's text: the designer's bookkeeping, what has been converted by itself, and a
// program's arguments, which may hold a password.
var (
	dullAttributes = []string{"refId", "DTSID", "TaskContact", "contactInfo", "description", "lineageId", "externalMetadataColumnId", "UITypeEditor", "typeConverter", "Arguments"}
	dullElements   = []string{"Executables", "PrecedenceConstraints", "EventHandlers", "Variables", "BinaryItem", "externalMetadataColumns"}
)

// describe writes a script's own source files to code, and the rest of an element as an outline.
func describe(e *element, indent string, code, rest *strings.Builder) {
	addFile := func(name, text string) {
		file := strings.ReplaceAll(name, `\`, "/")
		if kind := extension(file); (kind == ".cs" || kind == ".vb") && path.Dir(file) == "." && !strings.HasSuffix(stem(file), "Wrapper") {
			fmt.Fprintf(code, "---- %s ----\n%s\n\n", file, strings.TrimSpace(text))
		}
	}
	switch {
	case e == nil || slices.Contains(dullElements, e.name) || e.attr("name") == "BinaryCode" || e.attr("Name") == "Arguments":
		return
	case e.name == "ProjectItem":
		addFile(e.attr("Name"), e.content)
		return
	case e.attr("name") == "SourceCode":
		// It lists each file's name, perhaps its encoding, and its text.
		items := e.all("arrayElements", "arrayElement")
		for i, item := range items {
			if next := nth(items, i+1).text(); strings.HasPrefix(next, "UTF") && len(next) < 10 {
				addFile(item.content, nth(items, i+2).text())
			} else if !strings.Contains(item.content, "\n") {
				addFile(item.content, next)
			}
		}
		return
	}
	rest.WriteString(indent + e.name)
	for _, attribute := range e.attributes {
		if name := attribute.Name.Local; attribute.Value != "" && attribute.Name.Space != "xmlns" && !slices.Contains(dullAttributes, name) {
			fmt.Fprintf(rest, " %s=\"%s\"", name, attribute.Value)
		}
	}
	if text := strings.TrimSpace(e.content); text != "" {
		rest.WriteString(": " + text)
	}
	rest.WriteString("\n")
	for _, child := range e.children {
		describe(child, indent+"  ", code, rest)
	}
}

// placeholder throws away what the step has made, and puts a placeholder with the original's wires and columns in its place.
func (s *step) placeholder(was string) {
	s.reset()
	settings, kind := &placeholder.Settings{Original: s.original(was, s.element)}, placeholder.Destination
	inputs, ports := s.inputs(), names{}
	for _, output := range s.element.all("outputs", "output") {
		if !s.isWired(output) && (isTrue(output.attr("isErrorOut")) || isTrue(output.attr("dangling"))) {
			continue
		}
		port := placeholder.Output{Name: ports.claim(output.attr("name"), "Output")}
		var rows stream
		if output.attr("synchronousInputId") != "" && len(inputs) > 0 {
			port.Passes, rows = yes, inputs[0]
		}
		for _, e := range output.all("outputColumns", "outputColumn") {
			f := s.addField(&rows, e)
			port.Columns = append(port.Columns, placeholder.Column{Name: f.name, Type: typeName(f.typ)})
		}
		if !isTrue(output.attr("isErrorOut")) {
			kind = placeholder.Transform
		}
		rows.from, rows.output = s.place.Component, port.Name
		settings.Outputs, s.outputs[output] = append(settings.Outputs, port), rows
	}
	if len(inputs) == 0 {
		kind = placeholder.Source
	}
	s.add(kind, settings, inputs...)
}
