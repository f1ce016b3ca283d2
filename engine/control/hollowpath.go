package control

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/expr"
	"sluice/engine/spec"
	"sluice/project"
)

// checkParts refuses a path setting of a task that acts on whole folders, if it has lost a part or has dots for one.
func (p *planner) checkParts(field, written string) {
	p.refusePath(spec.Problem{Field: field}, written, cmp.Or(p.hollowPath(written), p.strayDots(written)))
}

// refusePath reports what is wrong with a path, if anything. While that takes a variable, only its run can tell.
func (p *planner) refusePath(at spec.Problem, written string, fault error) {
	switch {
	case fault == nil:
	case p.varies(written):
		p.doomed = cmp.Or(p.doomed, fault)
	case !slices.ContainsFunc(p.Problems, func(known spec.Problem) bool {
		return known.Severity == spec.Error && known.Component == at.Component && known.Field == at.Field
	}):
		at.Severity, at.Message = spec.Error, fault.Error()
		p.Problems = append(p.Problems, at)
	}
}

// checkPaths refuses each path that has lost a part, among those of the task, its components and their connections.
func (p *planner) checkPaths(used usage) {
	if len(used.placing) == 0 {
		return
	}
	p.checkPathsOf("", p.Kind.Kind, p.task.Settings)
	for _, component := range p.task.Components {
		if kind, err := p.Kinds.Component(component.Kind); err == nil {
			p.checkPathsOf(component.Name, kind.Kind, component.Settings)
		}
	}
}

func (p *planner) checkPathsOf(component string, kind spec.Kind, raw json.RawMessage) {
	settings, _ := kind.Decode(raw)
	for _, field := range spec.Fields(settings) {
		at := spec.Problem{Component: component, Field: field.Key}
		switch field.Value().(type) {
		case spec.FilePath:
			// One that comes out empty takes its default.
			if path, _ := p.Values.Expand(field.Text()); path != "" {
				p.refusePath(at, field.Text(), p.hollowPath(field.Text()))
			}
		case spec.ConnectionName:
			name, _ := p.Values.Expand(field.Text())
			for _, written := range p.pathsOfConnection(name) {
				// An empty parameter may well leave a cache without a file, but a variable that was never set must not.
				path, _ := p.Values.Expand(written)
				if err := p.hollowPath(written); err != nil && (path != "" || p.varies(written)) {
					p.refusePath(at, written, fmt.Errorf("in the connection %q, %w", name, err))
				}
			}
		}
	}
}

// pathsOfConnection lists a connection's paths as written.
func (p *planner) pathsOfConnection(name string) (paths []string) {
	i := slices.IndexFunc(p.Declared, func(c project.Connection) bool { return c.Name == name })
	if i < 0 {
		return nil
	}
	kind, err := p.Kinds.Connection(p.Declared[i].Kind)
	if err != nil {
		return nil
	}
	settings, _ := kind.Decode(p.Declared[i].Settings)
	for _, field := range spec.Fields(settings) {
		if _, isPath := field.Value().(spec.FilePath); isPath {
			paths = append(paths, field.Text())
		}
	}
	return paths
}

// hollowPath refuses a path that has lost a whole part to an empty value, as work/${batch}, ${root}/logs and
// ${name}.csv would, and so names another place than was meant. It finds that out by filling the value in.
func (p *planner) hollowPath(written string) error {
	actual, err := p.Values.Expand(written)
	if err != nil || actual == written {
		return nil
	}
	lengthens := func(values spec.Values, text string) bool {
		meant, err := values.Expand(text)
		return err == nil && (partsOf(meant) > partsOf(actual) || hasStem(meant) && !hasStem(actual))
	}
	hollow := func(name string) error {
		return fmt.Errorf("%s is empty, which leaves a part out of the path %s; give it a value", name, written)
	}
	// Variables may be read deep in an expression, or in that of another variable.
	v := p.scratchVariables()
	for _, name := range slices.Backward(v.sources(spec.Mentioned(written))) {
		if value := p.Values[name]; value != nil && (value.IsNull(0) || strings.TrimSpace(value.String(0)) == "") {
			v.values[name], v.derived = standIn(value.Type), slices.DeleteFunc(v.derived, func(d derived) bool { return d.Name == name })
			if values, _ := v.view(nil, nil); lengthens(values, written) {
				return hollow(name)
			}
		}
	}
	for at, placeholder := range placeholdersIn(written) {
		if text, err := p.Values.Expand(placeholder); err == nil && strings.TrimSpace(text) == "" && lengthens(p.Values, written[:at]+"0"+written[at:]) {
			return hollow(placeholder)
		}
	}
	return nil
}

// strayDots refuses a value of . or .. as a whole part. Only the start of a path may well be that, while further in it is a name such as a file's stem.
func (p *planner) strayDots(written string) error {
	actual, _ := p.Values.Expand(written)
	for at, placeholder := range placeholdersIn(written) {
		text, _ := p.Values.Expand(placeholder)
		meant, _ := p.Values.Expand(written[:at] + "0" + written[at:])
		if at > 0 && strings.Trim(text, " .") == "" && partsOf(meant) > partsOf(actual) {
			return fmt.Errorf("%s is %q, which leads out of its place in the path %s; give it a name", placeholder, text, written)
		}
	}
	return nil
}

// placeholdersIn yields each ${…} of a setting, with where it starts.
func placeholdersIn(written string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := range written {
			if rest, opens := strings.CutPrefix(written[at:], "${"); opens && !strings.HasSuffix(written[:at], "$") {
				if !yield(at, "${"+rest[:expr.ClosingBrace(rest)+1]) {
					return
				}
			}
		}
	}
}

// standIn returns some value of a type.
func standIn(t column.Type) *column.Vector {
	for _, text := range []string{"0", "2000-01-01", "2000-01-01 00:00:00+00:00", "00:00:00", "00", "00000000-0000-0000-0000-000000000000"} {
		if value, err := column.ParseValue(text, t); err == nil {
			return value
		}
	}
	return null(t)
}

func partsOf(path string) (parts int) {
	for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if strings.Trim(part, " .") != "" {
			parts++
		}
	}
	return parts
}

// hasStem reports whether a path's last part has something before its extension.
func hasStem(path string) bool {
	stem, _, _ := strings.Cut(filepath.Base(path), ".")
	return strings.TrimSpace(stem) != ""
}
