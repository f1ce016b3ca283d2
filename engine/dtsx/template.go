package dtsx

import (
	"fmt"
	"strings"
)

// template is a text that is partly known: each hole in it is a word that stands for an expression.
type template struct {
	text  string
	holes []string
	// values has the variable that each hole is, or nil.
	values []*value
}

var holePattern = lazyPattern(`zhole(\d+)z`)

// addHole returns the word for an expression, which may be a lone variable.
func (t *template) addHole(expression string, lone *value) string {
	t.holes, t.values = append(t.holes, expression), append(t.values, lone)
	return fmt.Sprintf("zhole%dz", len(t.holes)-1)
}

// fill returns part of the text as a setting.
func (t *template) fill(text string) string { return t.fillHoles(plain(text)) }

// fillHoles is fill for what is a setting already.
func (t *template) fillHoles(setting string) string {
	return holePattern().ReplaceAllStringFunc(setting, func(hole string) string {
		return embed(nth(t.holes, number(strings.Trim(hole, "zhole"))))
	})
}

// lone returns the variable that is all of a part of the text, or nil.
func (t *template) lone(text string) *value {
	if holePattern().FindString(text) != text || text == "" {
		return nil
	}
	return nth(t.values, number(strings.Trim(text, "zhole")))
}

// unfold adds an expression that joins texts to a template. It looks into the variables
// that have expressions, and takes the saved value of those that inline accepts.
func (p *part) unfold(t *template, text string, inline func(*value) bool, steps int) {
	for _, term := range terms(tokenize(text)) {
		var v *value
		if len(term) == 1 && term[0].isVariable() {
			v = p.find(term[0].variable())
		}
		switch literal, isText := nth(term, 0).literal(); {
		case len(term) == 1 && isText:
			t.text += literal
		case v != nil && v.formula != "" && steps < mostSteps && len(t.text) < 1<<16 && !windowsPath().MatchString(v.saved):
			p.unfold(t, v.formula, inline, steps+1)
		case v != nil && v.formula == "" && inline(v):
			t.text += v.saved
		default:
			t.text += t.addHole(p.translate(join(term), reading{}), v)
		}
	}
}
