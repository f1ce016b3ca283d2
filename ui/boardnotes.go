package ui

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/project"
	"sluice/ui/canvas"
	"sluice/ui/diagram"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// notePrefix starts the ID of a note, which goes on with its index and its box. No name can be typed so.
const notePrefix = "\x01"

func noteID(box string, index int) string { return notePrefix + strconv.Itoa(index) + " " + box }

func noteOf(id string) (box string, index int, isNote bool) {
	rest, isNote := strings.CutPrefix(id, notePrefix)
	if !isNote {
		return "", 0, false
	}
	number, box, _ := strings.Cut(rest, " ")
	index, err := strconv.Atoi(number)
	return box, index, err == nil
}

// notesIn returns the notes of a box's flow, which may be nil.
func notesIn(flow *project.ControlFlow, box string) (nodes []diagram.Node) {
	if flow == nil {
		return nil
	}
	for i, note := range flow.Notes {
		size := canvas.NoteSize(note.Text, drawnPoint(project.Point{X: note.Width, Y: note.Height}))
		nodes = append(nodes, diagram.Node{ID: noteID(box, i), Note: true, Title: note.Text, Parent: box, Position: drawnPoint(project.Point{X: note.X, Y: note.Y}), Size: size})
	}
	return nodes
}

// addNote returns the new note's ID.
func (d *Designer) addNote(draft *workspace.Draft, note project.Note, at diagram.Place) string {
	flow, corner := d.board.flowIn(draft.Project, at.Parent), savedPoint(at.Position)
	note.X, note.Y = corner.X, corner.Y
	flow.Notes = append(flow.Notes, note)
	return noteID(at.Parent, len(flow.Notes)-1)
}

// removeNotes removes those of the IDs that are notes.
func (d *Designer) removeNotes(draft *workspace.Draft, ids []string) {
	ids = slices.SortedFunc(slices.Values(ids), func(a, b string) int {
		_, i, _ := noteOf(a)
		_, j, _ := noteOf(b)
		return j - i
	})
	for _, id := range ids {
		if box, index, isNote := noteOf(id); isNote {
			flow := d.board.flowIn(draft.Project, box)
			flow.Notes = slices.Delete(flow.Notes, index, index+1)
		}
	}
}

func (d *Designer) newNote(at diagram.Place) {
	d.askNote("New Note", "", func(text string) {
		if text == "" {
			return
		}
		d.readyBoard()
		var id string
		scene, size := d.canvas.Scene(), canvas.NoteSize(text, diagram.Point{})
		room := scene.CardAt(at)
		room.W, room.H = size.X, size.Y
		free := scene.FreeArea(at.Parent, room)
		d.edit(func(draft *workspace.Draft, _ placer) { id = d.addNote(draft, project.Note{Text: text}, free) })
		d.reveal(id)
	})
}

// editNote changes a note's text. A note that is emptied goes.
func (d *Designer) editNote(id string) {
	box, index, _ := noteOf(id)
	d.askNote("Note", d.board.flowIn(d.workspace.Project(), box).Notes[index].Text, func(text string) {
		if text == "" {
			d.removePicked()
			return
		}
		d.workspace.Edit(func(draft *workspace.Draft) { d.board.flowIn(draft.Project, box).Notes[index].Text = text })
	})
}

func (d *Designer) resizeNote(id string, size diagram.Point) {
	box, index, _ := noteOf(id)
	d.edit(func(draft *workspace.Draft, _ placer) {
		note := &d.board.flowIn(draft.Project, box).Notes[index]
		note.Width, note.Height = int(size.X), int(size.Y)
	})
}

func (d *Designer) askNote(title, text string, accept func(string)) {
	dialog, entry := kit.NewDialog(d.window, title), kit.NewMultiLineEntry()
	entry.Wrapping, entry.PlaceHolder = fyne.TextWrapWord, "What should the next person know? Shift+Enter finishes."
	entry.SetMinRowsVisible(6)
	entry.SetText(text)
	dialog.Icon, dialog.IconColor, dialog.Content, dialog.Focus = "note", assets.ColorWarning, entry, entry
	entry.OnSubmitted = func(text string) {
		dialog.Hide()
		accept(strings.TrimSpace(text))
	}
	dialog.SetOKCancel("OK", func() { entry.OnSubmitted(entry.Text) })
	dialog.Show()
}
