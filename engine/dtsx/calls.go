package dtsx

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"sluice/engine/control"
	"sluice/project"
)

func (p *part) executePackage(t *project.Task) {
	data, s := p.element.data(), &control.ExecutePackageSettings{}
	child := p.files[p.calledFile(data)]
	switch text, reference := p.take("PackageName"), data.first("Connection").text(); {
	case p.manager(reference).first("PropertyExpression") != nil:
		s.Package = control.PackageName(embed(fmt.Sprintf(`REPLACE(REVERSE(TOKEN(REVERSE(%s), "/\\", 1)), ".dtsx", "")`, p.filePath(reference, File))))
		p.ask("an expression names the file of the package to run, which must be in this project")
		if child != nil {
			child.called = true
		}
	case text != "":
		s.Package = control.PackageName(embed(`REPLACE(` + p.translate(text, reading{}) + `, ".dtsx", "")`))
		p.ask("an expression names the package to run, which must be in this project")
	case child == nil:
		p.refuse("the package that it runs, %s, was not imported", cmp.Or(data.first("PackageName").text(),
			p.manager(data.first("Connection").text()).data().attr("ConnectionString"), "which has no name"))
		return
	default:
		if s.Package, child.called = control.PackageName(child.result.Name), true; !isTrue(p.element.attr("Disabled")) {
			p.calls = append(p.calls, child)
		}
	}
	for _, assignment := range data.all("ParameterAssignment") {
		var target *value
		name := assignment.first("ParameterName").text()
		if child != nil {
			target = child.whole.find("$Package::" + name)
		}
		if target == nil {
			p.refuse("it gives a value to %s, which is no parameter of the package that it runs", name)
			return
		}
		given := embed(p.reference(assignment.first("BindedVariableOrParameterName").text()))
		s.Values = append(s.Values, control.PassedValue{Variable: target.Name, Value: project.Literal{Text: given}})
	}
	if child != nil {
		s.Values = append(s.Values, p.bequests(child)...)
	}
	define(t, control.ExecutePackage, s)
}

// calledFile returns the file of the package that an Execute Package task's data names, or "".
func (k *pkg) calledFile(call *element) string {
	name := call.first("PackageName").text()
	if manager := k.manager(call.first("Connection").text()); manager.attr("CreationName") == "FILE" {
		name = manager.data().attr("ConnectionString")
	} else if manager != nil {
		// It is stored in a server, under a name with no extension.
		name += ".dtsx"
	}
	if extension(name) != ".dtsx" {
		return ""
	}
	return k.source.find(path.Clean(k.folder.path), baseName(name))
}

// checkCalls finds a package that would run itself.
func (k *pkg) checkCalls() {
	reached := map[*pkg]bool{}
	for waiting := slices.Clone(k.calls); len(waiting) > 0; waiting = waiting[1:] {
		if next := waiting[0]; !reached[next] {
			reached[next], waiting = true, append(waiting, next.calls...)
		}
	}
	if reached[k] {
		k.whole.lose("it runs itself, directly or through other packages, which Sluice refuses; use a loop")
	}
}
