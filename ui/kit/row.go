package kit

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"sluice/assets"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// Row is a clickable line of a list. Call Refresh after changing a field.
type Row struct {
	hoverWidget
	Icon      string              // optional
	IconColor fyne.ThemeColorName // muted unless set
	Title     string
	Subtitle  string // optional
	Selected  bool
	// Indent moves the content to the right, for a row inside another.
	Indent float32

	// OnTapped is called as the left button goes down, so also before a double tap. It must
	// not replace the row, or the second click of a double tap would meet another widget.
	OnTapped       func()
	OnDoubleTapped func()
	// OnMenu is called on a right click, with its position in the window.
	OnMenu func(at fyne.Position)

	height float32
}

// NewRow returns a row. The icon and the subtitle may be empty.
func NewRow(icon, title, subtitle string) *Row {
	r := &Row{Icon: icon, Title: title, Subtitle: subtitle}
	r.ExtendBaseWidget(r)
	return r
}

// SetSelected changes whether the row is highlighted.
func (r *Row) SetSelected(selected bool) {
	r.Selected = selected
	r.Refresh()
}

// MouseDown implements desktop.Mouseable. Fyne would hold a tap back to see if a second follows.
func (r *Row) MouseDown(event *desktop.MouseEvent) {
	if event.Button == desktop.MouseButtonPrimary {
		call(r.OnTapped)
	}
}

// MouseUp implements desktop.Mouseable.
func (r *Row) MouseUp(*desktop.MouseEvent) {}

// DoubleTapped implements fyne.DoubleTappable.
func (r *Row) DoubleTapped(*fyne.PointEvent) { call(r.OnDoubleTapped) }

// TappedSecondary implements fyne.SecondaryTappable.
func (r *Row) TappedSecondary(event *fyne.PointEvent) {
	if r.OnMenu != nil {
		r.OnMenu(event.AbsolutePosition)
	}
}

// CreateRenderer implements fyne.Widget.
func (r *Row) CreateRenderer() fyne.WidgetRenderer {
	return paint.NewRenderer(r, func() fyne.Size {
		if r.Subtitle != "" {
			return fyne.NewSize(80, 44)
		}
		return fyne.NewSize(80, max(r.height, 28))
	}, r.draw)
}

func (r *Row) draw(s *paint.Sheet) {
	ground, font := paint.Style{Radius: assets.CornerRadius}, paint.Body
	if r.Selected {
		ground.Fill, font = assets.Tint(assets.ColorAccent), paint.Strong.In(assets.ColorAccent)
	} else if r.hovered {
		ground.Fill = assets.ColorHover
	}
	s.Box(s.Bounds, ground)
	left, middle := r.Indent+14, s.Bounds.H/2
	if r.Icon != "" {
		s.Icon(geom.Pt(r.Indent+18, middle), assets.IconSize, r.Icon, cmp.Or(r.IconColor, assets.ColorMuted))
		left = r.Indent + 36
	}
	line := geom.Rc(left, 0, s.Bounds.W-left-8, s.Bounds.H)
	if r.Subtitle == "" {
		s.Text(line, r.Title, font)
		return
	}
	s.Text(line.Move(geom.Pt(0, -8)), r.Title, font)
	s.Text(line.Move(geom.Pt(0, 9)), r.Subtitle, paint.Small)
}
