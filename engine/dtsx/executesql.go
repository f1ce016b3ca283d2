package dtsx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sluice/engine/connect/excel"
	"sluice/engine/connect/sqlserver"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

var (
	// sqlToken matches what may hide a marker or name, and the markers and names themselves.
	sqlToken   = lazyPattern(`(?s)--[^\n]*|/\*.*?\*/|'[^']*'|"[^"]*"|\[[^\]]*\]|@+[\pL\pN_#$]+|\?`)
	sqlComment = lazyPattern(`(?s)--[^\n]*|/\*.*?\*/|[\s;]+`)
)

func (p *part) executeSQL(t *project.Task) {
	data := p.element.data()
	bindings := data.all("ResultBinding")
	switch result := strings.TrimPrefix(data.attr("ResultType"), "ResultSetType_"); {
	case len(bindings) == 0 || result != "SingleRow" && result != "Rowset" && result != "XML":
		bindings = nil
	case result == "XML":
		p.refuse("it gathers its result as XML")
	case result == "Rowset" && !p.readsObject(bindings[0].attr("DtsVariableName"), nil):
		p.note("nothing in the package reads %s, so its rows are no longer kept", bindings[0].attr("DtsVariableName"))
		bindings = nil
	case result == "Rowset":
		i := slices.IndexFunc(p.element.parent.children, func(loop *element) bool { return p.fillerOf(loop) == p.element })
		if i < 0 {
			p.refuse("it keeps its rows in %s, and Sluice has no variables of the type Object", bindings[0].attr("DtsVariableName"))
			return
		}
		p.note("its query has moved into the loop %s, which leaves it an empty Sequence", p.element.parent.children[i].attr("ObjectName"))
		t.Kind, p.expressions = control.Sequence.Name, nil
		return
	}
	if data.attr("Connection")+data.attr("SqlStatementSource") == "" && len(p.expressions) == 0 {
		p.ask("it had neither a connection nor a statement yet, so it became an empty Sequence")
		t.Kind = control.Sequence.Name
		return
	}
	s := p.statement()
	if s.SQLExpression == "" && s.SQLFile == "" && sqlComment().ReplaceAllString(string(s.SQL), "") == "" {
		p.note("it has no statement, so it became an empty Sequence")
		t.Kind = control.Sequence.Name
		return
	}
	var positional []numbered
	var named []control.Result
	for _, binding := range bindings {
		name, variable := binding.attr("ResultName"), p.target(binding.attr("DtsVariableName"))
		if position, err := strconv.Atoi(name); err == nil {
			positional = append(positional, numbered{position, variable})
		} else {
			named = append(named, control.Result{Column: plain(name), Variable: variable})
		}
	}
	s.Results, s.FirstRow = append(p.inOrder(positional), named...), spec.BoolOf(bindings != nil)
	define(t, control.ExecuteSQL, s)
}

// statement returns an Execute SQL task's connection, SQL and parameters.
func (p *part) statement() *control.ExecuteSQLSettings {
	data := p.element.data()
	c := p.connect(sqlserver.ConnectionKind, data.attr("Connection"))
	if c.kind == excel.ConnectionKind {
		p.refuse("Sluice runs no SQL on a workbook; an Excel Destination makes its sheet itself")
	}
	s, source := &control.ExecuteSQLSettings{Connection: c.name}, data.attr("SqlStatementSource")
	switch data.attr("SqlStmtSourceType") {
	case "Variable":
		s.SQLExpression = spec.Expression(p.reference(source))
	case "FileConnection":
		s.SQLFile = spec.FilePath(embed(p.filePath(source, File)))
	default:
		if text := p.take("SqlStatementSource"); text != "" {
			s.SQLExpression = spec.Expression(p.translate(text, reading{}))
		} else {
			s.SQL = p.sql(source)
		}
	}
	p.checkDialect(c, flow.Selection{Query: s.SQL})
	if seconds := number(data.attr("TimeOut")); seconds > 0 {
		p.ask("it gave up after %d seconds, and now waits; sluice run --time-limit limits a whole run", seconds)
	}
	bindings := data.all("ParameterBinding")
	isProcedure := isTrue(cmp.Or(data.attr("IsStoredProc"), data.attr("IsStoredProcedure")))
	switch byName := strings.HasPrefix(c.manager.attr("CreationName"), "ADO.NET") && !strings.Contains(source, "?"); {
	case s.SQL == "" && (isProcedure || byName && bindings != nil):
		p.refuse("its SQL comes from elsewhere and takes its parameters by name, and Sluice's takes them through ?")
	case isProcedure:
		s.SQL, bindings = procedureCall(s.SQL, bindings)
	case byName:
		s.SQL, bindings = withMarkers(s.SQL, bindings)
	default:
		bindings = byPosition(bindings)
		if len(bindings) == 0 {
			break
		} else if markers := p.mostMarkers(s.SQL, s.SQLExpression); s.SQLFile == "" && markers < len(bindings) {
			p.note("parameters for which its SQL has no ? were left out")
			bindings = bindings[:markers]
		}
	}
	for _, binding := range bindings {
		s.Parameters = append(s.Parameters, project.Literal{Text: embed(p.reference(binding.attr("DtsVariableName")))})
	}
	return s
}

func (p *part) sql(text string) spec.SQL {
	p.reportRemoved(text, "its SQL")
	return spec.SQL(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
}

var (
	opensTransaction = lazyPattern(`(?i)\bbegin\s+(distributed\s+)?tran`)
	endsTransaction  = lazyPattern(`(?i)\b(commit|rollback)\b`)
	temporaryTable   = lazyPattern(`(?i)\b(table|into)\s+\[?#`)
)

// keepSession deals with tasks that rely on RetainSameConnection, as each has a session of its own unless they share a transaction.
func (k *pkg) keepSession() {
	for e := range k.root.walk() {
		if e.name != "SqlTaskData" || !isTrue(k.manager(e.attr("Connection")).data().attr("Retain")) {
			continue
		}
		if sql := e.attr("SqlStatementSource"); opensTransaction().MatchString(sql) != endsTransaction().MatchString(sql) {
			k.whole.lose("its tasks begin and end a transaction on a retained connection, which no longer holds; put them in a Sequence that is a transaction instead")
		} else if temporaryTable().MatchString(sql) {
			k.result.Transaction = true
			k.whole.ask("it is now one transaction, so that its tasks share the temporary tables of a retained connection")
		}
	}
}
