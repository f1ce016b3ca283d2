package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/workspace"
)

var outcomePorts = []diagram.Port{
	{Name: project.OnSuccess, Label: "Success", Tone: diagram.ToneMatch},
	{Name: project.OnCompletion, Label: "Completion"},
	{Name: project.OnFailure, Label: "Failure", Tone: diagram.ToneError},
}

// onErrorPrefix starts the ID of an on-error flow's box, which its container's name ends. No name can be typed so.
const onErrorPrefix = "\x00"

func onErrorBox(container string) string { return onErrorPrefix + container }

// holderOf returns the control flow that a box shows.
func holderOf(box string) workspace.Holder {
	task, onError := strings.CutPrefix(box, onErrorPrefix)
	return workspace.Holder{Task: task, OnError: onError}
}

// controlDrawing is a package's diagram as it is being put together.
type controlDrawing struct {
	diagram.Diagram
	plan     *control.Plan
	run      *control.Report
	problems map[string][]spec.Problem
}

func (b controlBoard) diagram() diagram.Diagram {
	pkg := b.workspace.Package()
	if pkg == nil {
		return diagram.Diagram{}
	}
	d := controlDrawing{plan: b.workspace.Analysis().Packages[pkg.Name], run: b.progress(), problems: map[string][]spec.Problem{}}
	for _, problem := range b.workspace.Problems() {
		if problem.Component != "" {
			problem.Message = problem.Component + ": " + problem.Message
		}
		if problem.Package == pkg.Name {
			d.problems[problem.Task] = append(d.problems[problem.Task], problem)
		}
	}
	d.addContainer(&pkg.Container, "", false)
	return d.Diagram
}

// addContainer adds what a container holds, or with no name the package.
func (d *controlDrawing) addContainer(container *project.Container, name string, off bool) {
	d.addFlow(&container.ControlFlow, name, off)
	if container.OnError != nil {
		d.Nodes = append(d.Nodes, diagram.Node{
			ID: onErrorBox(name), Parent: name, Box: true, Docked: true, Icon: "on-error", Category: diagram.CategoryError,
			Title: "On error", Subtitle: "Runs when a task beside it fails",
			Hint: "Drop tasks here. They run after the rollback, and see the error's message.",
		})
		d.addFlow(container.OnError, onErrorBox(name), off)
	}
}

// addFlow adds tasks to a box. off says that a container around them is disabled.
func (d *controlDrawing) addFlow(flow *project.ControlFlow, box string, off bool) {
	for _, task := range flow.Tasks {
		card := d.card(task)
		if card.Parent = box; task.Disabled {
			card.Icon, card.Subtitle = "stop", "Disabled"
		} else if off {
			card.Subtitle = "Disabled with its container"
		}
		if d.Nodes = append(d.Nodes, card); card.Box {
			d.addContainer(&task.Container, task.Name, off || task.Disabled)
		}
	}
	names := project.Names(flow.Tasks)
	for _, c := range flow.Precedence {
		if to := slices.Index(names, c.To); to >= 0 && slices.Contains(names, c.From) {
			edge := arrowOf(c)
			if joins(flow, c.To) && flow.Tasks[to].WaitFor == project.WaitForAny {
				edge.Label += " · OR"
			} else if joins(flow, c.To) {
				edge.Label += " · AND"
			}
			d.Edges = append(d.Edges, edge)
		}
	}
}

func (d *controlDrawing) card(task project.Task) diagram.Node {
	plan := cmp.Or(d.plan.Task(task.Name), &control.TaskPlan{})
	card := diagram.Node{ID: task.Name, Title: task.Name, Subtitle: cmp.Or(plan.Summary, "Double-click to set up"), HasInput: true, Outputs: outcomePorts}
	if plan.Kind != nil {
		card.Kind, card.Icon, card.Box, card.Hint = plan.Kind.Title, plan.Kind.Icon, plan.Kind.Container, "Drop tasks here."
	}
	if task.Transaction {
		card.Tag = "Transaction"
	}
	if task.Retry != nil {
		card.Tag = strings.TrimPrefix(fmt.Sprintf("%s · Retry ×%d", card.Tag, task.Retry.Times), " · ")
	}
	markProblems(&card, d.problems[task.Name])
	if report := d.run.Task(task.Name); report != nil {
		card.Status, card.Subtitle = taskStatus(d.run, task.Name, report.Status), cmp.Or(taskNews(d.run, report), card.Subtitle)
	}
	return card
}

func arrowOf(c project.Constraint) diagram.Edge {
	port := outcomePorts[max(slices.IndexFunc(outcomePorts, func(p diagram.Port) bool { return p.Name == c.On }), 0)]
	edge := diagram.Edge{From: c.From, Port: port.Name, To: c.To, Label: port.Label, Tone: port.Tone}
	if c.Condition == "" {
		return edge
	}
	lead := port.Label + " and "
	if c.Needs == project.NeedsEither {
		lead = port.Label + " or "
	} else if c.On == project.OnCompletion {
		lead = "If "
	}
	const mostLetters = 24
	edge.Label, edge.Note, edge.Conditional = lead+shortened(oneLine(c.Condition), mostLetters), lead+c.Condition, true
	return edge
}

// joins reports whether several arrows lead to the task.
func joins(flow *project.ControlFlow, task string) bool {
	return len(slices.DeleteFunc(slices.Clone(flow.Precedence), func(c project.Constraint) bool { return c.To != task })) > 1
}
