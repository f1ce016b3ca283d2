package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/engine/flow"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
)

// toolbar holds the commonest commands, and at its right says how the run stands.
type toolbar struct {
	designer                                   *Designer
	content                                    *fyne.Container
	start, dryRun, stop, undo, redo            *kit.Button
	startWith, check, step, failure, tidy, fit *kit.Button
	environment                                *environmentPicker
	zoom, status                               *kit.Text
}

func newToolbar(d *Designer) *toolbar {
	w := d.workspace
	t := &toolbar{
		designer:  d,
		start:     kit.NewButton("Start", d.start).WithStyle(kit.Start).WithIcon("play"),
		dryRun:    kit.NewButton("Dry Run", d.dryRun),
		stop:      kit.NewButton("Stop", w.Stop),
		startWith: kit.NewButton("Start With…", d.startWith),
		check:     kit.NewButton("Check", d.check),
		step:      kit.NewButton("Step", w.Step),
		failure:   kit.NewButton("Go to Failure", d.goToFailure).WithStyle(kit.Bare),
		undo:      kit.NewButton("Undo", w.Undo),
		redo:      kit.NewButton("Redo", w.Redo),
		tidy:      kit.NewButton("Tidy", d.tidy),
		fit:       kit.NewButton("Fit", d.canvas.Fit),
		zoom:      kit.NewLabel("100%", paint.Body.In(assets.ColorMuted)),
		status:    kit.NewLabel("", paint.Strong.Aligned(fyne.TextAlignTrailing)),
	}
	t.environment = newEnvironmentPicker(d)
	parts := container.New(toolbarLayout{},
		kit.HBox(8, t.environment.Button, t.start, t.step, t.startWith, t.dryRun, t.check, t.stop),
		kit.HBox(24, kit.HBox(6, t.undo, t.redo, t.tidy, t.fit), t.zoom),
		kit.Dock(kit.Right, t.failure, shrinkable(t.status)))
	t.content = kit.Dock(kit.Bottom, widget.NewSeparator(), kit.Pad(parts, 12, 7))
	return t
}

// explain gives each button a tooltip, with the keys of its command.
func (t *toolbar) explain(layer *kit.Layer) {
	for button, tip := range map[*kit.Button]struct{ command, text string }{
		t.start:                 {"Start", "Run the package, or go on from a pause"},
		t.startWith:             {"Start With Parameters…", "Run once with other values for the parameters"},
		t.dryRun:                {"Dry Run…", "Do the work, and then roll it back"},
		t.check:                 {"Check", "Compare the project with its files and databases"},
		t.environment.Button:    {"Environments…", "The environment that checks, previews and runs use"},
		t.step:                  {"Step", "Go on to the next task"},
		t.stop:                  {"Stop", "End the run, and undo what is not committed"},
		t.failure:               {"Go to Failure", "Select what failed"},
		t.undo:                  {"Undo", "Take back the last edit"},
		t.redo:                  {"Redo", "Make it again"},
		t.tidy:                  {"Tidy", "Lay the cards out"},
		t.fit:                   {"Fit", "Show all the cards"},
		t.designer.panel.folder: {foldLabel, "Fold this panel away, or bring it back"},
	} {
		layer.Explain(button, func() string {
			for _, c := range t.designer.menus.commands() {
				if c.label == tip.command && c.keys != "" {
					return tip.text + " (" + spellKeys(c.keys) + ")"
				}
			}
			return tip.text
		})
	}
}

// toolbarLayout lines up the run's buttons, the canvas's and the status. A narrow window
// does without the canvas's, which the menus have too, so that the status can be read.
type toolbarLayout struct{}

func (toolbarLayout) MinSize(parts []fyne.CanvasObject) fyne.Size {
	return parts[0].MinSize().AddWidthHeight(parts[2].MinSize().Width, 0)
}

func (toolbarLayout) Layout(parts []fyne.CanvasObject, size fyne.Size) {
	const gap, statusRoom = 24, 240
	run, canvas := parts[0].MinSize().Width, parts[1].MinSize().Width
	fits := run+canvas+2*gap+statusRoom <= size.Width
	if parts[1].(*fyne.Container).Hidden = !fits; !fits {
		canvas = -gap
	}
	x := float32(0)
	for i, width := range []float32{run, canvas, size.Width - run - canvas - 2*gap} {
		parts[i].Move(fyne.NewPos(x, 0))
		parts[i].Resize(fyne.NewSize(max(width, 0), size.Height))
		x += width + gap
	}
}

// shrinkable lets a label be cut short, where it would otherwise widen the window.
func shrinkable(object fyne.CanvasObject) fyne.CanvasObject {
	return container.New(shrinking{}, object)
}

type shrinking struct{}

func (shrinking) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (shrinking) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }

func (t *toolbar) refresh() {
	w := t.designer.workspace
	halted := w.Halt() != nil
	// Between two steps the buttons stay where they are.
	stepping := w.Running() && t.designer.halted || halted
	t.start.SetText(map[bool]string{false: "Start", true: "Continue"}[stepping])
	t.arrange(map[*kit.Button]bool{
		t.environment.Button: len(w.Project().Environments) > 0,
		t.step:               stepping, t.dryRun: !stepping, t.check: !stepping,
		t.startWith: !stepping && len(w.Project().Parameters) > 0, t.failure: t.designer.failure() != nil,
	})
	if t.environment.refresh() {
		t.content.Refresh()
	}
	t.start.SetEnabled(!w.Running() || halted)
	t.step.SetEnabled(halted)
	t.startWith.SetEnabled(!w.Running())
	t.dryRun.SetEnabled(!w.Running())
	t.stop.SetEnabled(w.Running())
	t.undo.SetEnabled(w.CanUndo())
	t.redo.SetEnabled(w.CanRedo())
	t.zoom.SetText(fmt.Sprintf("%.0f%%", 100*t.designer.canvas.Zoom()))
	if halted {
		where, consequence := haltNews(w.Report())
		t.notice(kit.Warning, strings.TrimSuffix(where+" · "+consequence, " · "))
	} else if held := w.Pauses.Held(); len(held) > 0 {
		t.notice(kit.Warning, "Paused at a viewer in "+held[0].Path.Task+" · any locks are held")
	} else if run := w.Progress(); run != nil {
		t.notice(toneOf(run, run.Status), t.designer.recalledLead()+run.Summary())
	} else if run := w.Report(); run != nil && run.Status == flow.Running {
		t.notice(kit.Info, run.Package+": "+run.Summary())
	} else {
		t.notice(kit.Info, "")
	}
}

// arrange shows and hides buttons.
func (t *toolbar) arrange(shown map[*kit.Button]bool) {
	changed := false
	for button, visible := range shown {
		changed, button.Hidden = changed || button.Hidden == visible, !visible
	}
	if changed {
		t.content.Refresh()
	}
}

// notice shows a line until the next change.
func (t *toolbar) notice(tone kit.Tone, text string) {
	t.status.Font.Color = tone.Color()
	t.status.SetText(text)
}
