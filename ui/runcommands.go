package ui

import (
	"slices"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

func (m *menus) runCommands() []command {
	w := m.workspace
	return []command{
		{menu: "Run", label: "Start", keys: "F5 or Ctrl+R", run: m.start},
		{menu: "Run", label: "Start With Parameters…", keys: "Ctrl+F5", run: m.startWith},
		{menu: "Run", label: "Run From Here", run: m.onTask(m.startFrom)},
		{menu: "Run", label: "Dry Run…", keys: "Ctrl+Shift+R", run: m.dryRun},
		{menu: "Run", label: "Check", keys: "Ctrl+K", run: m.check},
		{menu: "Run", label: "Stop", keys: "Ctrl+.", run: w.Stop},
		{menu: "Run", group: 1, label: "Toggle Breakpoint", keys: "F9", run: m.onTask(w.ToggleBreakpoint)},
		{menu: "Run", group: 1, label: "Remove All Breakpoints", keys: "Ctrl+Shift+F9", run: w.ClearBreakpoints},
		{menu: "Run", group: 1, label: "Continue", run: w.Continue},
		{menu: "Run", group: 1, label: "Step", keys: "F10", run: w.Step},
		{menu: "Run", group: 3, label: "Environments…", run: m.editEnvironments},
		{menu: "Run", group: 2, label: "Go to Failure", keys: "F8", run: m.goToFailure},
	}
}

// onTask returns a command for the selected task, or for the data flow that is open.
func (d *Designer) onTask(do func(task string)) func() {
	return func() {
		task := d.canvas.Selected().Node
		if d.shown.Tab == workspace.DataFlowTab {
			task = d.shown.Task
		}
		if pkg := d.workspace.Package(); pkg != nil && pkg.Task(task) != nil {
			do(task)
		} else {
			d.toolbar.notice(kit.Warning, "Select a task first")
		}
	}
}

// check looks at the project's tables and files again, and shows what is wrong.
func (d *Designer) check() {
	d.leaveWelcome()
	d.panel.bringUp(problemsTabIndex)
	d.workspace.Check()
}

// start runs the package, or lets a paused run go on.
func (d *Designer) start() {
	if d.workspace.Running() {
		d.workspace.Continue()
	} else {
		d.run(engine.Options{})
	}
}

// startTask runs one task alone.
func (d *Designer) startTask(task string) { d.run(engine.Options{Task: task}) }

func (d *Designer) startFrom(task string) {
	if reason := control.StartRefusal(d.workspace.Package(), task); reason != "" {
		kit.ShowMessage(d.window, kit.Info, "Cannot run from here", "A run cannot start from "+task+": "+reason+".")
	} else {
		d.run(engine.Options{From: task})
	}
}

func (d *Designer) startWith() {
	if len(d.workspace.Project().Parameters) == 0 {
		kit.ShowMessage(d.window, kit.Info, "No parameters", "The project has none. Add them on the Parameters tab.")
	} else if !d.workspace.Running() {
		d.askArguments(engine.Options{}, true)
	}
}

// run first asks for the parameters, if any has no default.
func (d *Designer) run(options engine.Options) {
	switch w := d.workspace; {
	case w.Running():
	case slices.ContainsFunc(w.Parameters(), func(p project.Parameter) bool { return p.Default == nil }):
		d.askArguments(options, false)
	default:
		d.launch(options, nil)
	}
}

func (d *Designer) launch(options engine.Options, arguments map[string]string) {
	d.afterRun, d.halted = d.panel.showOutcome, false
	d.workspace.Start(options, arguments)
}

// followHalt turns to the task that the run has just halted before, and at a run's first halt to the variables.
func (d *Designer) followHalt() {
	w := d.workspace
	var at control.Breakpoint
	if halt := w.Halt(); halt != nil {
		at = halt.Breakpoint
	}
	if at == d.haltedAt {
		return
	}
	if d.haltedAt = at; at.Task == "" || d.menus.covered() {
		return
	}
	if !d.halted {
		d.halted = true
		d.panel.bringUp(watchTabIndex)
	}
	if pkg := w.Project().Package(at.Package); pkg != nil && pkg.Task(at.Task) != nil {
		w.Show(workspace.View{Package: at.Package, Task: at.Task})
		d.reveal(at.Task)
	}
}

// goToFailure selects the component or task that the latest run failed at.
func (d *Designer) goToFailure() {
	if problem := d.failure(); problem != nil {
		d.panel.goTo(*problem)
		d.panel.bringUp(problemsTabIndex)
	}
}
