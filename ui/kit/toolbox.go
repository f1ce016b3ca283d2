package kit

import (
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// ToolGroup is a titled section of a toolbox.
type ToolGroup struct {
	Title string
	Tools []Tool
	// Folds has the group show only as many tools as leave the others in view, until the user asks for more.
	Folds bool
}

// Tool is an item of a toolbox.
type Tool struct {
	ID       string
	Title    string
	Icon     string
	Color    fyne.ThemeColorName
	Help     string   // shown as a tooltip
	Keywords []string // other names that a search should find it by
}

// Toolbox is a searchable list of things to drag out into the window.
type Toolbox struct {
	widget.BaseWidget
	// OnDrag is called as a tool is dragged, with the pointer's position in the window.
	OnDrag func(id string, at fyne.Position)
	// OnDrop is called when a tool is released, wherever in the window that is.
	OnDrop func(id string, at fyne.Position)
	// OnAdd is called on a double click, and on Enter in the search box for the first match.
	OnAdd func(id string)

	layer   *Layer
	groups  []ToolGroup
	matches []*toolRow
	search  *Entry
	list    *fyne.Container
	scroll  *container.Scroll
	// spare is the rows that a group that folds was given.
	spare    int
	unfolded bool
}

// NewToolbox returns a toolbox that shows its tooltips and dragged tools on layer.
func NewToolbox(layer *Layer, groups []ToolGroup) *Toolbox {
	t := &Toolbox{layer: layer, search: NewEntry(), list: VBox(0)}
	t.ExtendBaseWidget(t)
	t.scroll = container.NewVScroll(Pad(t.list, 8, 0))
	t.scroll.OnScrolled = func(fyne.Position) { layer.Clear() }
	t.search.PlaceHolder = "Search components"
	t.search.OnChanged = func(string) { t.filter() }
	t.search.OnSubmitted = func(query string) {
		if query != "" && len(t.matches) > 0 {
			t.add(t.matches[0].tool)
		}
	}
	t.SetGroups(groups)
	return t
}

// SetGroups replaces the tools.
func (t *Toolbox) SetGroups(groups []ToolGroup) {
	t.groups = groups
	t.filter()
}

// SetPlaceHolder changes the text of the empty search box.
func (t *Toolbox) SetPlaceHolder(text string) { t.search.SetPlaceHolder(text) }

// ToolRow returns the widget of a tool, which may be folded away, or nil if the search hides it or there is no such tool.
func (t *Toolbox) ToolRow(id string) fyne.CanvasObject {
	for _, row := range t.matches {
		if row.tool.ID == id {
			return row
		}
	}
	return nil
}

// CreateRenderer implements fyne.Widget.
func (t *Toolbox) CreateRenderer() fyne.WidgetRenderer {
	search := container.New(layout.NewCustomPaddedLayout(10, 0, 10, 10), t.search)
	return widget.NewSimpleRenderer(Dock(Top, search, t.scroll))
}

// Resize implements fyne.CanvasObject.
func (t *Toolbox) Resize(size fyne.Size) {
	t.BaseWidget.Resize(size)
	if t.spareRows() != t.spare {
		t.filter()
	}
}

// spareRows returns how many rows are left for a group that folds, once the others have theirs.
func (t *Toolbox) spareRows() int {
	const fewest = 4
	room := t.scroll.Size().Height
	for _, group := range t.groups {
		if room -= toolHeading(group.Title).MinSize().Height; !group.Folds {
			room -= float32(len(group.Tools)) * toolHeight
		}
	}
	return max(fewest, int(room/toolHeight))
}

func toolHeading(title string) fyne.CanvasObject { return Pad(NewHeading(title), 6, 7) }

func (t *Toolbox) filter() {
	t.layer.Clear()
	t.matches, t.list.Objects, t.spare = nil, nil, t.spareRows()
	for _, group := range t.groups {
		var rows []fyne.CanvasObject
		for _, tool := range group.Tools {
			if tool.matches(t.search.Text, group.Title) {
				row := newToolRow(t, tool)
				rows, t.matches = append(rows, row), append(t.matches, row)
			}
		}
		if group.Folds && t.search.Text == "" && len(rows) > t.spare {
			rows = t.fold(rows)
		}
		if rows != nil {
			t.list.Objects = slices.Concat(t.list.Objects, []fyne.CanvasObject{toolHeading(group.Title)}, rows)
		}
	}
	if len(t.matches) == 0 {
		t.list.Add(Pad(NewHint("Nothing matches."), 6, 8))
	}
	t.scroll.Offset = fyne.Position{}
	t.Refresh()
}

// fold ends a group with the row that shows or hides the tools that have no room.
func (t *Toolbox) fold(rows []fyne.CanvasObject) []fyne.CanvasObject {
	toggle := NewButton("Fewer", func() {
		t.unfolded = !t.unfolded
		t.filter()
	}).WithStyle(Bare).WithIcon("up")
	if !t.unfolded {
		toggle.SetText(fmt.Sprintf("%d more", len(rows)-t.spare+1))
		toggle, rows = toggle.WithIcon("caret-down"), rows[:t.spare-1]
	}
	return append(rows, container.NewGridWrap(fyne.NewSize(toggle.MinSize().Width, toolHeight), toggle))
}

// matches reports whether every word of the query occurs in one of the tool's names.
func (tool Tool) matches(query, group string) bool {
	return ContainsAll(strings.Join(append([]string{tool.Title, group}, tool.Keywords...), " "), query)
}

func (t *Toolbox) add(tool Tool) {
	if t.OnAdd != nil {
		t.OnAdd(tool.ID)
	}
}

// toolRow is a Row that can be dragged out.
type toolRow struct {
	Row
	box     *Toolbox
	tool    Tool
	pointer fyne.Position // DragEnd does not say where it is
}

func newToolRow(box *Toolbox, tool Tool) *toolRow {
	r := &toolRow{box: box, tool: tool}
	r.Icon, r.IconColor, r.Title, r.Wraps = tool.Icon, tool.Color, tool.Title, true
	r.OnTapped = box.layer.Clear
	r.OnDoubleTapped = func() { box.add(tool) }
	r.ExtendBaseWidget(r)
	return r
}

const toolHeight = 26

func (r *toolRow) CreateRenderer() fyne.WidgetRenderer {
	return paint.NewRenderer(r, func() fyne.Size { return fyne.NewSize(80, toolHeight+r.wrap(r.Size().Width)) }, r.draw)
}

func (r *toolRow) MouseIn(event *desktop.MouseEvent) {
	if event.Button == 0 { // else something is being dragged across
		r.Row.MouseIn(event)
		r.box.layer.ShowTooltip(r, r.tool.Help)
	}
}

func (r *toolRow) MouseOut() {
	if r.hovered {
		r.Row.MouseOut()
		r.box.layer.Clear()
	}
}

func (r *toolRow) Dragged(event *fyne.DragEvent) {
	r.pointer = event.AbsolutePosition
	if r.box.OnDrag != nil {
		r.box.OnDrag(r.tool.ID, r.pointer)
	}
	center := r.box.layer.local(geom.Point(r.pointer))
	r.box.layer.show(func(s *paint.Sheet) {
		s.NodeCard(center, 1, paint.Node{Title: r.tool.Title, Icon: r.tool.Icon, Color: r.IconColor, Outline: assets.ColorAccent})
	})
}

func (r *toolRow) DragEnd() {
	r.box.layer.Clear()
	if r.box.OnDrop != nil {
		r.box.OnDrop(r.tool.ID, r.pointer)
	}
}
