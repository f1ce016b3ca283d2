package dtsx

import (
	"maps"
	"slices"

	"sluice/engine/control"
	"sluice/project"
)

// inheritance is a variable of a child package that starts with the value of one of its parent's.
type inheritance struct {
	from     string
	variable *element
}

var qualifiedName = lazyPattern(`[\pL_]\w*::[^\]\r\n,;"]+`)

// inherit declares the variables around a parent's call that the package uses without declaring them, as SSIS lets a child do.
func (k *pkg) inherit(call *element) {
	k.hasParent = true
	undeclared := map[string]bool{}
	for e := range k.root.walk() {
		for _, text := range []string{e.content, e.attr("Expression"), e.attr("EvalExpression"), e.attr("DtsVariableName"), e.attr("SqlStatementSource"), e.attr("VariableName")} {
			for _, name := range qualifiedName().FindAllString(text, -1) {
				undeclared[name] = true
			}
		}
	}
	for e := range k.root.walk() {
		delete(undeclared, qualify(e))
	}
	for scope := call; scope != nil && len(undeclared) > 0; scope = scope.parent {
		for _, e := range scope.all("Variables", "Variable") {
			if !undeclared[qualify(e)] || e.attr("Namespace") == "System" {
				continue
			}
			delete(undeclared, qualify(e))
			list := &element{name: "Variables", parent: k.root}
			copied := &element{name: e.name, attributes: slices.Clone(e.attributes), parent: list}
			copied.set("EvaluateAsExpression", "False")
			copied.children = []*element{{name: "VariableValue", parent: copied}}
			if saved := e.first("VariableValue"); saved != nil {
				copied.children[0].attributes, copied.children[0].content = saved.attributes, saved.content
			}
			list.children, k.root.children = []*element{copied}, append(k.root.children, list)
			k.inherited, k.borrowed[qualify(e)] = append(k.inherited, inheritance{qualify(e), copied}), true
		}
	}
}

func qualify(variable *element) string {
	return variable.attr("Namespace") + "::" + variable.attr("ObjectName")
}

// checkInherited is called once the package's own targets are known, and makes targets of the variables that parents set.
func (k *pkg) checkInherited() {
	for _, name := range slices.Sorted(maps.Keys(k.borrowed)) {
		if k.targets[name] {
			k.whole.lose("it sets its parent's variable %s, and now sets only its own copy", name)
		}
	}
	for _, given := range k.inherited {
		k.targets[qualify(given.variable)] = true
	}
}

// bequests returns the values that an Execute Package task gives for what its child inherits.
func (p *part) bequests(child *pkg) (values []control.PassedValue) {
	for _, given := range child.inherited {
		target := nth(child.values, slices.IndexFunc(child.values, func(v *value) bool { return v.source == given.variable }))
		switch {
		case target == nil || target.formula != "":
		case p.find(given.from) == nil:
			p.ask("%s takes %s from its parent, and there is none here, so it keeps its saved value", child.result.Name, given.from)
		default:
			values = append(values, control.PassedValue{Variable: target.Name, Value: project.Literal{Text: embed(p.reference(given.from))}})
		}
	}
	return values
}
