package dtsx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sluice/engine/column"
	"sluice/engine/control"
	"sluice/engine/expr"
	"sluice/engine/spec"
	"sluice/project"
)

// token is a piece of an SSIS expression, and the space before it.
type token struct{ space, text string }

var tokenPattern = lazyPattern(`(?s)(\s*)("(?:[^"\\]|\\.)*"|#\{.*?(?:\]|:invalid)\}|#\d+|@?\[[^\]]*\](?:\.\[[^\]]*\])?|@?[\pL_][\pL\pN_@$#]*|\d[\w.]*|\S)`)

func tokenize(text string) (tokens []token) {
	for _, match := range tokenPattern().FindAllStringSubmatch(text, -1) {
		tokens = append(tokens, token{match[1], match[2]})
	}
	return tokens
}

func join(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.space + t.text)
	}
	return strings.TrimSpace(text.String())
}

func (t token) isVariable() bool { return len(t.text) > 1 && t.text[0] == '@' }

func (t token) variable() string { return strings.Trim(t.text, "@[]") }

// literal returns the value of a string.
func (t token) literal() (string, bool) {
	if !strings.HasPrefix(t.text, `"`) {
		return "", false
	}
	value, err := spec.Values{}.Evaluate(t.text)
	if err != nil {
		return "", false
	}
	return value.String(0), true
}

var quoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

func quote(text string) string { return `"` + quoter.Replace(text) + `"` }

// embed returns an expression as a setting holds it.
func embed(expression string) string {
	if tokens := tokenize(expression); len(tokens) == 1 && tokens[0].isVariable() {
		expression = tokens[0].variable()
	} else if !strings.ContainsAny(expression, `@"(`) {
		// It would be taken for a name.
		expression = "(" + expression + ")"
	}
	return "${" + expression + "}"
}

// unembed undoes embed.
func unembed(setting string) string {
	inside := strings.TrimSuffix(strings.TrimPrefix(setting, "${"), "}")
	if !strings.ContainsAny(inside, `@"(`) {
		return expr.VariableName(inside)
	}
	return inside
}

// reading says how an expression is meant.
type reading struct {
	// columns are those that it can name.
	columns *stream
	// path is set if its result is one.
	path bool
}

var (
	numberCast = lazyPattern(`(?i)^DT_(U?I\d|R\d)$`)
	dateCast   = lazyPattern(`(?i)^DT_(DATE|DBDATE|DBTIMESTAMP)$`)
	dayFirst   = lazyPattern(`^(\d\d?)[/.-](\d\d?)[/.-](\d{4})`)
)

func yearFirst(text string) string {
	match := dayFirst().FindStringSubmatch(text)
	return fmt.Sprintf("%s-%02d-%02d%s", match[3], number(match[2]), number(match[1]), text[len(match[0]):])
}

// days returns the expression for a DT_DATE as the number that it is.
func days(f field) string {
	return `((DT_R8)DATEDIFF("ms", (DT_DBDATE)"1899-12-30", ` + f.reference() + `) / 86400000)`
}

// translate returns an SSIS expression with the names that things now have. Windows paths in it become parameters.
func (p *part) translate(text string, how reading) string {
	tokens := tokenize(text)
	how.path = how.path || p.mentionsPath(tokens, 0)
	p.reportRemoved(text, "an expression")
	for i, t := range tokens {
		literal, isText := t.literal()
		switch {
		case t.isVariable():
			tokens[i].text = p.reference(t.variable())
		case isText && dayFirst().MatchString(literal) && dateCast().MatchString(nth(tokens, i-2).text) &&
			(spelling(p.element).DateOrder == "dmy" || number(dayFirst().FindStringSubmatch(literal)[1]) > 12):
			// SSIS reads it by the locale, which Sluice knows only in a data flow, or else in the only way that it can.
			tokens[i].text = quote(yearFirst(literal))
		case isText:
			tokens[i].text = cmp.Or(p.localPath(literal, tokens[i+1:], how), t.text)
		case strings.HasPrefix(t.text, "#"):
			f := p.field(how.columns, t.text)
			if tokens[i].text = f.reference(); f.typ.Kind == column.DateTime && nth(tokens, i-1).text == ")" && numberCast().MatchString(nth(tokens, i-2).text) {
				tokens[i].text = days(f)
			}
		case nth(tokens, i+1).text == "(" && t.text[0] == '[':
			tokens[i].text = strings.Trim(t.text, "[]")
		case nth(tokens, i+1).text != "(" && how.columns != nil:
			if f := how.columns.named(t.text); f != nil {
				tokens[i].text = expr.ColumnName(f.name)
			}
		}
	}
	return join(tokens)
}

// reference returns the expression for a variable or parameter.
func (p *part) reference(name string) string {
	if system, isSystem := strings.CutPrefix(name, "System::"); isSystem || p.find(name) == nil && p.systemValue(name) != "" {
		if p.systemValue(system) == "" {
			p.refuse("it uses System::%s, which Sluice does not have", system)
		}
		return p.systemValue(system)
	}
	if p.find(name) == nil && (strings.HasPrefix(name, "$Project::") || strings.HasPrefix(name, "{")) {
		// A source knows its parameters only by GUID.
		v := &value{qualified: name, isParameter: true}
		v.Name = p.addParameter(strings.Replace(bareName(strings.Split(name, "-")[0]), "{", "missing ", 1), nil, "")
		p.folder.parameters[name] = v
	}
	v := p.value(name)
	switch {
	case v == nil:
		return "@" + expr.ColumnName(bareName(name))
	case v.isParameter && v.suffix != "":
		return "(" + expr.VariableName(v.Name) + v.suffix + ")"
	}
	return expr.VariableName(v.Name)
}

// systemValue returns the expression for a System variable, or "" if there is none. Those that are fixed become literals.
func (p *part) systemValue(name string) string {
	if source := p.sourceValue(name); source != "" {
		return source
	} else if slices.ContainsFunc(control.SystemVariables, func(v control.SystemVariable) bool { return v.Name == "System::"+name }) {
		return expr.VariableName("System::" + name)
	}
	task := p.element.around("Executable")
	switch name {
	case "PackageID":
		return quote(p.root.attr("DTSID"))
	case "TaskID":
		return quote(task.attr("DTSID"))
	case "ParentContainerGUID":
		return quote(cmp.Or(task, p.root).holder().attr("DTSID"))
	case "VersionGUID", "CreatorName", "CreatorComputerName", "VersionComments":
		return quote(p.root.attr(name))
	case "VersionBuild", "VersionMinor", "LocaleID":
		return strconv.Itoa(number(p.root.attr(name)))
	case "VersionMajor":
		return strconv.Itoa(cmp.Or(number(p.root.attr(name)), 1))
	case "CreationDate":
		if created := p.literal(&value{qualified: name, saved: p.root.attr(name), Parameter: project.Parameter{Type: "datetime"}}); created != nil {
			return "((DT_DBTIMESTAMP)" + quote(created.Text) + ")"
		}
	case "InteractiveMode", "OfflineMode":
		return "FALSE"
	case "ServerExecutionID":
		// So it is in SSIS too, outside its catalog.
		return "0"
	case "EventHandlerStartTime":
		return expr.VariableName("System::ContainerStartTime")
	case "ErrorCode":
		p.ask("System::ErrorCode is always -1, as Sluice's errors have no numbers; System::ErrorDescription has the message")
		return "(-1)"
	}
	return ""
}

// mostSteps bounds how many variables' expressions are followed from one.
const mostSteps = 4

func (p *part) isPath(v *value, steps int) bool {
	return v != nil && (v.kind == File || v.kind == Folder || p.filePaths[v.qualified] || windowsPath().MatchString(v.saved) ||
		steps < mostSteps && p.formulaIsPath(v, steps))
}

func (p *part) formulaIsPath(v *value, steps int) bool {
	if _, known := p.pathFormulas[v]; !known {
		p.pathFormulas[v] = false
		p.pathFormulas[v] = p.mentionsPath(tokenize(v.formula), steps+1)
	}
	return p.pathFormulas[v]
}

func (p *part) mentionsPath(tokens []token, steps int) bool {
	return slices.ContainsFunc(tokens, func(t token) bool {
		literal, _ := t.literal()
		return len(literal) > 2 && windowsPath().MatchString(literal) || t.isVariable() && p.isPath(p.find(t.variable()), steps)
	})
}

// localPath returns what a string is to become if it is part of a path, or else "". rest is what follows it.
func (p *part) localPath(text string, rest []token, how reading) string {
	local := func(text string) string { return quote(strings.ReplaceAll(text, `\`, separator)) }
	switch {
	case how.columns == nil && len(text) > 2 && windowsPath().MatchString(text):
		next, _ := nth(rest, 1).literal()
		cut := strings.LastIndexAny(text, `\/`)
		if nth(rest, 0).text != "+" || strings.HasPrefix(next, `\`) || cut == len(text)-1 {
			return "(" + p.pathReference(text, kindOfPath(text), stem(baseName(text))) + ")"
		}
		return "(" + p.pathReference(text[:cut], Folder, baseName(text[:cut])) + " + " + local(text[cut:]) + ")"
	case how.path && separator != `\` && strings.Contains(text, `\`) && !strings.Contains(text, "'") && !windowsPath().MatchString(text):
		p.whole.note("in expressions that work on paths, \\ became %s", separator)
		return local(text)
	}
	return ""
}
