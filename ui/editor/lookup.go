package editor

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/ui/kit"
)

// lookupEditor is what the pages of a Lookup's editor share.
type lookupEditor struct {
	*componentEditor
	// lookup also keeps what was entered for a choice that is no longer made, in case it is made again.
	lookup *lookup.Settings
	// reference is the last known columns, which stay while a file's header is read again.
	reference column.Schema
	// listers rebuild the controls that stand for columns or for the items of a list.
	listers []func()
	listed  column.Schema
}

// lookupEditorSize leaves room for a key's five rules on its line.
var lookupEditorSize = fyne.NewSize(1100, 700)

func (e *componentEditor) addLookupPages(s *lookup.Settings) {
	l := &lookupEditor{componentEditor: e, lookup: s, reference: e.node.Shape.Columns}
	e.dialog.Size = lookupEditorSize
	e.effective = func() any { return l.applicable(*s) }
	e.onRefresh(l.followColumns)
	l.addGeneralPage()
	l.addConnectionPage()
	l.addColumnsPage()
	l.addNoMatchPage()
	l.addSeveralMatchesPage()
	l.addTrial()
	l.relist()
}

func (l *lookupEditor) addGeneralPage() {
	partial := kit.VBox(gap, l.fieldRow(l.field("cacheMB"), l.changed), l.fieldRow(l.field("rememberMisses"), l.changed))
	page := kit.VBox(gap, l.nameRow(), radioRow(l.field("cache"), l.changed), l.shownWhile(func() bool { return keepsKeys(l.lookup) }, partial))
	l.addPage("General", page, "cache", "cacheMB", "rememberMisses")
}

func (l *lookupEditor) addConnectionPage() {
	var pane *previewPane
	preview := func() { pane.load(l.node.Dataset, everyColumn) }
	pane = l.newPreviewPane(kit.NewButton("Preview", func() {
		l.replan()
		preview()
	}))
	reading := l.readingRows(&l.lookup.Selection, func() {
		l.reference = l.node.Shape.Columns
		preview()
	})
	l.addPage("Connection", above(pane.content, reading), "connection", "table", "query", "queryExpression", "queryFile", "parameters")
	preview()
}

func (l *lookupEditor) followColumns() {
	if l.node.Shape.Columns != nil || !l.catalog().Busy() {
		l.reference = l.node.Shape.Columns
	}
	if both := slices.Concat(l.node.Input, l.reference); !slices.Equal(both, l.listed) {
		l.listed = both
		l.relist()
	}
}

func (l *lookupEditor) relist() {
	for _, list := range l.listers {
		list()
	}
	l.dialog.Refresh()
}

// update follows a change that adds or removes controls.
func (l *lookupEditor) update() {
	l.replan()
	l.relist()
}

// listing returns a column of lines that is made anew on each update.
func (l *lookupEditor) listing(lines func() []fyne.CanvasObject) *fyne.Container {
	box := kit.VBox(4)
	l.listers = append(l.listers, func() {
		box.Objects = lines()
		box.Refresh()
	})
	return box
}

// mayBe reports whether a choice is one of the values, or is left to a parameter.
func mayBe(choice string, values ...string) bool {
	return slices.Contains(values, choice) || strings.Contains(choice, "${")
}

func keepsKeys(s *lookup.Settings) bool {
	return mayBe(cmp.Or(s.Cache, lookup.Auto), lookup.Auto, lookup.Partial)
}

func addsKeys(s *lookup.Settings) bool { return mayBe(s.NoMatch, lookup.Add) }

func takesDefaults(s *lookup.Settings) bool { return mayBe(s.NoMatch, flow.Ignore, lookup.Add) }

func takesOrder(s *lookup.Settings) bool {
	return mayBe(s.SeveralMatches, lookup.First, lookup.Last, lookup.All)
}

// applicable returns the settings without those that the editor hides.
func (l *lookupEditor) applicable(s lookup.Settings) *lookup.Settings {
	s.Keys, s.Returns = slices.Clone(s.Keys), slices.Clone(s.Returns)
	for i, k := range s.Keys {
		if !l.pairOf(k).comparesText() {
			s.Keys[i] = lookup.Key{Input: k.Input, Reference: k.Reference, NullsMatch: k.NullsMatch}
		}
	}
	for i := range s.Returns {
		if !takesDefaults(&s) {
			s.Returns[i].Default = ""
		}
	}
	if !s.Range.IsSet() {
		s.Range = lookup.Range{}
	} else if s.Range.To == "" {
		s.Range.IncludeTo = ""
	}
	if !keepsKeys(&s) {
		s.CacheMB, s.RememberMisses = "", ""
	}
	if !addsKeys(&s) {
		s.AddTo, s.AddWith = "", nil
	}
	if !takesOrder(&s) {
		s.Order = nil
	}
	return &s
}
