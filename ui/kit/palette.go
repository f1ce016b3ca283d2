package kit

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"sluice/assets"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

// Offer is a line of a palette.
type Offer struct {
	Icon          string
	Color         fyne.ThemeColorName
	Title, Detail string
	// Chosen is called after the palette has closed.
	Chosen func()
}

// Palette is a search box that pops up over a list of what it finds. The arrow keys and Enter choose.
type Palette struct {
	PlaceHolder string
	// Search returns the offers for a query, best first.
	Search func(query string) []Offer
	// OnClose, which may be nil, is called however the palette closes, and before any Chosen.
	OnClose func()
}

const paletteWidth, offerHeight, offersInView = 400, 40, 7

// ShowPalette opens a palette with its top in the middle at a position in the window, or as near as it fits.
func ShowPalette(window fyne.Window, at fyne.Position, palette Palette) {
	list, entry, popUp := &offerList{}, &paletteEntry{}, &palettePopUp{closed: palette.OnClose}
	list.ExtendBaseWidget(list)
	list.choose = func(offer Offer) {
		popUp.Hide()
		offer.Chosen()
	}
	entry.list, entry.cancel, entry.PlaceHolder = list, popUp.Hide, palette.PlaceHolder
	entry.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	entry.ExtendBaseWidget(entry)
	entry.OnChanged = func(query string) {
		list.offers, list.first, list.current = palette.Search(query), 0, 0
		list.Refresh()
		popUp.Refresh()
	}

	popUp.canvas, popUp.entry, popUp.content = window.Canvas(), entry, Pad(Dock(Top, VBox(6, entry, VBox(0)), list), 8, 8)
	popUp.corner = geom.Point(at).Sub(geom.Pt(paletteWidth/2, 0))
	popUp.ExtendBaseWidget(popUp)
	entry.OnChanged("")
	window.Canvas().Overlays().Add(popUp)
	popUp.Resize(window.Canvas().Size())
	window.Canvas().Focus(entry)
}

// palettePopUp covers the window, and closes on a click beside its content.
type palettePopUp struct {
	widget.BaseWidget
	canvas  fyne.Canvas
	content fyne.CanvasObject
	entry   *paletteEntry
	frame   geom.Rect
	corner  geom.Point
	closed  func()
}

func (p *palettePopUp) CreateRenderer() fyne.WidgetRenderer {
	return paint.NewRenderer(p, paint.Fixed(0, 0), func(s *paint.Sheet) {
		frame := geom.Rc(p.corner.X, p.corner.Y, paletteWidth, p.content.MinSize().Height+(offersInView-1)*offerHeight).Within(s.Bounds.Inset(8, 8))
		// It is placed as if it were full, so that the search box stays put while the list shrinks.
		frame.H -= float32(offersInView-max(1, min(len(p.entry.list.offers), offersInView))) * offerHeight
		s.Box(frame.Inset(-2, -2).Move(geom.Pt(0, 2)), paint.Style{Fill: assets.ColorCardShadow, Radius: 11})
		s.Box(frame, paint.Style{Fill: assets.ColorCard, Stroke: assets.ColorCardBorder, Radius: 9})
		s.Place(p.content, frame)
		p.frame = frame
	})
}

func (p *palettePopUp) Hide() {
	p.canvas.Unfocus() // stops the cursor from blinking for ever
	p.canvas.Overlays().Remove(p)
	call(p.closed)
}

func (p *palettePopUp) Tapped(event *fyne.PointEvent) {
	if !p.frame.Contains(geom.Point(event.Position)) {
		p.Hide()
	}
}

func (p *palettePopUp) TappedSecondary(event *fyne.PointEvent) { p.Tapped(event) }

// It is focusable because Fyne takes the keyboard away after a click, the one that opened it too, over nothing that is.
func (p *palettePopUp) FocusGained()                  {}
func (p *palettePopUp) FocusLost()                    {}
func (p *palettePopUp) TypedRune(r rune)              { p.entry.TypedRune(r) }
func (p *palettePopUp) TypedKey(event *fyne.KeyEvent) { p.entry.TypedKey(event) }

type paletteEntry struct {
	Entry
	list   *offerList
	cancel func()
}

func (e *paletteEntry) TypedKey(event *fyne.KeyEvent) {
	steps := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1, fyne.KeyPageUp: -offersInView, fyne.KeyPageDown: offersInView}
	switch list := e.list; {
	case event.Name == fyne.KeyEscape:
		e.cancel()
	case isEnter(event.Name):
		list.accept(list.current)
	case steps[event.Name] != 0:
		list.current = max(0, min(list.current+steps[event.Name], len(list.offers)-1))
		list.first = max(list.current-offersInView+1, min(list.first, list.current))
		list.Refresh()
	default:
		e.Entry.TypedKey(event)
	}
}

type offerList struct {
	widget.BaseWidget
	offers         []Offer
	first, current int
	choose         func(Offer)
	wheel          float32
}

func (l *offerList) accept(index int) {
	if index < len(l.offers) {
		l.choose(l.offers[index])
	}
}

func (l *offerList) indexAt(p fyne.Position) int { return l.first + int(p.Y/offerHeight) }

func (l *offerList) Tapped(event *fyne.PointEvent) { l.accept(l.indexAt(event.Position)) }

// MouseIn does nothing, since the palette may have opened under a pointer that is at rest.
func (l *offerList) MouseIn(*desktop.MouseEvent) {}
func (l *offerList) MouseOut()                   {}

func (l *offerList) MouseMoved(event *desktop.MouseEvent) {
	if i := l.indexAt(event.Position); i != l.current && i < len(l.offers) {
		l.current = i
		l.Refresh()
	}
}

func (l *offerList) Scrolled(event *fyne.ScrollEvent) {
	const perLine = 12
	l.wheel -= event.Scrolled.DY
	lines := int(l.wheel / perLine)
	l.wheel -= float32(lines) * perLine
	l.first = max(0, min(l.first+lines, len(l.offers)-offersInView))
	l.current = max(l.first, min(l.current, l.first+offersInView-1))
	l.Refresh()
}

func (l *offerList) CreateRenderer() fyne.WidgetRenderer {
	return paint.NewRenderer(l, paint.Fixed(120, offerHeight), func(s *paint.Sheet) {
		if len(l.offers) == 0 {
			s.Text(geom.Rc(12, 0, s.Bounds.W, offerHeight), "Nothing matches.", paint.Body.In(assets.ColorMuted))
		}
		for i, offer := range l.offers[l.first:min(l.first+offersInView, len(l.offers))] {
			line, font := geom.Rc(0, float32(i)*offerHeight, s.Bounds.W-6, offerHeight), paint.Body
			if l.first+i == l.current {
				font = paint.Strong
				s.Box(line, paint.Style{Fill: assets.Tint(assets.ColorAccent), Radius: assets.CornerRadius})
			}
			s.Icon(geom.Pt(20, line.Center().Y), assets.IconSize, offer.Icon, cmp.Or(offer.Color, assets.ColorMuted))
			s.Text(geom.Rc(40, line.Y+3, line.W-46, 18), offer.Title, font)
			s.Text(geom.Rc(40, line.Y+21, line.W-46, 16), offer.Detail, paint.Small)
		}
		if count := float32(len(l.offers)); count > offersInView {
			thumb := max(s.Bounds.H*offersInView/count, 16)
			top := (s.Bounds.H - thumb) * float32(l.first) / (count - offersInView)
			s.Box(geom.Rc(s.Bounds.W-3, top, 3, thumb), paint.Style{Fill: assets.ColorFaint, Radius: paint.Round})
		}
	})
}
