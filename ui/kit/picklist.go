package kit

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// Pick is an item of a PickList.
type Pick struct {
	// Group is the heading that it comes under. Items of one group are neighbours.
	Group, Title string
	// Note stands at the right, and Keywords are more words to find it by.
	Note, Keywords string
	// Pointed is called as the pointer comes over it, or a search makes it the first. Picked follows a click, or Enter then.
	Pointed, Picked func()
}

// PickList is a searchable list in groups that fold.
type PickList struct {
	Content fyne.CanvasObject

	search *Entry
	list   *widget.List
	picks  []Pick
	open   map[string]bool
	// lines has the picks in view. A heading is a pick without a title.
	lines []Pick
}

// NewPickList returns an empty list in which the named groups start unfolded.
func NewPickList(placeHolder string, open ...string) *PickList {
	l := &PickList{search: NewEntry(), open: map[string]bool{}}
	for _, group := range open {
		l.open[group] = true
	}
	l.list = widget.NewList(func() int { return len(l.lines) }, func() fyne.CanvasObject {
		line := &pickLine{}
		line.ExtendBaseWidget(line)
		return line
	}, func(i int, object fyne.CanvasObject) {
		line := object.(*pickLine)
		line.Pick, line.unfolded = l.lines[i], l.shows(l.lines[i].Group)
		line.first = i == 1 && l.searching()
		line.Refresh()
	})
	l.list.HideSeparators = true
	l.search.PlaceHolder = placeHolder
	l.search.OnChanged = func(string) {
		l.filter()
		if l.list.ScrollToTop(); l.searching() && len(l.lines) > 0 {
			call(l.lines[1].Pointed)
		}
	}
	l.search.OnSubmitted = func(string) {
		if l.searching() && len(l.lines) > 0 {
			l.lines[1].Picked()
		}
	}
	l.Content = Dock(Top, VBox(6, l.search, VBox(0)), NewCard(l.list))
	return l
}

// Set replaces the picks.
func (l *PickList) Set(picks []Pick) {
	l.picks = picks
	l.filter()
}

// ClearSearch empties the search box.
func (l *PickList) ClearSearch() { l.search.SetText("") }

func (l *PickList) searching() bool { return strings.TrimSpace(l.search.Text) != "" }

func (l *PickList) shows(group string) bool { return l.open[group] || l.searching() }

func (l *PickList) filter() {
	query := strings.ToLower(strings.TrimSpace(l.search.Text))
	picks := slices.DeleteFunc(slices.Clone(l.picks), func(p Pick) bool { return !ContainsAll(p.Title+" "+p.Group+" "+p.Keywords, query) })
	if query != "" {
		// A title that is or starts with the query comes before one whose help only mentions it.
		rank := func(p Pick) int { return Relevance(query, p.Title, p.Group+" "+p.Keywords) }
		slices.SortStableFunc(picks, func(a, b Pick) int { return rank(a) - rank(b) })
	}
	l.lines = nil
	for i, pick := range picks {
		if i == 0 || pick.Group != picks[i-1].Group {
			l.lines = append(l.lines, Pick{Group: pick.Group, Picked: func() {
				l.open[pick.Group] = !l.open[pick.Group]
				l.filter()
			}})
		}
		if l.shows(pick.Group) {
			l.lines = append(l.lines, pick)
		}
	}
	l.list.Refresh()
}

type pickLine struct {
	hoverWidget
	Pick
	unfolded, first bool
}

func (l *pickLine) MouseIn(event *desktop.MouseEvent) {
	l.hoverWidget.MouseIn(event)
	call(l.Pointed)
}

func (l *pickLine) Tapped(*fyne.PointEvent) { call(l.Picked) }

func (l *pickLine) CreateRenderer() fyne.WidgetRenderer {
	const indent, margin = 22, 12
	return paint.NewRenderer(l, paint.Fixed(120, 21), func(s *paint.Sheet) {
		if l.first {
			s.Box(s.Bounds, paint.Style{Fill: assets.Tint(assets.ColorAccent), Radius: assets.CornerRadius})
		} else if l.hovered {
			s.Box(s.Bounds, paint.Style{Fill: assets.ColorHover, Radius: assets.CornerRadius})
		}
		line := geom.Rc(indent, 0, s.Bounds.W-indent-margin, s.Bounds.H)
		if l.Title == "" {
			s.Icon(geom.Pt(indent/2, line.Center().Y), assets.IconSize, map[bool]string{true: "caret-down", false: "caret-right"}[l.unfolded], assets.ColorMuted)
			s.Text(line, l.Group, paint.Strong)
			return
		}
		s.Text(line, l.Note, paint.Small.Aligned(fyne.TextAlignTrailing))
		line.W -= paint.Small.Width(l.Note) + 4
		s.Text(line, l.Title, paint.Body)
	})
}
