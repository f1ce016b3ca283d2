package ui

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/engine/control"
	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/workspace"
)

// choice is a menu item that makes one edit.
func (b controlBoard) choice(label string, checked bool, change func(*workspace.Draft)) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Checked: checked, Action: func() { b.workspace.Edit(change) }}
}

func (b controlBoard) menu(target diagram.Selection) (items []*fyne.MenuItem) {
	pkg, separator := b.workspace.Package(), fyne.NewMenuItemSeparator()
	if pkg == nil || holderOf(target.Node).OnError {
		return nil
	}
	if target.IsEmpty() {
		return append([]*fyne.MenuItem{separator}, b.containerItems("")...)
	}
	name := cmp.Or(target.Node, target.Edge.To)
	if target.IsNode() {
		items = b.taskItems(pkg.Task(name))
	} else {
		items = append(items, fyne.NewMenuItem("Edit Condition…", func() { b.open(target) }))
		for _, port := range outcomePorts {
			items = append(items, b.choice("On "+port.Label, port.Name == target.Edge.Port, func(draft *workspace.Draft) {
				draft.Constrain(target.Edge.From, port.Name, name)
			}))
		}
	}
	if joins(pkg.FlowOf(name), name) {
		waitsForAny := pkg.Task(name).WaitFor == project.WaitForAny
		items = append(items, separator,
			b.choice("Wait for All Arrows (AND)", !waitsForAny, func(draft *workspace.Draft) { draft.Package().Task(name).WaitFor = "" }),
			b.choice("Wait for Any Arrow (OR)", waitsForAny, func(draft *workspace.Draft) { draft.Package().Task(name).WaitFor = project.WaitForAny }))
	}
	return append(items, separator)
}

func (b controlBoard) taskItems(task *project.Task) []*fyne.MenuItem {
	name, running := task.Name, b.workspace.Running()
	items := []*fyne.MenuItem{
		{Label: "Run This Task", Disabled: running, Action: func() { b.startTask(name) }},
		{Label: "Dry Run This Task…", Disabled: running, Action: func() { b.dryRunTask(name) }},
		b.choice("Disabled", task.Disabled, func(draft *workspace.Draft) { draft.Package().Task(name).Disabled = !task.Disabled }),
		b.retryItem(task),
	}
	items = slices.Insert(items, 2, b.debugItems(name)...)
	if settings, ok := b.workspace.Analysis().Packages[b.shown.Package].Task(name).Settings.(*control.ExecutePackageSettings); ok {
		child := string(settings.Package)
		items = append(items, &fyne.MenuItem{Label: "Go to Its Package", Disabled: b.workspace.Project().Package(child) == nil, Action: func() {
			b.workspace.Show(workspace.View{Package: child})
		}})
	}
	for _, problem := range b.workspace.Problems() {
		if fix := b.workspace.FixFor(problem); fix != nil && problem.Package == b.shown.Package && problem.Task == name {
			items = append(items, fyne.NewMenuItem("Fix: "+fix.Label, func() { b.panel.applyFix(problem) }))
		}
	}
	if kind, err := control.KindNamed(task.Kind); err == nil && kind.Container {
		items = append(items, b.containerItems(name)...)
	}
	return items
}

// containerItems are what a container has in common with the package, which has no name here.
func (b controlBoard) containerItems(name string) []*fyne.MenuItem {
	holder := workspace.Holder{Task: name}
	container := holder.Container(b.workspace.Package())
	items := []*fyne.MenuItem{b.choice(editor.TransactionLabel, container.Transaction, func(draft *workspace.Draft) {
		holder.Container(draft.Package()).Transaction = !container.Transaction
	}), b.choice(editor.ParallelLabel, container.Parallel, func(draft *workspace.Draft) {
		holder.Container(draft.Package()).Parallel = !container.Parallel
	})}
	if container.OnError == nil {
		items = append(items, fyne.NewMenuItem("Add On-Error Flow", func() { b.showOnError(name) }))
	}
	return items
}

// debugItems are for a task's context menu.
func (d *Designer) debugItems(task string) []*fyne.MenuItem {
	w := d.workspace
	return []*fyne.MenuItem{
		{Label: "Run From Here", Disabled: w.Running(), Action: func() { d.startFrom(task) }},
		{Label: "Breakpoint", Checked: w.HasBreakpoint(task), Action: func() { w.ToggleBreakpoint(task) }},
	}
}
