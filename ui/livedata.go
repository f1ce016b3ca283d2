package ui

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"sluice/engine/connect/cache"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/ui/editor"
	"sluice/ui/grid"
	"sluice/ui/workspace"
)

// liveTarget is the output whose rows stand for the selection.
type liveTarget struct {
	node   *flow.Node
	output int
	// into is the selected component, if these rows are only its input.
	into *flow.Node
}

// liveTarget returns no node if the chosen card or arrow is gone, or has no rows.
// A destination, or a component that has no output or is not set up, is shown its input.
func (t *dataTab) liveTarget() liveTarget {
	graph := t.designer.workspace.Graph()
	node := graph.Node(cmp.Or(t.chosen.Node, t.chosen.Edge.From))
	if node == nil || node.Kind == nil {
		return liveTarget{}
	}
	from, output := node.Feed(0)
	if len(node.Outputs) == 0 || from != nil && t.chosen.IsNode() && (node.Kind.Role == flow.Destinations || !graph.CanTry(node.Name)) {
		return liveTarget{from, output, node}
	}
	return liveTarget{node: node, output: max(0, node.Outputs.Find(cmp.Or(t.output, t.chosen.Edge.Port)))}
}

func (t *dataTab) showLive(target liveTarget) (title, note string) {
	live, node := t.live, target.node
	title = "Data: " + node.Name
	if label := node.Outputs[target.output].Label; target.into != nil {
		title = "Data: into " + target.into.Name
	} else if label != "" {
		title += " › " + label
	}
	if t.bar.live.Checked && t.designer.panel.tabs.Selected() == dataTabIndex && !t.designer.panel.body.Hidden {
		live.Follow(node.Name)
	} else {
		live.Stop()
	}
	t.bar.showsLive = true
	if errors.Is(live.Err, workspace.ErrUnasked) {
		t.bar.ask = func() { t.designer.workspace.Catalog.RefreshFor(t.designer.workspace.Graph().Upstream(node.Name)) }
	}
	if live.Trial == nil {
		t.arrange(t.grid, false, nil)
		t.show(grid.Data{}, t.liveExcuse(node))
		return title, ""
	}
	taken := t.offerOutputs(target)
	if taken == nil {
		t.show(grid.Data{}, "Working out the rows…")
		return title, ""
	}
	var missing *flow.ComponentProgress
	key, missed := t.missedKey(node.Name, taken.Output)
	if missed && !live.Busy {
		missing = componentIn(live.Trial.Progress, node.Name)
	}
	note = flow.RowCount(taken.Rows) + " " + editor.Basis(live.Trial.Cut)
	covers := editor.Basis(live.Trial.Cut)
	if int64(taken.Viewed.Rows.Len()) < taken.Rows {
		note, covers = "first "+humanize.Comma(flow.ViewerRows)+" of "+note, "the first of "+note
	}
	t.arrange(t.grid, false, missing)
	t.show(grid.Data{Table: taken.Viewed, Salient: key, Covers: covers}, "None of the previewed rows come this way.")
	if t.bar.caveat = caveats(t.designer.workspace.Graph(), live.Trial); live.Busy {
		return title, "Live · updating…"
	}
	return title, "Live · " + note
}

// liveExcuse says why there are no rows.
func (t *dataTab) liveExcuse(node *flow.Node) string {
	switch err := t.live.Err; {
	case !t.bar.live.Checked:
		return "Tick Live to see the rows of what is selected."
	case errors.Is(err, workspace.ErrUnasked):
		return "Press Show Rows to read the first rows of the sources. Nothing is written, and no command is run."
	case errors.Is(err, cache.ErrUnfilled):
		return "The rows depend on a cache that only a run fills."
	case errors.Is(err, spec.ErrUnknown):
		for _, upstream := range slices.Backward(t.designer.workspace.Graph().Upstream(node.Name)) {
			if !t.designer.workspace.Graph().CanTry(upstream.Name) {
				return "The rows show here once " + upstream.Name + " is set up."
			}
		}
	case err != nil:
		return editor.Sentence(err.Error())
	}
	return "Working out the rows…"
}

// offerOutputs gives the bar a tab for each output worth a look, and returns the rows of the target's. It returns nil for an output that is new.
func (t *dataTab) offerOutputs(target liveTarget) (chosen *flow.PathProgress) {
	for i, port := range target.node.Outputs {
		taken := outputIn(t.live.Trial.Progress, target.node.Name, port.Name)
		if i == target.output {
			chosen = taken
		} else if taken == nil || target.into != nil || taken.Rows == 0 && target.node.Plan.Outputs[i].Idle != "" {
			continue
		}
		if taken != nil {
			title := fmt.Sprintf("%s (%s)", cmp.Or(port.Label, "Output"), humanize.Comma(taken.Rows))
			if target.into != nil {
				title = fmt.Sprintf("From %s (%s)", target.node.Name, humanize.Comma(taken.Rows))
			}
			t.bar.offer(title, i == target.output, func() { t.output = port.Name })
		}
	}
	return chosen
}

func outputIn(progress flow.Progress, component, output string) *flow.PathProgress {
	if i := slices.IndexFunc(progress.Paths, func(p flow.PathProgress) bool { return p.From == component && p.Output == output }); i >= 0 {
		return &progress.Paths[i]
	}
	return nil
}

func componentIn(progress flow.Progress, name string) *flow.ComponentProgress {
	return &progress.Components[slices.IndexFunc(progress.Components, func(c flow.ComponentProgress) bool { return c.Name == name })]
}

// caveats says where a run would differ from a preview.
func caveats(graph *flow.Graph, trial *flow.Trial) string {
	var notes []string
	if trial.Partial != nil {
		notes = append(notes, english.OxfordWordSeries(trial.Partial, "and")+" saw only the first rows, so a run gives other results.")
	}
	for _, component := range trial.Components {
		node := graph.Node(component.Name)
		if node == nil {
			continue
		}
		if note := caveat(node, component, outputIn(trial.Progress, node.Name, flow.ErrorPort.Name)); note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return strings.Join(notes, " ")
}

func caveat(node *flow.Node, component flow.ComponentProgress, faulty *flow.PathProgress) string {
	if settings, ok := node.Settings.(*lookup.Settings); ok && component.Cache != nil && component.Cache.Matched < component.Cache.Rows {
		missed := flow.RowCount(component.Cache.Rows - component.Cache.Matched)
		switch settings.NoMatch {
		case flow.Fail:
			return fmt.Sprintf("A run would fail: %s finds no match for %s.", node.Name, missed)
		case lookup.Add:
			return fmt.Sprintf("%s finds no match for %s, whose keys a run would add.", node.Name, missed)
		}
	}
	if settings, ok := node.Settings.(flow.HandlesErrors); ok && settings.Handling().OnError == flow.Fail && faulty != nil && faulty.Rows > 0 && !node.Plan.Redirects {
		return fmt.Sprintf("A run would fail: %s has %s in error, on its Error output here.", node.Name, flow.RowCount(faulty.Rows))
	}
	if _, isCommand := node.Settings.(*sqldb.CommandSettings); isCommand {
		return node.Name + " was not run."
	}
	return ""
}
