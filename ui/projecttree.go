package ui

import (
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/engine"
	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/kit"
	"sluice/ui/workspace"
)

// projectTree is the side panel that lists the packages and their tasks.
type projectTree struct {
	*Designer
	content fyne.CanvasObject
	rows    *rowList
	// analysis and view are what the rows were made from.
	analysis *engine.Analysis
	view     workspace.View
}

func newProjectTree(d *Designer) *projectTree {
	t := &projectTree{Designer: d, rows: newRowList("The project has no package yet.")}
	add := kit.NewButton("New Package", func() { d.workspace.Edit((*workspace.Draft).AddPackage) }).WithIcon("plus").WithStyle(kit.Bare)
	t.content = kit.Dock(kit.Top, kit.Pad(kit.HBox(0, add), 4, 3), t.rows.content)
	return t
}

func (t *projectTree) refresh() {
	w := t.workspace
	if t.analysis == w.Analysis() && t.view == w.View() {
		return
	}
	t.analysis, t.view = w.Analysis(), w.View()
	var rows []*kit.Row
	for _, pkg := range w.Project().Packages {
		current := pkg.Name == t.view.Package
		row := kit.NewRow("folder", pkg.Name, pkg.File)
		if pkg.Name == w.Project().Entry {
			row.Subtitle = strings.TrimSuffix("Entry · "+pkg.File, " · ")
		}
		row.Selected = current && t.view.Tab != workspace.DataFlowTab
		row.OnTapped = func() { w.Show(workspace.View{Package: pkg.Name}) }
		row.OnMenu = func(at fyne.Position) { t.showMenu(at, t.menu(pkg)) }
		rows = append(rows, row)
		for _, task := range t.analysis.Packages[pkg.Name].Tasks {
			row := kit.NewRow("warning", task.Name, "")
			if task.Kind != nil {
				row.Icon = task.Kind.Icon
			}
			row.Indent, row.IconColor = 16, assets.ColorTask
			row.Selected = current && t.view.Tab == workspace.DataFlowTab && task.Name == t.view.Task
			row.OnTapped = func() {
				if task.Graph != nil {
					w.Show(workspace.View{Package: pkg.Name, Task: task.Name, Tab: workspace.DataFlowTab})
				} else {
					w.Show(workspace.View{Package: pkg.Name})
					t.reveal(task.Name)
				}
			}
			if task.Graph == nil {
				row.OnDoubleTapped = func() { t.board.open(diagram.Selection{Node: task.Name}) }
			}
			rows = append(rows, row)
		}
	}
	t.rows.set(rows)
}

func (t *projectTree) menu(pkg project.Package) []*fyne.MenuItem {
	w := t.workspace
	keepIn := func(file string) {
		w.Edit(func(draft *workspace.Draft) { draft.Project.Package(pkg.Name).File = file })
	}
	place := fyne.NewMenuItem("Keep in the Project File", func() { keepIn("") })
	if pkg.File == "" {
		place = fyne.NewMenuItem("Keep in Its Own File…", func() {
			choose := func() {
				kit.ShowFileChooser(t.window, kit.FileChooser{
					Title: "Keep " + pkg.Name + " in a file", Mode: kit.SaveFile, Accept: "Choose", Folder: w.Folder(), Run: w.Background,
					Name: filepath.Base(pkg.Name) + project.PackageExtension, Extensions: []string{project.PackageExtension},
					OnChosen: func(path string) { keepIn(workspace.Relative(w.Folder(), path)) },
				})
			}
			// The package's file is named from the project's folder, which it must have first.
			if w.Path() == "" {
				t.save(choose)
			} else {
				choose()
			}
		})
	}
	return []*fyne.MenuItem{
		fyne.NewMenuItem("Rename…", func() {
			t.askName(pkg.Name, project.Names(w.Project().Packages), func(to string) {
				w.Edit(func(draft *workspace.Draft) { draft.RenamePackage(pkg.Name, to) })
			})
		}),
		{Label: "Entry Package", Checked: w.Project().Entry == pkg.Name, Action: func() {
			w.Edit(func(draft *workspace.Draft) { draft.Project.Entry = pkg.Name })
		}},
		place,
		fyne.NewMenuItem("Delete", func() { w.Edit(func(draft *workspace.Draft) { draft.RemovePackage(pkg.Name) }) }),
	}
}
