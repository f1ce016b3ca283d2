package workspace

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Findable is a task or a component, with what it can be found by.
type Findable struct {
	// View shows it.
	View View
	Name string
	Kind spec.Kind
	// Facts are the tables, files, columns and other settings that it names.
	Facts []Fact
}

// Fact is a text, with a label that says what it is to a task or component.
type Fact struct{ Label, Text string }

// Findables lists the project's tasks and components, those of the canvas being shown first.
func (w *Workspace) Findables() (all []Findable) {
	for _, pkg := range w.project.Packages {
		for task := range pkg.AllTasks() {
			found := Findable{View: View{Package: pkg.Name}, Name: task.Name}
			if kind, err := control.KindNamed(task.Kind); err == nil {
				found.Kind, found.Facts = kind.Kind, settingFacts(kind.Kind, task.Settings)
			}
			all = append(all, found)
			view := View{Package: pkg.Name, Task: task.Name, Tab: DataFlowTab}
			for _, node := range cmp.Or(view.graph(w.analysis), &flow.Graph{}).Nodes {
				found := Findable{View: view, Name: node.Name}
				if node.Kind != nil {
					found.Kind, found.Facts = node.Kind.Kind, append(columnFacts(node), settingFacts(node.Kind.Kind, node.Component.Settings)...)
				}
				all = append(all, found)
			}
		}
	}
	distance := func(f Findable) int {
		return slices.Index([]bool{f.View.SameCanvas(w.view), f.View.Package == w.view.Package, true}, true)
	}
	slices.SortStableFunc(all, func(a, b Findable) int { return distance(a) - distance(b) })
	return all
}

func settingFacts(kind spec.Kind, raw json.RawMessage) (facts []Fact) {
	settings, _ := kind.Decode(raw)
	for _, field := range spec.Fields(settings) {
		switch field.Value().(type) {
		case spec.Bool, spec.Count, spec.TypeName:
		default:
			if field.Text() != "" && field.Choices() == nil {
				facts = append(facts, Fact{cmp.Or(field.Label(), field.Key), strings.Join(strings.Fields(field.Text()), " ")})
			}
		}
	}
	return facts
}

// columnFacts has what the settings may leave unsaid: the table or file, and the columns that a component brings in or writes.
func columnFacts(node *flow.Node) (facts []Fact) {
	if node.Dataset != nil {
		facts = append(facts, Fact{map[bool]string{false: "Reads", true: "Writes"}[node.Kind.Role == flow.Destinations], node.Dataset.Label()})
	}
	var arriving []string
	for _, input := range node.Inputs {
		arriving = append(arriving, input.Columns.Names()...)
	}
	if node.Kind.Role == flow.Destinations {
		for _, name := range arriving {
			facts = append(facts, Fact{"Receives column", name})
		}
	} else if len(node.Plan.Outputs) > 0 {
		for _, name := range node.Plan.Outputs[0].Columns.Names() {
			if !slices.Contains(arriving, name) {
				facts = append(facts, Fact{"Adds column", name})
			}
		}
	}
	return facts
}
