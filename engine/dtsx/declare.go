package dtsx

import (
	"cmp"
	"strings"
	"time"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// The types of variables by their COM codes, and of project parameters by their .NET ones. Text is empty.
var (
	variantTypes = map[int]string{2: "int", 3: "int", 4: "float", 5: "float", 6: "decimal(19,4)", 7: "datetime", 8: "", 11: "bool", 14: "decimal(28,10)",
		16: "int", 17: "int", 18: "int", 19: "int", 20: "int", 21: "int"}
	dotNetTypes = map[int]string{3: "bool", 5: "int", 6: "int", 7: "int", 8: "int", 9: "int", 10: "int", 11: "int", 12: "int", 13: "float", 14: "float",
		15: "decimal(28,10)", 16: "datetime"}
)

// declareParameters adds the parameters of the SSIS project, ahead of any name that the import makes up.
func (k *pkg) declareParameters() {
	for _, e := range k.folder.declared {
		v := &value{source: e, id: e.property("ID"), qualified: "$Project::" + e.attr("Name"), saved: e.property("Value"), isParameter: true}
		v.Type, v.Description = dotNetTypes[number(e.property("DataType"))], e.property("Description")
		k.folder.parameters[v.qualified] = v
		k.declare(v, isTrue(e.property("Sensitive")))
	}
	k.folder.declared = nil
	for e := range k.root.walk() {
		if e.name == "ExecutePackageTask" {
			k.bindParameters(e)
		}
	}
}

// bindParameters notes which parameters of a child are given values, since those must become variables.
func (k *pkg) bindParameters(call *element) {
	child := k.files[k.calledFile(call)]
	if child == nil {
		return
	}
	child.inherit(call)
	for _, assignment := range call.all("ParameterAssignment") {
		child.targets["$Package::"+assignment.first("ParameterName").text()] = true
	}
}

func (k *pkg) declareValues() {
	k.findTargets()
	k.configure()
	k.checkInherited()
	for e := range k.root.walk() {
		v := &value{source: e, id: e.attr("DTSID"), Parameter: project.Parameter{Description: e.attr("Description")}}
		code := e.attr("DataType")
		switch {
		case e.name == "PackageParameter":
			v.qualified, v.saved = "$Package::"+e.attr("ObjectName"), e.property("ParameterValue")
			v.isParameter = !k.targets[v.qualified]
		case e.name == "Variable" && e.parent.name == "Variables" && e.attr("Namespace") != "System":
			v.qualified, v.saved, code = qualify(e), e.first("VariableValue").text(), e.first("VariableValue").attr("DataType")
			if isTrue(e.attr("EvaluateAsExpression")) {
				v.formula = strings.TrimSpace(e.attr("Expression"))
			}
		default:
			continue
		}
		var typed bool
		v.Type, typed = variantTypes[number(code)]
		v.object, v.assigned = !typed, k.targets[v.qualified] || k.targets[bareName(v.qualified)]
		v.isParameter = v.isParameter || k.configured[e] && !v.assigned && !v.object && v.formula == ""
		k.values, k.scopes[e.parent.parent] = append(k.values, v), append(k.scopes[e.parent.parent], v)
		k.declare(v, isTrue(e.attr("Sensitive")))
	}
}

var assignedVariable = lazyPattern(`^\s*@\[?([^\]=]+?)\]?\s*:?=[^=]`)

// findTargets notes the variables that something sets.
func (k *pkg) findTargets() {
	for e := range k.root.walk() {
		targets := strings.Split(e.attr("ReadWriteVariables")+","+e.property("ReadWriteVariables"), ",")
		targets = append(targets, e.attr("VariableName"), e.property("VariableName"), e.attr("StandardOutputVariable"), e.attr("StandardErrorVariable"))
		if e.name == "ResultBinding" || e.name == "ParameterBinding" && e.attr("ParameterDirection") != "Input" {
			targets = append(targets, e.attr("DtsVariableName"))
		}
		for _, attribute := range []string{"Expression", "InitExpression", "AssignExpression"} {
			targets = append(targets, nth(assignedVariable().FindStringSubmatch(e.attr(attribute)), 1))
		}
		for _, target := range targets {
			k.targets[strings.TrimSpace(target)] = true
		}
		if e.name == "ForEachVariableMapping" && strings.Contains(e.parent.parent.first("ForEachEnumerator").attr("CreationName"), "FileEnumerator") {
			k.filePaths[e.attr("VariableName")] = true
		}
	}
}

// declare names a value and reads its default.
func (k *pkg) declare(v *value, sensitive bool) {
	wanted := cmp.Or(strings.Trim(notName().ReplaceAllString(bareName(v.qualified), "_"), " "), "value")
	v.secret = sensitive || v.Type == "" && !v.object && k.secrets.has(v.qualified)
	if v.secret && !v.assigned && !strings.Contains(v.formula, "@") {
		v.isParameter, v.formula = true, ""
	}
	if v.secret {
		v.saved = ""
	} else if v.Default = k.literal(v); windowsPath().MatchString(v.saved) && v.formula == "" {
		v.holds(kindOfPath(v.saved))
	}
	if !v.isParameter {
		v.Name = k.variableNames.claimAmong(wanted, "%s_%d", k.parameters)
		k.variables.add(v.Name)
		return
	}
	if k.parameters.has(wanted) || k.variables.has(wanted) {
		wanted = notIdentifier().ReplaceAllString(k.result.Name, "_") + "_" + wanted
	}
	if v.Name = k.parameters.claimAmong(wanted, "%s_%d", k.variables); v.kind != "" {
		v.Default.Text, v.suffix = cutSeparator(v.saved)
	}
	k.Project.Parameters = append(k.Project.Parameters, v.Parameter)
}

var notName = lazyPattern(`[^\pL\pN _]`)

func (k *pkg) literal(v *value) *project.Literal {
	text := v.saved
	switch v.Type {
	case "":
		return &project.Literal{Text: text}
	case "bool":
		text = string(spec.BoolOf(isTrue(text)))
	case "datetime":
		if _, err := time.Parse("3:04:05 PM", text); err == nil {
			// A time alone is on the day from which COM counts.
			text = "12/30/1899 " + text
		}
		for _, layout := range []string{"1/2/2006 3:04:05 PM", "1/2/2006 15:04:05", "1/2/2006", "2006-01-02T15:04:05.9999999Z07:00"} {
			if moment, err := time.Parse(layout, text); err == nil {
				text = moment.Format("2006-01-02 15:04:05.999")
			}
		}
	}
	t, _ := column.ParseType(v.Type)
	if _, err := column.ParseValue(text, t); err != nil {
		k.whole.lose("the value of %s was dropped: %v", v.qualified, err)
		return nil
	}
	return new(project.LiteralOf(text))
}
