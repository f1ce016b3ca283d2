package editor

import (
	"errors"
	"fmt"
	"time"

	"fyne.io/fyne/v2"

	"sluice/engine/connect/cache"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
)

// trialPatience is how long an outdated verdict may stand, which spares a quick trial a flicker.
const trialPatience = time.Second

// lookupTrial is the banner that says how the first rows fare with the settings as they stand.
type lookupTrial struct {
	*lookupEditor
	banner *kit.Banner
	trying job
	// tried is all that the latest trial depends on. Its outcome is nil until it has one.
	tried   string
	outcome *trialOutcome
}

func (l *lookupEditor) addTrial() {
	t := &lookupTrial{lookupEditor: l, banner: kit.NewBanner(kit.Info, "")}
	l.dialog.Foot = t.banner
	l.onRefresh(t.refresh)
}

func (t *lookupTrial) refresh() {
	// Neither the cache nor what becomes of a miss changes which rows match. Redirecting keeps misses apart from errors.
	settings := *t.lookup
	settings.NoMatch, settings.Cache, settings.CacheMB, settings.RememberMisses = flow.Redirect, "", "", ""
	encoded := spec.Encode(t.applicable(settings))
	subject := fmt.Sprint(string(encoded), string(project.Compact(t.draft.Document().Connections())), t.node.Input, t.node.Shape.Columns)
	if subject == t.tried {
		t.showOutcome()
		return
	}
	t.tried, t.outcome = subject, nil
	if fix := t.banner.Button(); fix != nil {
		fix.Disable()
	}
	draft := t.draft.Draft()
	draft.Task().Component(t.name).Settings = encoded
	graph := draft.Plan(draft.View.Task).Graph
	if !graph.CanTry(t.name) {
		t.trying.stop()
		t.tried = ""
		t.say(verdict{}, nil)
		return
	}
	start(t.session, &t.trying, tryAfterPause(graph, t.name), t.conclude)
	t.admitDelay()
}

// admitDelay replaces the verdict if the trial that has just started turns out slow.
func (t *lookupTrial) admitDelay() {
	ctx := t.trying.ctx
	t.draft.Workspace().Background(func() func() {
		_ = pause(ctx, trialPatience)
		return func() {
			if ctx.Err() == nil {
				t.say(verdict{tone: kit.Info, rest: "Trying the first rows…"}, nil)
			}
		}
	})
}

func (t *lookupTrial) conclude(trial flow.Trial, err error) {
	switch {
	case errors.Is(err, cache.ErrUnfilled):
		t.say(verdict{tone: kit.Info, rest: unfilledCache}, nil)
	case err != nil:
		// The cause may lie outside the settings, as a password does, so the next refresh tries again.
		t.tried = ""
		t.say(verdict{tone: kit.Warning, lead: "The first rows cannot be tried.", rest: Sentence(err.Error())}, nil)
	default:
		t.outcome = outcomeOf(trial.Progress, t.name)
		t.showOutcome()
	}
}

func (t *lookupTrial) showOutcome() {
	if t.outcome == nil {
		return
	}
	var button *kit.Button
	if fix := t.outcome.fix(); fix != nil {
		button = FixButton(t.window, fix, func() {
			t.lookup.Mend(fix)
			t.update()
		})
	}
	t.say(t.outcome.verdict(t.lookup), button)
}

func (t *lookupTrial) say(v verdict, button *kit.Button) {
	t.banner.Announce(v.tone, v.lead, v.rest, button)
	t.dialog.Refresh()
}

// FixButton returns the button that applies a fix. It asks first if that would make reference keys equal.
func FixButton(window fyne.Window, fix *flow.Fix, apply func()) *kit.Button {
	if fix.Warning == "" {
		return kit.NewButton(fix.Label, apply)
	}
	return kit.NewButton(fix.Label, func() {
		kit.ShowQuestion(window, fix.Label+"?", Sentence(fix.Warning), kit.Answer{Text: "Cancel"}, kit.Answer{Text: "Set It Anyway", Style: kit.Primary, Action: apply})
	}).WithIcon("warning")
}
