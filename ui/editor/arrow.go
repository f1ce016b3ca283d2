package editor

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine/column"
	"sluice/engine/control"
	"sluice/engine/expr"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

var (
	outcomeChoices = []spec.Choice{
		{Value: project.OnSuccess, Label: "Succeeded"}, {Value: project.OnFailure, Label: "Failed"}, {Value: project.OnCompletion, Label: "Ended, either way"},
	}
	needsChoices = []spec.Choice{{Value: project.NeedsBoth, Label: "and"}, {Value: project.NeedsEither, Label: "or"}}
)

// EditArrow edits when the arrow from one task to another is followed.
func EditArrow(window fyne.Window, w *workspace.Workspace, from, to string) {
	s := newSession(window, w.Draft(), "Arrow: "+from+" → "+to, "fx", assets.ColorTask)
	values := s.draft.Plan(to).Values
	s.values = func() spec.Values { return values }
	arrow := s.draft.Arrow(from, to)
	check := func() {
		if s.dialog.SetMessage(kit.Info, ""); arrow.Condition == "" {
			return
		}
		if err := control.ConditionError(arrow.Condition, values); err != nil {
			s.showError(err)
		}
	}
	outcome := newChoice(outcomeChoices, cmp.Or(arrow.On, project.OnSuccess), func(on string) { s.draft.Constrain(from, on, to) })
	needs := newChoice(needsChoices, cmp.Or(arrow.Needs, project.NeedsBoth), func(needs string) { arrow.Needs = needs })
	condition := s.newExpressionBox(arrow.Condition, func(text string) {
		arrow.Condition = strings.TrimSpace(text)
		check()
	})
	condition.wants = column.Bool
	s.dialog.Content = kit.VBox(gap,
		kit.NewHint(to+" may start once "+from+" has ended in this way."), labelled("Outcome", outcome, ""), labelled("Combined by", kit.HBox(0, sized(90, needs)), ""),
		labelled("Condition", condition, "Optional, such as @Rows > 0. It is tested once "+from+" has ended."))
	s.dialog.Size, s.dialog.Focus = fyne.NewSize(700, 0), condition
	s.dialog.SetOKCancel("OK", func() {
		if arrow.Condition == "" || arrow.Needs == project.NeedsBoth {
			arrow.Needs = ""
		}
		s.close()
		s.draft.Commit()
	})
	check()
	s.dialog.Show()
}

// ExplainOnError says when an on-error flow runs, and what its tasks can see.
func ExplainOnError(window fyne.Window) {
	text := "The tasks in this box run when a task beside it has failed, after any transaction has been rolled back, and in a loop once for each failed pass. The failure still stands. They can use:\n"
	for _, variable := range control.SystemVariables {
		if variable.OnError {
			text += "\n" + expr.VariableName(variable.Name) + "  " + variable.Help
		}
	}
	kit.ShowMessage(window, kit.Info, "On error", text)
}
