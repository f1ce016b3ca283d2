package editor

import (
	"encoding/json"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/spec"
	"sluice/ui/kit"
)

// settingsEditor is what the editors of components and of tasks have in common.
type settingsEditor struct {
	*session
	// name is that in the draft, and newName what it is to become.
	name, newName string
	settings      any
	// effective, if set, returns the settings to keep: those that apply.
	effective func() any
	// refreshers bring the pages up to date with the latest plan.
	refreshers []func()
}

func (e *settingsEditor) field(key string) spec.Field { return spec.FieldOf(e.settings, key) }

func (e *settingsEditor) nameRow() fyne.CanvasObject {
	return labelled("Name", newEntry(e.newName, func(text string) { e.newName = strings.TrimSpace(text) }), "")
}

// encoded returns the settings as the project is to have them.
func (e *settingsEditor) encoded() json.RawMessage {
	if e.effective != nil {
		return spec.Encode(e.effective())
	}
	return spec.Encode(e.settings)
}

func (e *settingsEditor) onRefresh(refresh func()) { e.refreshers = append(e.refreshers, refresh) }

func (e *settingsEditor) refreshPages() {
	for _, refresh := range e.refreshers {
		refresh()
	}
}

// titled returns an editor's title, without saying the kind twice.
func titled(kind, name string) string {
	if strings.HasPrefix(name, kind) {
		return name
	}
	return kind + ": " + name
}

// showUnreadable refuses to edit settings that an editor would lose part of.
func showUnreadable(window fyne.Window, name string, err error) {
	kit.ShowMessage(window, kit.Error, "Cannot edit "+name, Sentence(err.Error())+" Mend that in the project file, or delete it and add another.")
}
