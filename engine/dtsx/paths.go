package dtsx

import (
	"cmp"
	"slices"
	"strings"
)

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

// pathSetting returns the setting for a property that holds a path, which becomes a parameter.
func (p *part) pathSetting(property, saved string, kind PlaceKind, name string) string {
	return embed(p.pathExpression(property, saved, kind, name))
}

func (p *part) pathExpression(property, saved string, kind PlaceKind, name string) string {
	text := p.take(property)
	if text == "" {
		return p.pathReference(saved, kind, name)
	}
	if tokens := tokenize(text); len(tokens) == 1 && tokens[0].isVariable() {
		p.value(tokens[0].variable()).holds(kind)
	}
	return p.translate(text, reading{path: true})
}

// filePath returns the expression for the path of a File connection manager, which needs no connection in Sluice.
func (p *part) filePath(reference string, kind PlaceKind) string {
	manager := p.manager(reference)
	if manager == nil {
		p.refuse("its file connection manager is in neither the package nor a .conmgr file beside it")
		return `""`
	}
	p.folder.used[manager] = true
	q := p.newPart(manager, p.place)
	path := q.pathExpression("ConnectionString", manager.data().attr("ConnectionString"), kind, manager.attr("ObjectName"))
	q.refuseOtherExpressions()
	p.refusal = cmp.Or(p.refusal, q.refusal)
	return path
}

// fillPath is template.fill for a path, of which a Windows folder at the start becomes a parameter.
func (p *part) fillPath(t *template, text, name string) string {
	known := text
	if hole := holePattern().FindStringIndex(text); hole != nil {
		known = text[:strings.LastIndex(text[:hole[0]], `\`)+1]
	}
	start := ""
	if windowsPath().MatchString(known) {
		start, text = embed(p.pathReference(known, kindOfPath(known), name)), text[len(known):]
	}
	return start + t.fill(strings.ReplaceAll(text, `\`, separator))
}
