package ui

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"sluice/project"
	"sluice/samples"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/profile"
	"sluice/ui/workspace"
)

// Open opens a project file in place of the current one, without asking.
func (d *Designer) Open(path string) { d.open(path, d.giveUp(), func() {}) }

// giveUp is for the moment when the user agrees to leave the project. The next
// may be slow to come, and inUse reports whether this one has since got an edit or a dialog.
func (d *Designer) giveUp() (inUse func() bool) {
	w, overlays := d.workspace, d.window.Canvas().Overlays()
	givenUp, top := w.Project(), overlays.Top()
	return func() bool {
		return w.Project() != givenUp && w.Modified() || d.menus.covered() && overlays.Top() != top
	}
}

func (d *Designer) open(path string, inUse func() bool, then func()) {
	d.workspace.Open(path, inUse, func(err error) {
		if err != nil {
			d.showError("Cannot open the project", err)
			return
		}
		d.remember()
		d.board = nil
		d.refresh()
		then()
	})
}

// remember is for a project that has just been opened or saved.
func (d *Designer) remember() {
	path := d.workspace.Path()
	d.changeSettings(func(s *profile.Settings) { s.Remember(path) })
	d.care.settled()
	d.menus.rebuild()
}

func (d *Designer) forget(path string) {
	d.changeSettings(func(s *profile.Settings) { s.Forget(path) })
	d.menus.rebuild()
}

// afterStopping calls then once no run is under way.
func (d *Designer) afterStopping(then func()) {
	if !d.workspace.Running() {
		then()
		return
	}
	kit.ShowQuestion(d.window, "Stop the run?", "The package is still running. Stopping it undoes the writes of the task under way.",
		kit.Answer{Text: "Cancel"}, kit.Answer{Text: "Stop the Run", Style: kit.Danger, Action: func() {
			d.afterRun = then
			d.workspace.Stop()
			d.refresh()
		}})
}

// leave calls then once nothing would be lost by closing the project.
func (d *Designer) leave(then func()) {
	d.afterStopping(func() {
		if !d.workspace.Modified() {
			then()
			return
		}
		kit.ShowQuestion(d.window, "Save changes?", d.workspace.Title()+" has changes that are not saved.",
			kit.Answer{Text: "Don't Save", Action: then}, kit.Answer{Text: "Cancel"},
			kit.Answer{Text: "Save", Style: kit.Primary, Action: func() { d.save(then) }})
	})
}

func (d *Designer) quit() {
	if !d.menus.covered() {
		d.leave(d.care.close)
	} else if d.quitting == nil || !d.quitting.IsOpen() {
		d.quitting = kit.ShowQuestion(d.window, "Quit with a dialog open?", "What you have entered in it will be lost.",
			kit.Answer{Text: "Cancel"}, kit.Answer{Text: "Quit", Style: kit.Danger, Action: func() { d.leave(d.care.close) }})
	}
}

func (d *Designer) newProject() {
	d.leave(func() {
		d.board = nil
		d.workspace.Reset()
		d.care.settled()
	})
}

func (d *Designer) chooseProject() {
	d.leave(func() {
		kit.ShowFileChooser(d.window, kit.FileChooser{
			Title: "Open a project", Mode: kit.OpenFile, Folder: d.workspace.Folder(), Extensions: []string{project.Extension, ".json"},
			Run: d.environment.Background, OnChosen: d.Open,
		})
	})
}

// save calls then only once the project is safely in its file.
func (d *Designer) save(then func()) {
	if path := d.workspace.Path(); path != "" {
		d.saveTo(path, false, then)
	} else {
		d.saveAs(then)
	}
}

func (d *Designer) saveAs(then func()) {
	kit.ShowFileChooser(d.window, kit.FileChooser{
		Title: "Save the project", Mode: kit.SaveFile, Folder: d.workspace.Folder(), Extensions: []string{project.Extension},
		Name: strings.TrimSuffix(d.workspace.Title(), project.Extension) + project.Extension, ConfirmOverwrite: true,
		Run: d.environment.Background, OnChosen: func(path string) { d.saveTo(path, false, then) },
	})
}

func (d *Designer) saveTo(path string, force bool, then func()) {
	d.workspace.Save(path, force, func(err error) {
		var conflict *workspace.ConflictError
		switch {
		case errors.As(err, &conflict):
			kit.ShowQuestion(d.window, "Replace the file?", editor.Sentence(err.Error())+" Replacing it loses them.",
				kit.Answer{Text: "Cancel"}, kit.Answer{Text: "Save As…", Action: func() { d.saveAs(then) }},
				kit.Answer{Text: "Replace", Style: kit.Danger, Action: func() { d.saveTo(path, true, then) }})
		case err != nil:
			d.showError("Cannot save the project", err)
		default:
			d.remember()
			then()
		}
	})
}

// openSample opens the user's own copy of a sample, which it sets up the first time.
func (d *Designer) openSample(name string) {
	folder, inUse := filepath.Join(d.environment.SamplesFolder, name), d.giveUp()
	// In the queue, a second click cannot meet a sample that is half set up.
	d.care.queue(func() func() {
		path := filepath.Join(folder, name+project.Extension)
		_, err := os.Stat(path)
		if err != nil {
			path, err = samples.SetUp(context.Background(), name, folder)
		}
		return func() {
			if err != nil {
				d.showError("Cannot set up the sample", err)
			} else {
				d.open(path, inUse, func() {})
			}
		}
	})
}
