package kit

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

const (
	dialogMargin  = 16
	dialogPadding = 22
	dialogRadius  = 10
	headerHeight  = 48
	footerHeight  = 56
	footMargin    = 14
	footRoom      = 78
	pageListWidth = 170
	pageRowHeight = 32
)

// dialogFrame is the overlay of a dialog, and covers the window. It holds the keyboard focus
// whenever no control does, so that Escape always has somewhere to go.
type dialogFrame struct {
	widget.BaseWidget
	dialog *Dialog
}

func newDialogFrame(d *Dialog) *dialogFrame {
	f := &dialogFrame{dialog: d}
	f.ExtendBaseWidget(f)
	return f
}

func (f *dialogFrame) FocusGained()            {}
func (f *dialogFrame) FocusLost()              {}
func (f *dialogFrame) TypedRune(rune)          {}
func (f *dialogFrame) Tapped(*fyne.PointEvent) { paint.Focus(f) }

func (f *dialogFrame) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyEscape && f.dialog.OnEscape != nil {
		f.dialog.OnEscape()
	} else if event.Name == fyne.KeyEscape {
		f.dialog.Cancel()
	} else if isEnter(event.Name) && f.dialog.Default != nil {
		f.dialog.Default.Tapped(nil)
	}
}

// CreateRenderer gives the content's minimum size as the frame's, so that Fyne lays the frame
// out again when that changes.
func (f *dialogFrame) CreateRenderer() fyne.WidgetRenderer {
	return paint.NewRenderer(f, func() fyne.Size {
		return f.dialog.scroll.Content.MinSize().Min(f.Size())
	}, f.draw)
}

func (f *dialogFrame) draw(s *paint.Sheet) {
	if s.Bounds.W == 0 {
		return
	}
	d, room := f.dialog, s.Bounds.Inset(dialogMargin, dialogMargin)
	width, sidebar := min(d.Size.Width, room.W), float32(0)
	if len(d.Pages) > 0 {
		sidebar = pageListWidth
	}
	message := f.wrapMessage(width - f.buttonsWidth())
	footer := max(footerHeight, float32(len(message))*paint.Body.LineHeight()+20)
	height := d.Size.Height
	if height == 0 {
		// Wrapped text knows its height only once it has its width.
		d.scroll.Content.Resize(fyne.NewSize(width-sidebar, d.scroll.Content.Size().Height))
		height = headerHeight + geom.Round(d.scroll.Content.MinSize().Height+0.5) + footer
	}
	box := geom.Around(room.Center(), width, min(height, room.H))
	box.X, box.Y = geom.Round(box.X), geom.Round(box.Y)
	middle := geom.Rc(box.X, box.Y+headerHeight, box.W, box.H-headerHeight-footer)

	s.Fill(s.Bounds, assets.ColorScrim)
	for _, spread := range [...]float32{6, 3} {
		shadow := box.Inset(-spread, -spread).Move(geom.Pt(0, 3))
		s.Box(shadow, paint.Style{Fill: assets.ColorCardShadow, Radius: dialogRadius + spread})
	}
	s.Box(box, paint.Style{Fill: assets.ColorPanel, Stroke: assets.ColorBorder, Radius: dialogRadius})
	f.drawHeader(s, geom.Rc(box.X, box.Y, box.W, headerHeight))
	if sidebar > 0 {
		f.drawPageList(s, geom.Rc(middle.X, middle.Y, sidebar, middle.H))
	}
	page := geom.Rc(middle.X+sidebar, middle.Y, middle.W-sidebar, middle.H)
	foot := geom.Rc(page.X+dialogPadding, 0, page.W-2*dialogPadding, 0)
	if d.Foot != nil {
		d.Foot.Resize(fyne.NewSize(foot.W, d.Foot.Size().Height))
		foot.H = visibleMinSize(d.Foot).Height
		foot.Y = page.Bottom() - footMargin - foot.H
		page.H -= max(foot.H, footRoom) + footMargin
	}
	if s.Place(d.scroll, page); foot.H > 0 {
		s.Place(d.Foot, foot)
	}
	f.drawFooter(s, geom.Rc(box.X, middle.Bottom(), box.W, footer), message)
}

func (f *dialogFrame) drawHeader(s *paint.Sheet, r geom.Rect) {
	d, left := f.dialog, float32(dialogPadding)
	if d.Icon != "" {
		s.Icon(geom.Pt(r.X+29, r.Center().Y), 22, d.Icon, cmp.Or(d.IconColor, assets.ColorAccent))
		left = 48
	}
	s.Text(geom.Rc(r.X+left, r.Y, r.W-left-dialogPadding, r.H), d.Title, paint.Font{Size: 16, Bold: true, Color: assets.ColorText})
	s.Fill(geom.Rc(r.X, r.Bottom()-1, r.W, 1), assets.ColorBorder)
}

func (f *dialogFrame) drawPageList(s *paint.Sheet, r geom.Rect) {
	s.Fill(r.Inset(1, 0), assets.ColorCanvas)
	s.Fill(geom.Rc(r.Right()-1, r.Y, 1, r.H), assets.ColorBorder)
	for i, row := range f.dialog.pageRows {
		s.Place(row, geom.Rc(r.X+8, r.Y+12+float32(i)*(pageRowHeight+4), r.W-16, pageRowHeight))
	}
}

const footerButtonGap, footerPadding, messageIndent = 10, 18, 46

func footerButtonWidth(b *Button) float32 { return max(84, b.MinSize().Width) }

func (f *dialogFrame) visibleButtons() []*Button {
	return slices.DeleteFunc(slices.Clone(f.dialog.Buttons), func(b *Button) bool { return b.Hidden })
}

func (f *dialogFrame) buttonsWidth() float32 {
	width := float32(footerPadding - footerButtonGap)
	for _, b := range f.visibleButtons() {
		width += footerButtonWidth(b) + footerButtonGap
	}
	return width
}

// wrapMessage breaks the footer's message for the room left of the buttons.
func (f *dialogFrame) wrapMessage(room float32) []string {
	const mostLines = 6
	if f.dialog.message == "" {
		return nil
	}
	lines := paint.Body.Wrap(f.dialog.message, max(narrowestParagraph, room-messageIndent-footerButtonGap))
	if len(lines) > mostLines {
		lines = append(lines[:mostLines-1], strings.Join(lines[mostLines-1:], " ")) // drawn ellipsized
	}
	return lines
}

func (f *dialogFrame) drawFooter(s *paint.Sheet, r geom.Rect, message []string) {
	s.Fill(geom.Rc(r.X, r.Y, r.W, 1), assets.ColorBorder)
	x, middle, tone := r.Right()-f.buttonsWidth(), r.Center().Y, f.dialog.tone
	if len(message) > 0 {
		top := middle - float32(len(message))*paint.Body.LineHeight()/2
		s.Icon(geom.Pt(r.X+29, middle), assets.IconSize, tone.Icon(), tone.Color())
		s.Lines(geom.Rc(r.X+messageIndent, top, x-r.X-messageIndent-footerButtonGap, 0), message, paint.Body)
	}
	for _, b := range f.visibleButtons() {
		s.Place(b, geom.Rc(x, middle-ControlHeight/2, footerButtonWidth(b), ControlHeight))
		x += footerButtonWidth(b) + footerButtonGap
	}
}
