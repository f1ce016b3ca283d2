package editor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"sluice/engine/connect/cache"
	"sluice/engine/flow"
	"sluice/project"
	"sluice/ui/grid"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// trialPane shows what becomes of the sources' first rows at one component, and follows the editor's changes.
type trialPane struct {
	*previewPane
	editor *componentEditor
	// present shows the component's outputs. cleared, which may be nil, is called when they no longer hold.
	present func(trialOutputs)
	cleared func()
	// presentInput shows the rows that arrive, while the component cannot be tried or present is nil.
	presentInput func(*flow.Table)

	// head has the title and controls for the outputs, and inputHead the title for the input.
	head, inputHead *fyne.Container
	ask             *kit.Button
	// tried is all that the latest trial depends on.
	tried string
	// counts are what the component counted in it.
	counts flow.Counts
	// cut is set if a source had more rows than it took.
	cut bool
}

// trialOutputs has, by name, the count and the first rows of each output.
type trialOutputs map[string]flow.PathProgress

const unfilledCache = "Rows cannot be tried against a cache that only a run fills."

// trialDelay lets typing pause before any file or database is read.
var trialDelay = 250 * time.Millisecond

// tryAfterPause returns the work of a trial up to a component.
func tryAfterPause(graph *flow.Graph, name string) func(context.Context) (flow.Trial, error) {
	return func(ctx context.Context) (flow.Trial, error) {
		if err := pause(ctx, trialDelay); err != nil {
			return flow.Trial{}, err
		}
		return graph.Try(ctx, name, workspace.TrialRows)
	}
}

// newTrialPane returns a pane for the dialog of a session, which is the editor's own or one opened from it.
func (e *componentEditor) newTrialPane(in *session, title string, controls ...fyne.CanvasObject) *trialPane {
	t := &trialPane{editor: e, head: kit.HBox(gap, slices.Insert(controls, 0, fyne.CanvasObject(kit.NewHeading(title)))...), inputHead: kit.HBox(0, kit.NewHeading("Input"))}
	t.presentInput, t.inputHead.Hidden = t.showInput, true
	t.ask = kit.NewButton("Preview Rows", func() {
		for _, place := range e.withheldServers() {
			e.catalog().Allow(place)
		}
	})
	t.previewPane = in.newPreviewPane(t.head, t.inputHead, t.ask)
	return t
}

// withheldServers lists the servers that the component's rows depend on, and that the user has not turned to yet.
func (e *componentEditor) withheldServers() []string {
	return e.catalog().Withheld(e.graph.Upstream(e.name))
}

func (t *trialPane) refresh() {
	e := t.editor
	graph, name := e.graph, e.name
	// The trial depends on what feeds the component, and unless only that is tried, on its own settings.
	subject := fmt.Sprint(e.node.Inputs, e.draft.PathsInto(name), string(project.Compact(e.draft.Document().Connections())))
	if t.present != nil && graph.CanTry(name) {
		subject += string(e.node.Component.Settings)
	} else if name = e.node.Inputs[0].From; t.cleared != nil && t.present != nil {
		t.cleared()
	}
	t.ask.Hidden = len(e.withheldServers()) == 0
	switch {
	case !t.ask.Hidden:
		t.abandon("The rows come from a server, which is not asked until you press Preview Rows.")
	case name == "" || !graph.CanTry(name):
		t.abandon("The first rows show here once an input is wired, and all before it is set up.")
	case subject != t.tried:
		t.tried = subject
		t.note.SetText("Trying the first rows…")
		start(t.session, &t.loading, tryAfterPause(graph, name), func(trial flow.Trial, err error) { t.conclude(name, trial, err) })
	}
}

func (t *trialPane) abandon(message string) {
	t.tried = ""
	if t.clear(message); t.cleared != nil {
		t.cleared()
	}
}

func (t *trialPane) conclude(name string, trial flow.Trial, err error) {
	if errors.Is(err, cache.ErrUnfilled) {
		t.abandon(unfilledCache)
		return
	}
	if err != nil {
		t.abandon("The first rows cannot be tried.")
		t.say(kit.Warning, Sentence(err.Error()))
		return
	}
	for _, component := range trial.Components {
		if component.Name == name {
			t.counts = component.Counts
		}
	}
	t.cut = trial.Cut
	outputs := trialOutputs{}
	for _, path := range trial.Paths {
		if path.From == name {
			outputs[path.Output] = path
		}
	}
	e := t.editor
	t.inputHead.Hidden = name == e.name || t.present == nil
	t.head.Hidden = !t.inputHead.Hidden
	t.say(kit.Info, "")
	if t.grid.SetEmptyMessage("No rows."); name == e.name {
		t.present(outputs)
		return
	}
	t.presentInput(outputs[e.firstPath().Output].Viewed)
}

func (t *trialPane) showInput(rows *flow.Table) {
	t.grid.SetData(grid.Data{Table: rows})
	t.note.SetText("The result shows once the settings are complete.")
}

// firstPath returns the path into the component's first input, which must be wired.
func (e *componentEditor) firstPath() project.Path {
	paths := e.draft.PathsInto(e.name)
	return paths[slices.IndexFunc(paths, func(path project.Path) bool {
		from := e.graph.Node(path.From)
		return path.From == e.node.Inputs[0].From && from.Outputs.Find(path.Output) >= 0 && e.kind.Inputs.Find(path.Input) <= 0
	})]
}

// showOutput shows one of the component's own outputs, scrolled to a column, and warns of rows in error.
func (t *trialPane) showOutput(outputs trialOutputs, name, salient string) {
	data := grid.Data{Table: outputs[name].Viewed}
	data.Salient, data.Covers = salient, Basis(t.cut)
	t.grid.SetData(data)
	t.note.SetText(flow.RowCount(outputs[name].Rows) + " " + t.basis())
	if faulty := outputs[flow.ErrorPort.Name]; faulty.Rows > 0 {
		t.say(kit.Warning, english.Plural(int(faulty.Rows), "previewed row is", "previewed rows are")+" in error. "+Sentence(faulty.Viewed.FirstError()))
	}
}

// Basis says which rows a trial took, given whether it left any out.
func Basis(cut bool) string {
	if cut {
		return "from each source's first " + humanize.Comma(workspace.TrialRows)
	}
	return "from all the sources' rows"
}

// basis says what a trial's figures rest on.
func (t *trialPane) basis() string {
	basis := Basis(t.cut)
	if counted := slices.DeleteFunc(slices.Clone(t.counts), func(c flow.Count) bool { return c.Value == 0 }).String(); counted != "" {
		return basis + "; " + counted
	}
	return basis
}
