package ui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/engine/spec"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

var severityTones = map[spec.Severity]kit.Tone{spec.Error: kit.Error, spec.Warning: kit.Warning}

func (p *panel) refreshProblems() {
	problems := p.workspace.Problems()
	p.tabs.SetTitle(problemsTabIndex, fmt.Sprintf("Problems (%d)", len(problems)))
	if p.workspace.Catalog.Awake() {
		p.problems.hint.SetText("No problems.")
	} else {
		p.problems.hint.SetText("No problems so far. Press Check to compare the project with its files and databases.")
	}
	if slices.Equal(problems, p.listed) {
		return
	}
	p.listed = problems
	var rows []*kit.Row
	for _, problem := range problems {
		tone := severityTones[problem.Severity]
		row := kit.NewRow(tone.Icon(), editor.Sentence(problem.Message), problem.PlaceAmong(len(p.workspace.Project().Packages)))
		row.IconColor, row.Wraps = tone.Color(), true
		row.OnTapped = func() { p.goTo(problem) }
		if row.OnDoubleTapped = func() { p.openAt(problem) }; problem.Field != "" {
			row.OnClicked = row.OnDoubleTapped
		}
		row.OnMenu = func(at fyne.Position) {
			p.showMenu(at, []*fyne.MenuItem{fyne.NewMenuItem("Copy", func() { p.app.Clipboard().SetContent(problem.String()) })})
		}
		if fix := p.workspace.FixFor(problem); fix != nil {
			row.Button = kit.NewButton(fix.Label, func() { p.applyFix(problem) })
		} else if p.workspace.IsMismatch(problem) {
			row.Button = kit.NewButton("Compare…", func() {
				p.goTo(problem)
				p.compare()
			})
		}
		rows = append(rows, row)
	}
	p.problems.set(rows)
}

func (p *panel) applyFix(problem spec.Problem) {
	// The row may be older than the plan, and a fix is for the package as it was planned.
	if fix := p.workspace.FixFor(problem); fix != nil {
		p.workspace.Show(workspace.View{Package: problem.Package, Task: problem.Task})
		p.workspace.Edit(func(draft *workspace.Draft) { fix.Apply(draft.Package()) })
		p.canvas.Fit()
	}
}

// goTo selects a problem's component or else its task, and returns that one's name, or "" if it has neither.
func (p *panel) goTo(problem spec.Problem) string {
	view, node := workspace.View{Package: problem.Package, Task: problem.Task, Tab: workspace.DataFlowTab}, problem.Component
	task := view.TaskIn(p.workspace.Project())
	if task == nil {
		return ""
	}
	if task.Component(node) == nil {
		view.Tab, node = workspace.ControlFlowTab, task.Name
	}
	p.workspace.Show(view)
	p.reveal(node)
	return node
}

func (p *panel) openAt(problem spec.Problem) {
	if problem.Connection != "" {
		editor.OpenProblem(p.window, p.workspace, problem)
	} else if node := p.goTo(problem); node != "" && (problem.Field != "" || p.shown.Tab == workspace.DataFlowTab) && (node == problem.Component || problem.Component == "") {
		editor.OpenProblem(p.window, p.workspace, problem)
	} else if node != "" {
		p.board.open(diagram.Selection{Node: node})
	}
}
