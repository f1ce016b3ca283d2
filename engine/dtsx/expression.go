package dtsx

import (
	"cmp"
	"fmt"
	"strings"

	"sluice/engine/column"
	"sluice/engine/expr"
)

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

// mostSteps bounds how many variables' expressions are followed from one.
const mostSteps = 4
