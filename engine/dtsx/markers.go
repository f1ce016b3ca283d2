package dtsx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sluice/engine/spec"
)

func countMarkers(sql string) int {
	return len(slices.DeleteFunc(sqlToken().FindAllString(sql, -1), func(token string) bool { return token != "?" }))
}

// mostMarkers returns the most ? markers that some SQL can have, which is written or else comes from a converted expression.
func (p *part) mostMarkers(sql spec.SQL, expression spec.Expression) int {
	if expression == "" {
		return countMarkers(string(sql))
	}
	return p.questionMarks(string(expression), 0, map[*value]int{})
}

// questionMarks counts those in the texts that an expression is made of. The first has Sluice's names, and those of its variables SSIS's.
func (p *part) questionMarks(expression string, steps int, counted map[*value]int) (count int) {
	for _, t := range tokenize(expression) {
		literal, _ := t.literal()
		if count += strings.Count(literal, "?"); !t.isVariable() || strings.HasPrefix(t.variable(), "System::") {
			continue
		}
		v := p.find(t.variable())
		if steps == 0 {
			known := slices.Concat(p.values, p.usedParameters)
			v = nth(known, slices.IndexFunc(known, func(v *value) bool { return v.Name == t.variable() }))
		}
		switch {
		case v == nil || steps == mostSteps || count > mostParts || v.Type == "" && v.formula == "" && v.assigned:
			return mostParts
		case v.formula != "":
			if _, known := counted[v]; !known {
				counted[v] = p.questionMarks(v.formula, steps+1, counted)
			}
			count += counted[v]
		default:
			count += strings.Count(v.saved, "?")
		}
	}
	return count
}

// byPosition orders bindings that are all named by number. Any others count in the order listed.
func byPosition(bindings []*element) []*element {
	position := func(e *element) int {
		n, err := strconv.Atoi(strings.TrimPrefix(e.attr("ParameterName"), "Param"))
		if err != nil {
			return -1
		}
		return n
	}
	if !slices.ContainsFunc(bindings, func(e *element) bool { return position(e) < 0 }) {
		slices.SortStableFunc(bindings, func(a, b *element) int { return cmp.Compare(position(a), position(b)) })
	}
	return bindings
}

func parameterName(binding *element) string {
	return "@" + strings.TrimPrefix(binding.attr("ParameterName"), "@")
}

var (
	callBefore  = lazyPattern(`(?is)\bexec(ute)?\s+[^\s=]+\s+(@\w+\s*=\s*[^,\s]+(\s+out(put)?)?\s*,\s*)*$`)
	equalsAfter = lazyPattern(`^\s*=`)
)

// withMarkers puts a ? for each @name of ADO.NET's, and returns the binding for each.
func withMarkers(sql spec.SQL, bindings []*element) (_ spec.SQL, used []*element) {
	var marked strings.Builder
	text, done := string(sql), 0
	for _, at := range sqlToken().FindAllStringIndex(text, -1) {
		i := slices.IndexFunc(bindings, func(e *element) bool { return strings.EqualFold(parameterName(e), text[at[0]:at[1]]) })
		// In EXEC p @a = @a, the first is the procedure's own name for it.
		if i >= 0 && (!equalsAfter().MatchString(text[at[1]:]) || !callBefore().MatchString(text[max(at[0]-2000, 0):at[0]])) {
			marked.WriteString(text[done:at[0]] + "?")
			used, done = append(used, bindings[i]), at[1]
		}
	}
	return spec.SQL(marked.String() + text[done:]), used
}

func procedureCall(procedure spec.SQL, bindings []*element) (_ spec.SQL, used []*element) {
	call := "EXEC "
	var arguments []string
	for _, binding := range bindings {
		direction := binding.attr("ParameterDirection")
		if direction == "ReturnValue" {
			call, used = "EXEC ? = ", slices.Insert(used, 0, binding)
			continue
		}
		arguments, used = append(arguments, parameterName(binding)+" = ?"+map[string]string{"Output": " OUTPUT"}[direction]), append(used, binding)
	}
	return spec.SQL(strings.TrimSpace(call + string(procedure) + " " + strings.Join(arguments, ", "))), used
}
