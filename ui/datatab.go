package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/ui/diagram"
	"sluice/ui/editor"
	"sluice/ui/grid"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// dataTab shows the rows of an arrow or a component, from a run or else live, and beside them why rows missed.
type dataTab struct {
	designer *Designer
	content  *fyne.Container
	body     *fyne.Container
	bar      *dataBar
	grid     *grid.Grid
	figures  *figuresPane
	misses   *missesPane
	list     *rowList
	side     fyne.CanvasObject
	arranged dataLayout
	live     *workspace.Live
	// viewers are the arrows that have one. The first is shown unless there is something to show of chosen.
	viewers []diagram.Edge
	chosen  diagram.Selection
	// output, if set, is the one of the chosen component's that the user has turned to.
	output string
	// picked is set if the user has chosen since the latest run, and prefersLive if that was to leave its figures.
	picked, prefersLive bool
	// selection and view are the canvas's, as last followed. paused are the paths that were then held up.
	selection diagram.Selection
	view      workspace.View
	paused    []flow.PathID
	shown     grid.Data
}

// dataLayout is which of the tab's parts are in view.
type dataLayout struct {
	middle            fyne.CanvasObject
	listed, explained bool
}

func newDataTab(d *Designer) *dataTab {
	t := &dataTab{designer: d, grid: grid.New(""), figures: newFiguresPane(), misses: newMissesPane(d), list: newRowList("")}
	t.list.content.SetMinSize(fyne.NewSize(230, 0))
	t.side = kit.Dock(kit.Right, widget.NewSeparator(), t.list.content)
	t.live, t.bar, t.body = d.workspace.NewLive(), newDataBar(d, t.grid.Tools(d.window, d.workspace)), container.NewStack(t.grid)
	t.content = kit.Dock(kit.Top, t.bar.content, t.body)
	return t
}

// choose turns to a card or an arrow.
func (t *dataTab) choose(target diagram.Selection) {
	t.chosen, t.output, t.picked, t.prefersLive = target, "", true, false
	t.selection, t.view = t.designer.canvas.Selected(), t.designer.shown
}

// follow keeps up with the canvas's selection, and turns to a path as it is first held up in a run.
func (t *dataTab) follow() {
	d := t.designer
	if selected := d.canvas.Selected(); d.shown != t.view || selected != t.selection && !selected.IsEmpty() {
		t.choose(selected)
	} else {
		t.selection = selected
	}
	if !d.workspace.Running() {
		t.paused = nil
		return
	}
	t.picked, t.prefersLive = false, false
	for _, held := range d.workspace.Pauses.Held() {
		if path := held.Path; !slices.Contains(t.paused, path) && !d.menus.covered() {
			t.paused = append(t.paused, path)
			d.workspace.Show(workspace.View{Package: path.Package, Task: path.Task, Tab: workspace.DataFlowTab})
			for _, edge := range (flowBoard{d}).diagram().Edges {
				if t.pathOf(edge) == path {
					d.panel.view(diagram.Selection{Edge: edge.Key()})
					d.panel.fold(false)
				}
			}
		}
	}
}

func (t *dataTab) pathOf(edge diagram.Edge) flow.PathID {
	return flow.PathID{Package: t.designer.shown.Package, Task: t.designer.shown.Task, From: edge.From, Output: edge.Port, To: edge.To}
}

// viewerName names an arrow by where it starts.
func viewerName(edge diagram.Edge) string {
	if label, _, _ := strings.Cut(edge.Label, "  "); edge.Port != flow.OutputPort.Name {
		return edge.From + " › " + label
	}
	return edge.From
}

func (t *dataTab) run() *control.Report {
	return cmp.Or(t.designer.workspace.Findings(), &control.Report{})
}

// lookup returns the progress of the Lookup of that name, or nil if none has started.
func (t *dataTab) lookup(name string) *flow.ComponentProgress {
	if component := componentReport(t.run(), t.designer.shown.Task, name); component != nil && component.Cache != nil && t.designer.workspace.Task().Component(name) != nil {
		return component
	}
	return nil
}

// covers reports whether the tab has something to show of a card or arrow of the data flow.
func (t *dataTab) covers(target diagram.Selection) bool {
	if target.IsNode() {
		return t.lookup(target.Node) != nil
	}
	return t.kept(target.Edge) || slices.ContainsFunc(t.viewers, func(edge diagram.Edge) bool { return edge.Key() == target.Edge })
}

// kept reports whether the run has kept an arrow's rows.
func (t *dataTab) kept(edge diagram.EdgeKey) bool {
	taken := pathReport(t.run(), t.designer.shown.Task, edge)
	return taken != nil && taken.Viewed != nil
}

// refresh returns the tab's title, and the note for the right of the tab bar.
func (t *dataTab) refresh() (title, note string) {
	t.follow()
	t.bar.barState = barState{}
	title, note = t.fill()
	if !t.bar.showsLive {
		t.live.Stop()
	}
	if t.bar.showsGrid = t.arranged.middle == t.grid; t.bar.present() {
		t.content.Refresh()
	}
	return title, note
}

func (t *dataTab) fill() (title, note string) {
	w, edges := t.designer.workspace, flowBoard{t.designer}.diagram().Edges
	t.viewers = slices.DeleteFunc(slices.Clone(edges), func(edge diagram.Edge) bool { return !edge.Viewer })
	at := slices.IndexFunc(edges, func(edge diagram.Edge) bool { return edge.Key() == t.chosen.Edge })
	covered := t.covers(t.chosen)
	figured := covered && t.chosen.IsNode()
	if figured && !w.Running() {
		t.bar.offer("Last run", !t.prefersLive, func() { t.prefersLive = false })
	}
	if at >= 0 && (edges[at].Viewer || w.Pauses.IsSet(t.pathOf(edges[at]))) {
		// A viewer that came after the run has none of its rows, and shows live ones.
		t.bar.path, covered = new(t.pathOf(edges[at])), t.kept(t.chosen.Edge) || w.Findings() != nil && !t.picked
	}
	mayBeLive := t.designer.shown.Tab == workspace.DataFlowTab && !w.Running() && (t.picked || w.Findings() == nil) && (at >= 0 || t.chosen.IsNode())
	switch {
	case figured && !t.prefersLive:
		if !w.Running() {
			t.bar.offer("Live rows", false, func() { t.picked, t.prefersLive = true, true })
		}
		return t.showLookup(t.lookup(t.chosen.Node))
	case covered && at >= 0:
		return t.showArrow(edges[at])
	case mayBeLive && t.liveTarget().node != nil:
		return t.showLive(t.liveTarget())
	case len(t.viewers) > 0:
		return t.showArrow(t.viewers[0])
	}
	t.arrange(t.grid, false, nil)
	t.show(grid.Data{}, "Select a component or an arrow of a data flow to see its rows. Double-click an arrow to keep the rows of a run.")
	return "Data", ""
}

func (t *dataTab) showLookup(component *flow.ComponentProgress) (title, note string) {
	var failure string
	if problem := spec.FirstError(t.run().Problems); problem != nil && problem.Task == t.designer.shown.Task && problem.Component == component.Name {
		failure = editor.Sentence(problem.Message)
	}
	t.figures.show(component, failure)
	t.arrange(t.figures.content, false, component)
	// A run that ended early has not counted them all.
	if component.State == flow.Done && component.Misses != nil && component.Misses.Rows > 0 {
		note = flow.RowCount(component.Misses.Rows) + " did not match"
	}
	return "Data: " + component.Name, note
}

// missedKey reports whether an output carries a Lookup's misses, and if so names their first key column.
func (t *dataTab) missedKey(component, output string) (key string, missed bool) {
	settings, isLookup := t.designer.workspace.Graph().Node(component).Settings.(*lookup.Settings)
	ports := map[string]string{flow.Redirect: lookup.NoMatchPort.Name, flow.ErrorPort.Name: flow.ErrorPort.Name}
	switch {
	case !isLookup || output != ports[settings.NoMatch]:
		return "", false
	case len(settings.Keys) > 0:
		return string(settings.Keys[0].Input), true
	}
	return string(settings.Range.Input), true
}

// arrange puts the list of viewers left of middle if it is wanted, and the misses of a Lookup right of it if there are any.
func (t *dataTab) arrange(middle fyne.CanvasObject, listed bool, missing *flow.ComponentProgress) {
	layout := dataLayout{middle, listed, missing != nil && missing.Misses != nil && len(missing.Misses.Causes) > 0}
	if layout != t.arranged {
		t.arranged = layout
		middle.Move(fyne.Position{})
		if layout.explained {
			middle = kit.NewSplit(kit.Right, t.misses.content, missesPaneWidth, middle)
		}
		if listed {
			middle = kit.Dock(kit.Left, t.side, middle)
		}
		showIn(t.body, middle)
	}
	if layout.explained {
		t.misses.show(missing.Name, missing.Misses)
	}
}

func (t *dataTab) show(data grid.Data, empty string) {
	if t.grid.SetEmptyMessage(empty); data.Table != t.shown.Table || data.Covers != t.shown.Covers {
		t.shown = data
		t.grid.SetData(data)
	}
}
