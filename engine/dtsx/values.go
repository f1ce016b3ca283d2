package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/spec"
	"sluice/project"
)

// value is a variable or parameter. Its methods take nil, which is one that does not exist.
type value struct {
	project.Parameter
	source *element
	// id is its GUID, and qualified its name with its namespace.
	id, qualified string
	// saved is the text of its design value, and formula its original expression.
	saved, formula string
	// isParameter is set if it is a parameter of the project, and object if it is of the type that Sluice lacks.
	isParameter, object    bool
	assigned, used, secret bool
	// kind is set if it names a place, and suffix then puts back a separator that ended its value.
	kind   PlaceKind
	suffix string
}

func bareName(qualified string) string {
	return qualified[strings.LastIndex(qualified, ":")+1:]
}

func (v *value) holds(kind PlaceKind) {
	if v != nil && v.Type == "" {
		v.kind = kind
	}
}

// find returns the value that a name or GUID means where the part is, or nil.
func (p *part) find(name string) *value {
	name = strings.TrimSpace(name)
	means := func(v *value) bool {
		return name == v.qualified || name != "" && strings.EqualFold(name, v.id) || !strings.Contains(name, "::") && name == bareName(v.qualified)
	}
	for e := p.element; e != nil; e = e.parent {
		if i := slices.IndexFunc(p.scopes[e], means); i >= 0 {
			return p.scopes[e][i]
		}
	}
	if strings.HasPrefix(name, "{") {
		for _, v := range p.folder.parameters {
			if means(v) {
				return v
			}
		}
	}
	return p.folder.parameters[name]
}

// value is find for one that the result is to use.
func (p *part) value(name string) *value {
	v := p.find(name)
	switch {
	case v == nil:
		p.refuse("it uses %s, which the package does not declare", cmp.Or(name, "a variable"))
		return nil
	case v.object:
		p.refuse("it uses %s, and Sluice has no variables of the type Object", v.qualified)
		return nil
	case v.source == nil:
		p.whole.ask("the parameter %s is in neither the package nor a Project.params beside it; give it its type and value", v.Name)
	case v.isParameter && v.Default == nil:
		p.whole.ask("the parameter %s has no value, as no password is carried over; give it one for each run", v.Name)
	case v.formula == "":
		p.whole.reportRemoved(v.saved, "the value of "+v.Name)
	}
	if v.used = true; v.isParameter {
		p.usedParameters = append(p.usedParameters, v)
	}
	return v
}

// target returns the name of a variable that the part sets.
func (p *part) target(name string) string {
	v := p.value(name)
	if v == nil {
		return ""
	} else if v.isParameter {
		p.refuse("it sets %s, which is a parameter", v.qualified)
	} else if v.formula != "" {
		p.note("setting %s had no effect, as its expression gives its value", v.Name)
		return p.spareVariable()
	}
	return v.Name
}

// finishValues declares the variables, once it is known which of them name places.
func (k *pkg) finishValues() {
	for _, v := range k.values {
		if v.formula == "" || v.object {
			continue
		}
		if strings.Trim(v.formula, "@[]") == v.qualified {
			continue
		}
		p := k.newPart(v.source, spec.Problem{})
		if v.Expression = p.translate(v.formula, reading{path: p.isPath(v, 0)}); p.refusal != "" {
			p.lose("the variable %s keeps its saved value, and its expression was dropped: %s", v.Name, p.refusal)
		}
		if v.Default = nil; p.refusal != "" {
			v.Expression, v.Default = "", k.literal(v)
		}
	}
	for _, v := range k.values {
		switch {
		case v.isParameter:
			continue
		case v.object:
			k.whole.note("the variable %s was left out, as it is of the type Object", v.Name)
			continue
		case v.kind == "" || v.Expression != "" || !v.used:
		case !v.assigned:
			v.Expression, v.Default = k.pathReference(v.saved, v.kind, v.Name), nil
		case !k.filePaths[v.qualified] && windowsPath().MatchString(v.saved):
			k.whole.ask("the variable %s starts as the Windows path %s, and is set during the run; change its default if that is ever used", v.Name, v.saved)
		}
		k.result.Variables = append(k.result.Variables, v.Parameter)
	}
	for _, v := range k.usedParameters {
		if key := (placeKey{text: v.Name}); v.kind != "" && k.places[key] == nil {
			original, _ := cutSeparator(v.saved)
			k.addPlace(key, &Place{Parameter: v.Name, Kind: v.kind, Original: original})
		}
	}
}

// types returns a NULL of the right type for each variable that a converted expression mentions.
func (k *pkg) types(text string) spec.Values {
	values := spec.Values{}
	for _, name := range expr.Variables(text) {
		var t column.Type
		for _, v := range slices.Concat(k.values, k.usedParameters) {
			if v.Name == name {
				t, _ = column.ParseType(v.Type)
			}
		}
		if strings.HasPrefix(name, "System::") && strings.HasSuffix(name, "StartTime") {
			t = column.Of(column.DateTime)
		}
		values[name] = new(column.Vector)
		values[name].SetNulls(t, 1)
	}
	return values
}
