package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/ui/diagram"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// panel is the bottom of the window: the tabs for rows, problems and runs.
type panel struct {
	*Designer
	content  fyne.CanvasObject
	tabs     *kit.Tabs
	body     *fyne.Container
	data     *dataTab
	problems *rowList
	listed   []spec.Problem
	log      *logTab
	dry      *dryRunTab
	timing   *timingTab
	watch    *watchTab
	history  *historyTab
	// bar has the tabs, and at their right the tools of the one that is selected.
	bar    *fyne.Container
	tools  map[int]*fyne.Container
	folder *kit.Button
}

const (
	dataTabIndex = iota
	problemsTabIndex
	logTabIndex
	timingTabIndex
	watchTabIndex
	dryRunTabIndex
	historyTabIndex
)

func newPanel(d *Designer) *panel {
	p := &panel{Designer: d, tabs: kit.NewTabs("Data", "Problems", "Log", "Timing", "Variables", "Would Write", "History"), data: newDataTab(d), problems: newRowList("")}
	p.log, p.timing, p.watch, p.dry = newLogTab(p), newTimingTab(p), newWatchTab(p), newDryRunTab(p)
	p.history = newHistoryTab(p)
	p.tools = map[int]*fyne.Container{
		logTabIndex:   kit.HBox(6, kit.Sized(130, p.log.filter), kit.Sized(110, p.log.level), kit.Pad(kit.HBox(0), 1, 0)),
		watchTabIndex: kit.Pad(kit.Sized(150, p.watch.filter), 8, 0),
	}
	p.tools[logTabIndex].Hidden, p.tools[watchTabIndex].Hidden = true, true
	p.folder = kit.NewButton("", p.toggle).WithIcon("down").WithStyle(kit.Bare)
	p.bar = kit.Dock(kit.Right, kit.Dock(kit.Bottom, widget.NewSeparator(), kit.HBox(0, p.tools[logTabIndex], p.tools[watchTabIndex], kit.Pad(p.folder, 4, 0))), p.tabs)
	p.body = container.NewStack(p.data.content)
	p.content = kit.Dock(kit.Top, p.bar, p.body)
	p.tabs.OnSelected = p.bringUp
	p.tabs.OnReselected = func() { p.fold(false) }
	return p
}

// fold leaves only the tabs in view, or brings the rest back.
func (p *panel) fold(folded bool) {
	if p.body.Hidden != folded {
		p.body.Hidden, p.folder.Icon = folded, map[bool]string{false: "down", true: "up"}[folded]
		kit.FoldSplit(p.bottomSplit, folded)
		if p.board != nil {
			p.refresh()
		}
	}
}

func (p *panel) toggle() { p.fold(!p.body.Hidden) }

// bringUp is show for what the user must see, even if the panel was folded away.
func (p *panel) bringUp(tab int) {
	p.fold(false)
	p.show(tab)
}

func (p *panel) show(tab int) {
	p.tabs.Select(tab)
	// Others may have run the package meanwhile.
	p.history.asked = nil
	for owner, tools := range p.tools {
		tools.Hidden = owner != tab
	}
	p.bar.Refresh()
	p.refresh()
	showIn(p.body, [...]fyne.CanvasObject{p.data.content, p.problems.content, p.log.list.content, p.timing.bars.Content, p.watch.content, p.dry.content, p.history.content}[tab])
}

// view turns to the data of an arrow or a Lookup.
func (p *panel) view(target diagram.Selection) {
	p.data.choose(target)
	p.show(dataTabIndex)
}

// selected follows the selection on the canvas to its rows. Only a run's rows take the place of the problems.
func (p *panel) selected(target diagram.Selection) {
	logged := p.tabs.Selected() == logTabIndex && !p.workspace.Running()
	if p.hasDataOn(target) || logged && p.shown.Tab == workspace.DataFlowTab && !target.IsEmpty() {
		p.view(target)
	} else {
		p.refresh()
	}
}

func (p *panel) hasDataOn(target diagram.Selection) bool {
	return p.shown.Tab == workspace.DataFlowTab && p.data.covers(target)
}

// showOutcome turns to what matters most about a run that has just ended.
func (p *panel) showOutcome() {
	switch run := p.workspace.Report(); {
	case run == nil:
	case p.workspace.Progress() == nil:
		p.show(logTabIndex)
	case run.Status == flow.Failed:
		p.fold(false)
		p.showFailure(run)
	case run.DryRun:
		p.bringUp(dryRunTabIndex)
	case p.tabs.Selected() == timingTabIndex || p.tabs.Selected() == watchTabIndex || p.tabs.Selected() == historyTabIndex:
	case p.hasDataOn(p.canvas.Selected()):
		p.view(p.canvas.Selected())
	case len(p.data.viewers) > 0:
		p.show(dataTabIndex)
	default:
		p.show(logTabIndex)
	}
}

// showFailure turns to the problems, or straight to the misses of a Lookup that failed with some, where they can be mended.
func (p *panel) showFailure(run *control.Report) {
	if problem := spec.FirstError(run.Problems); problem != nil && !p.menus.covered() {
		if failed := componentReport(run, problem.Task, problem.Component); failed != nil && failed.Misses != nil && failed.Misses.Rows > 0 {
			p.view(diagram.Selection{Node: p.goTo(*problem)})
			return
		}
	}
	p.show(problemsTabIndex)
}

func (p *panel) refresh() {
	title, note := p.data.refresh()
	p.tabs.SetTitle(dataTabIndex, title)
	p.refreshProblems()
	p.dry.refresh()
	if p.tabs.Selected() != dataTabIndex {
		note = ""
	}
	if p.tabs.Selected() == dryRunTabIndex && p.dry.report != nil {
		note = "From a dry run: none of this was kept"
	}
	if p.workspace.Catalog.Busy() && p.tabs.Selected() == problemsTabIndex {
		note = "Checking…"
	}
	switch p.tabs.Selected() {
	case logTabIndex:
		note = p.log.refresh()
	case timingTabIndex:
		note = p.timing.refresh()
	case historyTabIndex:
		note = p.history.refresh()
	case watchTabIndex:
		p.watch.refresh()
	}
	p.tabs.SetNote(note)
}

// newFilter returns a box for the words that a tab's lines must have.
func (p *panel) newFilter(placeHolder string) *kit.Entry {
	filter := kit.NewEntry()
	filter.PlaceHolder, filter.OnChanged = placeHolder, func(string) { p.refresh() }
	return filter
}
