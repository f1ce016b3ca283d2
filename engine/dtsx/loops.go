package dtsx

import (
	"cmp"
	"slices"

	"sluice/engine/control"
	"sluice/engine/expr"
	"sluice/engine/spec"
	"sluice/project"
)

func (p *part) forLoop(t *project.Task) {
	if tolerates(p.element) {
		p.lose("it went on after a failed pass, and now ends there")
	}
	translated := func(attribute string) spec.Expression {
		return spec.Expression(p.translate(p.element.attr(attribute), reading{}))
	}
	define(t, control.ForLoop, &control.ForSettings{Start: translated("InitExpression"), While: translated("EvalExpression"), Step: translated("AssignExpression")})
}

// enumerated returns a property of a Foreach Loop's enumerator, which keeps each in an element of its own.
func enumerated(enumerator *element, name string) string {
	for e := range enumerator.data().walk() {
		if value := e.attr(name); value != "" {
			return value
		}
	}
	return ""
}

func (p *part) foreachLoop(t *project.Task) {
	enumerator, s := p.element.first("ForEachEnumerator"), &control.ForeachSettings{}
	p.addExpressions(enumerator)
	var results []numbered
	for _, mapping := range p.element.all("ForEachVariableMappings", "ForEachVariableMapping") {
		results = append(results, numbered{number(mapping.attr("ValueIndex")), p.target(mapping.attr("VariableName"))})
	}
	switch class := className(enumerator); class {
	case "ForEachFileEnumerator":
		p.overFiles(s, enumerator, results)
	case "ForEachItemEnumerator":
		p.overItems(s, enumerator, results)
	case "ForEachADOEnumerator":
		p.overRows(s, enumerator, results)
	case "":
		p.refuse("it has no enumerator yet")
	default:
		p.refuse("Sluice loops over files, rows and lists, and has no %s", spaced(class))
	}
	if absorbs(p.element) {
		s.OnFailure = "ignore"
	} else if tolerates(p.element) {
		s.OnFailure = "continue"
	}
	define(t, control.ForeachLoop, s)
}

func (p *part) overItems(s *control.ForeachSettings, enumerator *element, results []numbered) {
	s.Over = "list"
	for _, result := range results {
		s.Variables = append(s.Variables, spec.VariableName(result.variable))
	}
	for _, item := range enumerator.data().all("FEIEItem") {
		var values []spec.Value
		for _, result := range results {
			saved := nth(item.children, result.position)
			text := plain(saved.attr("Value"))
			if text != "" && slices.ContainsFunc(p.values, func(v *value) bool { return v.secret && v.Name == result.variable }) {
				// Should the loop stay a placeholder, its text must not have it either.
				saved.set("Value", removed)
				text = "${" + p.passwordParameter("an item") + "}"
			}
			p.reportRemoved(text, "an item")
			values = append(values, spec.Value(text))
		}
		s.Items = append(s.Items, control.Item{Values: values})
	}
}

func (p *part) overFiles(s *control.ForeachSettings, enumerator *element, results []numbered) {
	s.Folder = spec.FilePath(p.pathSetting("Directory", enumerated(enumerator, "Folder"), Folder, p.place.Task))
	s.Subfolders = spec.Bool(p.setting("Recurse", string(spec.BoolOf(isTrue(enumerated(enumerator, "Recurse"))))))
	// On Windows that also matches a name without a dot.
	if s.Mask, s.IgnoreCase = p.setting("FileSpec", enumerated(enumerator, "FileSpec")), yes; s.Mask == "*.*" {
		s.Mask = "*"
	}
	targets := map[int]*spec.VariableName{0: &s.PathVariable, 1: &s.NameVariable, 2: &s.StemVariable}
	target := cmp.Or(targets[number(enumerated(enumerator, "FileNameRetrievalType"))], &s.PathVariable)
	*target = spec.VariableName(nth(results, 0).variable)
	for _, v := range p.values {
		if slices.ContainsFunc(results[min(len(results), 1):], func(other numbered) bool { return other.variable == v.Name && v.Name != results[0].variable }) {
			p.note("the variable %s took the file too, and now follows %s", v.Name, results[0].variable)
			v.Expression, v.Default, v.formula = expr.VariableName(results[0].variable), nil, ""
		}
	}
}

// numbered is a variable that takes the column in a position.
type numbered struct {
	position int
	variable string
}

// inOrder returns results by position, with a spare variable for each column that none takes.
func (p *part) inOrder(results []numbered) (ordered []control.Result) {
	slices.SortStableFunc(results, func(a, b numbered) int { return a.position - b.position })
	for _, result := range results {
		if result.position < len(ordered) || result.position > mostParts {
			p.refuse("it puts a column into several variables")
			break
		}
		for len(ordered) < result.position {
			ordered = append(ordered, control.Result{Variable: p.spareVariable()})
		}
		ordered = append(ordered, control.Result{Variable: result.variable})
	}
	return ordered
}

// spareVariable declares one that nothing reads.
func (k *pkg) spareVariable() string {
	name := k.variableNames.claimAmong("unused", "%s_%d", k.parameters)
	k.variables.add(name)
	k.result.Variables = append(k.result.Variables, project.Parameter{Name: name})
	return name
}
