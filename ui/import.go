package ui

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"sluice/engine/dtsx"
	"sluice/project"
	"sluice/ui/editor"
	"sluice/ui/kit"
)

var ssisExtensions = []string{".dtsx", ".dtproj", ".ispac"}

func (m *menus) importCommands() []command {
	return []command{
		{menu: "File", group: 2, label: "Import from SSIS…", keys: "Ctrl+I", run: m.chooseImport},
		{menu: "File", group: 2, label: "Import an SSIS Folder…", run: func() { m.chooseImportBy(kit.ChooseFolder) }},
		{menu: "File", group: 2, label: "Import Report", run: m.showImportReport},
	}
}

func (d *Designer) chooseImport() { d.chooseImportBy(kit.OpenFile) }

func (d *Designer) chooseImportBy(mode kit.FileMode) {
	d.leave(func() {
		kit.ShowFileChooser(d.window, kit.FileChooser{
			Title: "Import from SSIS", Accept: "Import", Mode: mode, Folder: d.workspace.Folder(), Extensions: ssisExtensions,
			Run: d.environment.Background, OnChosen: d.Import,
		})
	})
}

// Import converts the SSIS packages at a path, and shows the report. Nothing is written until the user chooses where.
func (d *Designer) Import(path string) {
	ctx, cancel := context.WithCancel(context.Background())
	waiting := kit.ShowQuestion(d.window, "Importing", "Reading "+filepath.Base(path)+"…", kit.Answer{Text: "Cancel", Action: cancel})
	d.environment.Background(func() func() {
		result, err := dtsx.Import(ctx, path)
		folder := filepath.Dir(path)
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			folder = path
		}
		return func() {
			defer cancel()
			if !waiting.IsOpen() {
				return
			}
			if waiting.Hide(); err != nil {
				d.showError("Cannot import", err)
			} else {
				d.showImport(result, folder)
			}
		}
	})
}

func (d *Designer) showImport(result *dtsx.Result, folder string) {
	dialog := newImportDialog(d, "Import from SSIS: "+result.Project.Name, result.Report)
	if len(result.Project.Packages) == 0 {
		dialog.Buttons = []*kit.Button{kit.NewButton("Close", dialog.Cancel)}
		dialog.Show()
		return
	}
	places := newPlacesForm(d, dialog, result.Report, folder)
	save := func() {
		kit.ShowFileChooser(d.window, kit.FileChooser{
			Title: "Save the imported project", Mode: kit.SaveFile, Folder: folder, Extensions: []string{project.Extension},
			Name: result.Project.Name + project.Extension, ConfirmOverwrite: true, Run: d.environment.Background,
			OnChosen: func(path string) { d.saveImport(dialog, result, places, path) },
		})
	}
	dialog.SetOKCancel("Save Project…", save)
	if len(result.Report.Places) > 0 {
		// Everyone is to see this page before saving.
		last := len(dialog.Pages)
		dialog.Pages = append(dialog.Pages, kit.Page{Title: "Files and Servers", Content: places.content})
		dialog.OnPage = func(page int) {
			if dialog.Default.OnTapped = save; page == last {
				dialog.Default.SetText("Save Project…")
			} else {
				dialog.Default.OnTapped = func() { dialog.ShowPage(last) }
				dialog.Default.SetText("Next")
			}
			dialog.Refresh()
		}
	}
	dialog.Show()
}

func (d *Designer) saveImport(dialog *kit.Dialog, result *dtsx.Result, places *placesForm, path string) {
	pointed := &dtsx.Result{Project: result.Project.Clone(), Report: result.Report}
	if err := pointed.Point(places.values(filepath.Dir(path))); err != nil {
		d.showError("Cannot save the project", err)
		return
	}
	passwords, inUse := places.passwords(), d.giveUp()
	d.environment.Background(func() func() {
		if err := pointed.Project.Save(path); err != nil {
			return func() { d.showError("Cannot save the project", err) }
		}
		notStored := pointed.KeepPasswords(context.Background(), passwords)
		return func() {
			dialog.Hide()
			d.open(path, inUse, func() {
				d.imported = importedProject{d.workspace.Path(), result.Report}
				if notStored != nil {
					kit.ShowMessage(d.window, kit.Warning, "The password is not stored", fmt.Sprintf("%s A password for a known server lasts until the designer closes.", editor.Sentence(notStored.Error())))
				}
			})
		}
	})
}

// importedProject is the last one that this window imported.
type importedProject struct {
	path   string
	report *dtsx.Report
}

func (d *Designer) showImportReport() {
	if d.imported.report == nil || d.imported.path != d.workspace.Path() {
		kit.ShowMessage(d.window, kit.Info, "No import report", "This project was not imported in this window. Its placeholders, if it has any, are listed under Problems.")
		return
	}
	dialog := newImportDialog(d, "Import Report", d.imported.report)
	dialog.Default = kit.NewPrimaryButton("Close", dialog.Cancel)
	dialog.Buttons = []*kit.Button{dialog.Default}
	dialog.Show()
}
