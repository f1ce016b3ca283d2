package dtsx

import (
	"slices"
)

// secretNames has the names, without namespace, of the variables and parameters that are used as passwords.
type secretNames map[string]bool

func (s secretNames) has(name string) bool { return s[bareName(name)] || namesSecret(bareName(name)) }

func (s secretNames) addVariables(tokens []token) {
	for _, t := range tokens {
		if t.isVariable() {
			s[bareName(t.variable())] = true
		}
	}
}

// addUsed adds those that a document's expressions give to a password's property, or join to a text that asks for one.
func (s secretNames) addUsed(root *element) {
	for e := range root.walk() {
		switch {
		case e.name == "PropertyExpression" && namesSecret(e.attr("Name")):
			s.addVariables(tokenize(e.content))
			e.content = ""
		case e.name == "PropertyExpression" || e.name == "Variable" || e.name == "ExpressionTask":
			tokens := tokenize(e.content + e.attr("Expression"))
			for i, t := range tokens {
				if nth(tokens, i+1).text == "+" && asksForPassword().MatchString(t.text) {
					s.addVariables(tokens[i+2 : operandEnd(tokens, i+2)])
				}
			}
		}
	}
}

// asksForPassword matches a string, as an expression spells it, that ends in a key or flag for one.
var asksForPassword = lazyPattern(`(?:(?i:password|pwd)\s*=|[\s"](?:[-/]P|(?i:--?(?:pw|pwd|pass|password)) ))\s*(?:\\"|['{])?"$`)

// gift is an expression whose value a variable or parameter takes.
type gift struct {
	// to names the taker, and sensitive is set if SSIS marks that as a secret.
	to        string
	sensitive bool
	// source has the expression, of which the tokens from start on give the value.
	source *element
	tokens []token
	start  int
}

func (k *pkg) gifts() (list []gift) {
	for e := range k.root.walk() {
		switch e.name {
		case "Variable":
			list = append(list, gift{to: e.attr("ObjectName"), source: e, tokens: tokenize(e.attr("Expression"))})
		case "ExpressionTask":
			tokens := tokenize(e.attr("Expression"))
			if start := slices.IndexFunc(tokens, func(t token) bool { return t.text == "=" }); start > 0 {
				list = append(list, gift{to: tokens[0].variable(), source: e, tokens: tokens, start: start + 1})
			}
		case "ParameterAssignment":
			g := gift{to: e.first("ParameterName").text(), tokens: tokenize("@[" + e.first("BindedVariableOrParameterName").text() + "]")}
			if child := k.files[k.calledFile(e.parent)]; child != nil {
				g.sensitive = slices.ContainsFunc(child.root.all("PackageParameters", "PackageParameter"), func(p *element) bool {
					return p.attr("ObjectName") == g.to && isTrue(p.attr("Sensitive"))
				})
			}
			list = append(list, g)
		}
	}
	return list
}

// followSecrets goes from each password to the values that it is given, which are passwords too.
func (m *importer) followSecrets() {
	waiting := map[string][]gift{}
	var found []gift
	for _, k := range m.packages {
		for _, g := range k.gifts() {
			if g.sensitive || m.secrets.has(g.to) {
				found = append(found, g)
			} else {
				waiting[bareName(g.to)] = append(waiting[bareName(g.to)], g)
			}
		}
	}
	for ; len(found) > 0; found = found[1:] {
		g, changed := found[0], false
		for _, result := range wholeResults(g.tokens[g.start:]) {
			m.secrets.addVariables(result)
			for _, t := range result {
				if name := bareName(t.variable()); t.isVariable() {
					found, waiting[name] = append(found, waiting[name]...), nil
				}
			}
			if text, _ := nth(result, 0).literal(); text != "" {
				result[0].text, changed = quote(removed), true
			}
		}
		if changed {
			g.source.set("Expression", join(g.tokens))
		}
	}
}

// wholeResults returns the parts of an expression that may alone be its value. It leaves out conditions, and texts that
// are joined from several, as most of what goes into those is no secret.
func wholeResults(tokens []token) (results [][]token) {
	start := 0
	for i := 0; i <= len(tokens); i++ {
		if end := nth(tokens, i).text; end == "?" || end == ":" || i == len(tokens) {
			result := tokens[start:i]
			for len(result) > 0 && result[0].text == "(" {
				result = result[1:]
			}
			if start = i + 1; end != "?" && !slices.ContainsFunc(result, func(t token) bool { return t.text == "+" }) {
				results = append(results, result)
			}
		}
	}
	return results
}
