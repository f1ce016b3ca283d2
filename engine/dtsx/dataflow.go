package dtsx

import (
	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// pipeline converts one data flow.
type pipeline struct {
	task  *project.Task
	names names
	// feeds has the output that leads to each input, by the input's refId.
	feeds map[string]*element
	wired map[*element]bool
	// read has the lineage ids that some component reads.
	read map[string]bool
	// counted has the variables that a Row Count sets.
	counted map[spec.VariableName]bool
	streams map[*element]stream
	cards   []*card
}

var componentProperty = lazyPattern(`^\[(.*)\]\.\[([^\]]*)\]$`)

func (p *part) dataFlow(t *project.Task) {
	t.Kind, p.shapes[t.Name] = project.DataFlow, map[string]column.Schema{}
	f := &pipeline{task: t, names: names{}, feeds: map[string]*element{}, wired: map[*element]bool{}, read: map[string]bool{},
		counted: map[spec.VariableName]bool{}, streams: map[*element]stream{}}
	data := p.element.data()
	ports := map[string]*element{}
	for e := range data.walk() {
		switch e.name {
		case "inputColumn":
			f.read[e.attr("lineageId")] = true
		case "input", "output":
			ports[e.attr("refId")] = e
		}
	}
	for _, path := range data.all("paths", "path") {
		if from := ports[path.attr("startId")]; from != nil && ports[path.attr("endId")] != nil {
			f.feeds[path.attr("endId")], f.wired[from] = from, true
		} else {
			p.lose("the path %q was dropped, as one of its ends is missing", path.attr("name"))
		}
	}
	steps := map[*element]*step{}
	components := data.all("components", "component")
	for _, e := range components {
		steps[e] = &step{pipeline: f, part: p.newPart(e, spec.Problem{Task: t.Name, Component: f.names.claim(e.attr("name"), "Component")})}
		for property := range p.expressions {
			if match := componentProperty().FindStringSubmatch(property); match != nil && match[1] == e.attr("name") {
				steps[e].expressions[match[2]] = p.take(property)
			}
		}
	}
	var visit func(e *element)
	visit = func(e *element) {
		if s := steps[e]; s != nil {
			delete(steps, e)
			for _, input := range e.all("inputs", "input") {
				if from := f.feeds[input.attr("refId")]; from != nil {
					visit(from.parent.parent)
				}
			}
			s.run()
		}
	}
	for _, e := range components {
		visit(e)
	}
	t.Layout, t.Notes = arrange(f.cards, p.plans.notes[p.element.attr("refId")])
}
