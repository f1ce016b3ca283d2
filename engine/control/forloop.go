package control

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/expr"
	"sluice/engine/scope"
	"sluice/engine/spec"
)

// ForSettings configures a For Loop.
type ForSettings struct {
	Start spec.Expression `json:"start,omitempty" label:"Before the first pass" help:"An assignment, such as @i = 1."`
	While spec.Expression `json:"while,omitempty" label:"Repeat while" missing:"write the condition on which the loop goes on, such as @i <= 10" help:"It is tested before each pass."`
	Step  spec.Expression `json:"step,omitempty" label:"After each pass" help:"An assignment, such as @i = @i + 1."`
}

// ForLoop is the container that runs its tasks while a condition holds.
var ForLoop = defineContainer(spec.Kind{
	Name: "for-loop", Title: "For Loop", Icon: "for-loop",
	Help:    "Runs its tasks again and again, while a condition holds.",
	Aliases: []string{"container", "while", "repeat"},
}, planForLoop)

// forLoop is a For Loop, resolved. start and step may be nil.
type forLoop struct {
	start, step *assignment
	while       string
}

func planForLoop(p *planner, s *ForSettings) {
	l := &forLoop{while: string(s.While)}
	if s.Start != "" {
		l.start = p.assignment("start", s.Start)
	}
	if s.Step != "" {
		l.step = p.assignment("step", s.Step)
	}
	if !p.faulty("while") {
		if err := ConditionError(l.while, p.Values); err != nil {
			p.errorf("while", "%v", err)
		}
		p.Summary = "while " + l.while
	}
	p.foresee = func() firstPass {
		// If it fails, the run will say so.
		values, _ := l.start.evaluate(p.Values)
		return firstPass{values: values}
	}
	p.review = func(inside footprint) {
		if l.step != nil {
			inside.assigns = append(inside.assigns, l.step.variable)
		}
		// One that reads no variable is meant to be endless, and one with an expression may read the clock.
		reads := expr.Variables(l.while)
		fixed := func(name string) bool {
			return slices.Contains(p.Variables, name) && !slices.Contains(inside.assigns, name)
		}
		if len(reads) > 0 && !slices.ContainsFunc(reads, func(name string) bool { return !fixed(name) }) && !expr.ReadsClock(l.while) {
			p.warnf("step", "nothing in the loop changes %s, so once started it never ends; add a step", english.WordSeries(reads, "or"))
		}
	}
	p.lead, p.repeats = l.lead, true
}

func (l *forLoop) lead(ctx context.Context, in *leader) error {
	reads := in.variables.sources(expr.Variables(l.while))
	change, what := l.start, "before the first pass"
	var before spec.Values
	skips := 0
	return in.loop(ctx, stopLoop, 0, func() (*pass, error) {
		if err := in.apply(change); err != nil {
			return nil, fmt.Errorf("%s: %w", what, err)
		}
		change, what = l.step, "after a pass"
		goesOn, err := in.holds(l.while, in.own)
		if err != nil {
			return nil, fmt.Errorf("the loop's condition: %w", err)
		}
		values, _ := in.variables.view(in.own, nil)
		skipsBefore := skips
		if skips = in.run.skipCount(); goesOn && before != nil && skips > skipsBefore && sameValues(before, values, in.variables.settable, reads) {
			in.noteSkip(scope.Skip{Reason: "only what was skipped could end the loop, so its later passes were left out"})
			goesOn = false
		}
		if before = values; !goesOn {
			return nil, nil
		}
		if l.step == nil {
			return &pass{}, nil
		}
		name := l.step.variable
		return &pass{item: name + " = " + values[name].Describe(0), values: spec.Values{name: values[name]}}, nil
	})
}

// apply carries out an assignment, which may be nil, with the variables as they now are.
func (l *leader) apply(a *assignment) error {
	if a == nil {
		return nil
	}
	values, err := l.variables.view(l.own, expr.Variables(a.text))
	if err == nil {
		values, err = a.evaluate(values)
	}
	if err == nil {
		l.give(values)
	}
	return err
}

// sameValues reports whether the variables that are both settable and read are the same in a and b.
func sameValues(a, b spec.Values, settable, read []string) bool {
	return !slices.ContainsFunc(read, func(name string) bool {
		return slices.Contains(settable, name) && a[name].String(0) != b[name].String(0)
	})
}
