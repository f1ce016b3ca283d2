package dtsx

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/engine/spec"
)

// part converts one task, component or connection.
type part struct {
	*pkg
	element *element
	// place is where its problems are.
	place spec.Problem
	// refusal is the first reason why it must become a placeholder. Converting goes on, and the result is thrown away.
	refusal string
	// expressions are its property expressions that nothing has taken yet, by property.
	expressions map[string]string
}

func (k *pkg) newPart(e *element, place spec.Problem) *part {
	p := &part{pkg: k, element: e, place: place, expressions: map[string]string{}}
	p.addExpressions(e)
	return p
}

func (p *part) addExpressions(e *element) {
	for _, expression := range e.all("PropertyExpression") {
		if strings.TrimSpace(expression.content) != "" {
			p.expressions[expression.attr("Name")] = expression.content
		}
	}
}

func (p *part) refuse(format string, args ...any) {
	p.refusal = cmp.Or(p.refusal, fmt.Sprintf(format, args...))
}

func (p *part) tell(severity spec.Severity, format string, args ...any) {
	problem := p.place
	problem.Severity, problem.Message = severity, printable(fmt.Sprintf(format, args...))
	p.report.add(problem)
}

// lose reports something that was dropped, so that the package has not converted whole.
func (p *part) lose(format string, args ...any) { p.tell(spec.Error, format, args...) }

// ask reports something that needs a decision.
func (p *part) ask(format string, args ...any) { p.tell(spec.Warning, format, args...) }

func (p *part) note(format string, args ...any) { p.tell(Note, format, args...) }

func (p *part) became(was, kind string) {
	p.report.Parts = append(p.report.Parts, Part{p.place.Task, p.place.Component, p.place.Connection, was, kind})
}

// take returns the expression for a property, if it has one.
func (p *part) take(property string) string {
	text := p.expressions[property]
	delete(p.expressions, property)
	return text
}

// harmless are the properties that change nothing in a run's result.
var harmless = []string{
	"Description", "Name", "DelayValidation", "TimeOut", "Timeout", "CommandTimeout", "BypassPrepare", "MaxConcurrentExecutables", "LoggingMode",
	"DefaultBufferMaxRows", "DefaultBufferSize", "BufferTempStoragePath", "BLOBTempStoragePath", "EngineThreads", "AutoAdjustBufferSize",
	"MaxMemoryUsage", "MaxMemoryUsage64", "ConnectRetryCount", "ConnectRetryInterval", "WindowStyle",
}

// refuseOtherExpressions is called once every expression that has a setting has been taken.
func (p *part) refuseOtherExpressions() {
	for _, property := range slices.Sorted(maps.Keys(p.expressions)) {
		if slices.Contains(harmless, property) {
			p.note("the expression for %s was left out, as that changes no result", property)
		} else {
			p.refuse("an expression sets its property %s, and Sluice has no setting for that", property)
		}
	}
}

// setting returns the setting for a property: its expression as ${…}, or else the text that it was saved with.
func (p *part) setting(property, saved string) string {
	if text := p.take(property); text != "" {
		return embed(p.translate(text, reading{}))
	}
	p.reportRemoved(saved, "its "+property)
	return plain(saved)
}
