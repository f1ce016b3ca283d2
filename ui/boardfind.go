package ui

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/project"
	"sluice/ui/diagram"
	"sluice/ui/kit"
	"sluice/ui/kit/paint"
	"sluice/ui/workspace"
)

// finder searches the project, and remembers what it found for Find Next.
type finder struct {
	*Designer
	query string
	// found is what the query found in searched.
	found    []kit.Offer
	searched *project.Project
	// current is the offer that was last gone to.
	current int
}

func (f *finder) show() {
	all := f.workspace.Findables()
	top := fyne.Position(paint.Origin(f.middle)).AddXY(f.middle.Size().Width/2, 8)
	kit.ShowPalette(f.window, top, kit.Palette{
		PlaceHolder: "Find a component, task, table or column",
		Search: func(query string) []kit.Offer {
			offers := f.search(all, query)
			shown := slices.Clone(offers)
			for i := range shown {
				shown[i].Chosen = func() {
					f.query, f.found, f.searched, f.current = query, offers, f.workspace.Project(), i-1
					f.next()
				}
			}
			return shown
		},
	})
}

func (f *finder) next() {
	if f.found != nil && f.searched != f.workspace.Project() {
		f.found, f.searched = f.search(f.workspace.Findables(), f.query), f.workspace.Project()
	}
	if f.found == nil {
		f.show()
		return
	}
	f.current = (f.current + 1) % len(f.found)
	if f.found[f.current].Chosen(); len(f.found) > 1 {
		f.toolbar.notice(kit.Info, fmt.Sprintf("%d of %d · %s · F3 for the next", f.current+1, len(f.found), f.found[f.current].Detail))
	}
}

// search ranks what is named by the query before what only mentions it.
func (f *finder) search(all []workspace.Findable, query string) []kit.Offer {
	const byFact, byKind, byNote = 10, 20, 30
	found := ranking{}
	for _, item := range all {
		relevance, why := kit.Relevance(query, item.Name, ""), item.Kind.Title
		for _, fact := range item.Facts {
			if r := kit.Relevance(query, fact.Text, ""); r >= 0 && (relevance < 0 || byFact+r < relevance) {
				relevance, why = byFact+r, fact.Label+": "+excerpt(fact.Text, query)
			}
		}
		if relevance < 0 && kit.Relevance(query, item.Kind.Title, item.Name) >= 0 {
			relevance = byKind
		}
		found.add(relevance, kit.Offer{Icon: item.Kind.Icon, Title: item.Name, Detail: why + f.whereabouts(item.View), Chosen: func() { f.goTo(item.View, item.Name) }})
	}
	for view, note := range f.notes() {
		if text := oneLine(note.Title); kit.Relevance(query, text, "") >= 0 {
			found.add(byNote, kit.Offer{Icon: "note", Color: assets.ColorWarning, Title: excerpt(text, query), Detail: "Note" + f.whereabouts(view), Chosen: func() { f.goTo(view, note.ID) }})
		}
	}
	return found.offers()
}

// notes yields every note of the project, with the view that shows it.
func (f *finder) notes() iter.Seq2[workspace.View, diagram.Node] {
	return func(yield func(workspace.View, diagram.Node) bool) {
		each := func(view workspace.View, flow *project.ControlFlow, box string) bool {
			return !slices.ContainsFunc(notesIn(flow, box), func(note diagram.Node) bool { return !yield(view, note) })
		}
		for _, pkg := range f.workspace.Project().Packages {
			view := workspace.View{Package: pkg.Name}
			if !each(view, &pkg.ControlFlow, "") || !each(view, pkg.OnError, onErrorBox("")) {
				return
			}
			for task := range pkg.AllTasks() {
				home, box := view, task.Name
				if task.Kind == project.DataFlow {
					home, box = workspace.View{Package: pkg.Name, Task: task.Name, Tab: workspace.DataFlowTab}, ""
				}
				if !each(home, &task.ControlFlow, box) || !each(view, task.OnError, onErrorBox(task.Name)) {
					return
				}
			}
		}
	}
}

func (f *finder) whereabouts(view workspace.View) string {
	if view.SameCanvas(f.shown) {
		return ""
	}
	place := cmp.Or(view.Task, "Control Flow")
	if view.Package != f.shown.Package {
		place = view.Package + " › " + place
	}
	return " · in " + place
}

func (f *finder) goTo(view workspace.View, node string) {
	if view.Task == "" && view.Package == f.shown.Package {
		view.Task = f.shown.Task
	}
	f.workspace.Show(view)
	f.reveal(node)
	f.canvas.ZoomTo(node)
}
