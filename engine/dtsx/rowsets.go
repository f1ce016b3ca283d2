package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/control"
	"sluice/engine/transform"
)

// readsObject reports whether a loop or script in the package reads a variable of the type Object.
func (k *pkg) readsObject(name string, except *element) bool {
	for e := range k.root.walk() {
		uses := strings.Join([]string{e.attr("VarName"), e.attr("VariableName"), e.attr("ReadOnlyVariables"), e.attr("ReadWriteVariables"),
			e.property("ReadOnlyVariables"), e.property("ReadWriteVariables")}, ",")
		if e != except && slices.ContainsFunc(strings.Split(uses, ","), func(use string) bool { return bareName(use) == bareName(name) }) {
			return true
		}
	}
	return false
}

// recordset converts a Recordset Destination that only ends a path, as under a data viewer.
func (s *step) recordset() {
	name := s.element.property("VariableName")
	if s.readsObject(name, nil) {
		s.refuse("it keeps its rows in %s, and Sluice has no variables of the type Object; write them to a table, and loop over its rows", name)
	}
	s.note("nothing in the package reads %s, so it became a Multicast with no paths", name)
	s.add(transform.Multicast, &struct{}{}, s.input())
}

// overRows gives the loop the query of the Execute SQL task that filled its variable.
func (p *part) overRows(s *control.ForeachSettings, enumerator *element, results []numbered) {
	filler := p.fillerOf(p.element)
	if filler == nil || enumerated(enumerator, "EnumType") == "EnumerateTables" {
		p.refuse("its rows come from %s, and Sluice has no variables of the type Object; give a Foreach Loop the query instead", enumerated(enumerator, "VarName"))
		return
	}
	q := p.newPart(filler, p.place)
	query := q.statement()
	q.refuseOtherExpressions()
	p.refusal = cmp.Or(p.refusal, q.refusal)
	s.Over, s.Connection, s.Parameters, s.Results = "rows", query.Connection, query.Parameters, p.inOrder(results)
	s.Query, s.QueryExpression, s.QueryFile = query.SQL, query.SQLExpression, query.SQLFile
}

// fillerOf returns the Execute SQL task whose rows a loop goes through, if the query can move into the
// loop: nothing else mentions the variable, and the loop is all that follows the task.
func (k *pkg) fillerOf(loop *element) (filler *element) {
	name := enumerated(loop.first("ForEachEnumerator"), "VarName")
	if name == "" {
		return nil
	}
	arrows := loop.parent.parent.all("PrecedenceConstraints", "PrecedenceConstraint")
	for _, task := range loop.parent.children {
		if task.data().first("ResultBinding").attr("DtsVariableName") != name || isTrue(task.attr("Disabled")) {
			continue
		}
		for _, arrow := range arrows {
			if from, to := arrow.attr("From") == task.attr("refId"), arrow.attr("To") == loop.attr("refId"); from && to {
				filler = task
			} else if from {
				return nil
			}
		}
	}
	if filler != nil && k.readsObject(name, loop.first("ForEachEnumerator").data()) {
		return nil
	}
	return filler
}
