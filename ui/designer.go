// Package ui puts the designer's window together: its menus, toolbar, panels and
// canvas. The state behind them is in ui/workspace, and the dialogs in ui/editor.
package ui

import (
	"cmp"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/assets"
	"sluice/engine/connect/server"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/project"
	"sluice/ui/canvas"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
	"sluice/ui/profile"
	"sluice/ui/workspace"
)

// Environment is what the designer takes from the system around it.
type Environment struct {
	Background workspace.Runner
	// Folder is where a new project's relative paths start.
	Folder string
	// CacheFolder keeps what is known of tables and files, and SamplesFolder the samples that were opened.
	CacheFolder, SamplesFolder string
	// ProfileFolder keeps the user's settings and unsaved work, unless it is empty. Settings are those found there.
	ProfileFolder string
	Settings      profile.Settings
	// Appear, if set, is given the window once it has its size, and before it has its content.
	Appear func(fyne.Window)
}

// Designer is the main window.
type Designer struct {
	imported    importedProject
	app         fyne.App
	window      fyne.Window
	environment Environment
	workspace   *workspace.Workspace
	settings    profile.Settings
	care        *care

	// frame has the notices over the stage, which has the designer proper and, while that is set, the welcome screen.
	frame, stage *fyne.Container
	welcome      *welcome
	// The splits are named for their panels.
	sideSplit, connectionsSplit, bottomSplit *fyne.Container

	menus       *menus
	toolbar     *toolbar
	toolbox     *kit.Toolbox
	connections *connectionList
	tree        *projectTree
	tabs        *kit.Tabs
	packageBar  *packageBar
	// middle holds the canvas or the parameters.
	middle     *fyne.Container
	parameters *parameterList
	canvas     *canvas.Canvas
	panel      *panel

	// board is what the canvas shows, and shown the view it was made for. With no board, the next refresh makes one.
	board board
	shown workspace.View
	// quitting is the latest question about quitting, which must not be asked twice at once.
	quitting *kit.Dialog
	// afterRun, if set, is called once the run has ended.
	afterRun func()
	// haltedAt is the halt that the window has turned to, and halted is set once the run has had one.
	haltedAt control.Breakpoint
	halted   bool
}

// Prepare has the system tell what it is otherwise asked on first use, so that the UI's goroutine need not wait for that.
func Prepare() {
	_ = time.Local.String() // reads the time zone
	server.MayHaveKeyring()
	control.WithVariables(flow.Context{}, &project.Package{})
}

// New returns the designer with an empty project. Showing its window is left to the caller.
func New(app fyne.App, environment Environment) *Designer {
	d := &Designer{app: app, environment: environment, settings: environment.Settings, canvas: canvas.New(), tabs: kit.NewTabs("Control Flow", "", "Parameters")}
	d.environment.Background = d.guarded(environment.Background)
	d.applyTheme()
	d.window = app.NewWindow("Sluice")
	size := cmp.Or(d.settings.Window, profile.Window{Width: 1280, Height: 760, Side: 216, Connections: 176, Bottom: 240})
	d.window.SetPadded(false)
	d.window.SetIcon(assets.AppIcon())
	if d.window.Resize(fyne.NewSize(size.Width, size.Height)); environment.Appear != nil {
		environment.Appear(d.window)
	}
	// On a low screen the canvas and the toolbox come first.
	if height := d.window.Canvas().Size().Height; height < size.Height {
		size.Bottom, size.Connections = min(size.Bottom, height*0.3), min(size.Connections, height*0.2)
	}
	d.workspace = workspace.New(d.environment.Background, environment.Folder, environment.CacheFolder)
	defer paint.Postpone()()
	d.care = newCare(d)
	layer := kit.NewLayer()
	d.toolbox = kit.NewToolbox(layer, nil)
	d.toolbar, d.connections, d.panel = newToolbar(d), newConnectionList(d), newPanel(d)
	d.tree, d.parameters, d.middle = newProjectTree(d), newParameterList(d), container.NewStack(d.canvas)
	d.packageBar = newPackageBar(d)
	// The menus hold on to the other parts' methods, and so come last.
	d.menus = newMenus(d)
	d.bindCanvas()
	d.tabs.OnSelected = func(tab int) { d.showTab(workspace.Tab(tab)) }
	sideTabs, sideBody := kit.NewTabs("Toolbox", "Project"), container.NewStack(d.toolbox)
	sideTabs.OnSelected = func(tab int) { showIn(sideBody, [...]fyne.CanvasObject{d.toolbox, d.tree.content}[tab]) }

	d.connectionsSplit = kit.NewSplit(kit.Bottom, d.connections.content, size.Connections, kit.Dock(kit.Top, sideTabs, sideBody))
	d.bottomSplit = kit.NewSplit(kit.Bottom, d.panel.content, size.Bottom, kit.Dock(kit.Top, d.packageBar.beside(d.tabs), d.middle))
	d.sideSplit = kit.NewSplit(kit.Left, d.connectionsSplit, size.Side, d.bottomSplit)
	d.panel.fold(size.Folded)
	d.toolbar.explain(layer)
	d.stage = container.NewStack(kit.Dock(kit.Top, d.toolbar.content, d.sideSplit))
	d.frame = kit.Dock(kit.Top, kit.VBox(0, d.care.recovery, d.care.changed, d.care.failed), d.stage)
	// This comes first because all controls show until then, which would widen the window.
	d.workspace.OnChange = d.refresh
	d.refresh()

	d.window.SetContent(container.NewStack(d.frame, layer))
	d.window.SetMaster()
	d.window.SetCloseIntercept(d.quit)
	d.window.SetOnDropped(d.dropFiles)
	d.care.findOrphans()
	return d
}

// guarded has a panic in background work reported, so that the window and its unsaved work outlive it.
func (d *Designer) guarded(background workspace.Runner) workspace.Runner {
	return func(work func() func()) {
		background(func() (apply func()) {
			if err := flow.Guard(func() error { apply = work(); return nil }); err != nil {
				return func() { d.showError("Something went wrong", err) }
			}
			return apply
		})
	}
}

func (d *Designer) windowState() profile.Window {
	size := d.window.Canvas().Size()
	return profile.Window{
		Width: size.Width, Height: size.Height,
		Side: kit.SplitSize(d.sideSplit), Connections: kit.SplitSize(d.connectionsSplit), Bottom: kit.SplitSize(d.bottomSplit),
		Folded: d.panel.body.Hidden,
	}
}

// Window is the designer's window.
func (d *Designer) Window() fyne.Window { return d.window }

// refresh brings the whole window up to date with the workspace. It is called on every tick of a run.
func (d *Designer) refresh() {
	w := d.workspace
	if d.welcome != nil && *d.welcome != (welcome{w.Project(), w.Report()}) {
		d.leaveWelcome()
	}
	turned := d.board == nil || d.shown != w.View()
	if turned {
		d.turn()
	}
	d.tabs.Select(int(d.shown.Tab))
	if d.canvas.SetDiagram(d.markRun(d.diagram())); turned {
		d.canvas.Turn([2]any{w.Path(), d.shown})
	}
	title := w.Title() + " — Sluice"
	if w.Modified() {
		title = "• " + title
	}
	if title != d.window.Title() {
		d.window.SetTitle(title)
	}
	d.toolbar.refresh()
	d.packageBar.refresh()
	d.connections.refresh()
	d.tree.refresh()
	d.parameters.refresh()
	d.panel.refresh()
	d.followHalt()
	if then := d.afterRun; then != nil && !w.Running() {
		d.afterRun = nil
		then()
	}
}

// turn sets the window up for another package, task or tab.
func (d *Designer) turn() {
	d.board, d.shown = controlBoard{d}, d.workspace.View()
	if d.shown.Tab == workspace.DataFlowTab {
		d.board = flowBoard{d}
	}
	d.canvas.Select(diagram.Selection{})
	d.canvas.SetHint(d.board.hint())
	// A data flow that has not been named would say the same twice.
	d.tabs.SetTitle(int(workspace.DataFlowTab), strings.TrimSuffix("Data Flow: "+cmp.Or(d.shown.Task, "add one"), ": Data flow"))
	d.tabs.SetNote("Package: " + cmp.Or(d.shown.Package, "none yet"))
	d.toolbox.SetGroups(d.board.tools())
	if d.shown.Tab == workspace.ParametersTab {
		showIn(d.middle, d.parameters.content)
	} else {
		showIn(d.middle, d.canvas)
	}
}

// showTab turns to a tab. A package with no data flow gets one to show.
func (d *Designer) showTab(tab workspace.Tab) {
	w := d.workspace
	if tab == workspace.DataFlowTab && w.Package() != nil && w.Task() == nil {
		w.Edit(func(draft *workspace.Draft) { draft.AddTask(control.DataFlow) })
	}
	view := w.View()
	view.Tab = tab
	w.Show(view)
}

// showIn makes content the one thing in a stack.
func showIn(stack *fyne.Container, content fyne.CanvasObject) {
	stack.Objects[0] = content
	stack.Refresh()
}

func (d *Designer) showError(title string, err error) {
	kit.ShowMessage(d.window, kit.Error, title, editor.Sentence(err.Error()))
}
