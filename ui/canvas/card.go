package canvas

import (
	"fyne.io/fyne/v2"

	"sluice/assets"
	"sluice/ui/diagram"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/paint"
)

var (
	categoryColors = map[diagram.Category]paint.Color{
		diagram.CategoryTask:        assets.ColorTask,
		diagram.CategorySource:      assets.ColorSource,
		diagram.CategoryTransform:   assets.ColorTransform,
		diagram.CategoryDestination: assets.ColorDestination,
		diagram.CategoryError:       assets.ColorError,
	}
	statusBadges = map[diagram.Status]badge{
		diagram.StatusRunning: {"play", assets.ColorAccent, "Running"},
		diagram.StatusDone:    {"check", assets.ColorSuccess, "Done"},
		diagram.StatusFailed:  {"cross", assets.ColorError, "Failed"},
		diagram.StatusUndone:  {"undone", assets.ColorWarning, "Rolled back: nothing that it did was kept"},
		diagram.StatusTried:   {"dry-run", assets.ColorAccent, "Tried in a dry run: nothing was kept"},
		diagram.StatusSkipped: {"skipped", assets.ColorMuted, "Skipped"},
		diagram.StatusPaused:  {"paused", assets.ColorWarning, "Paused: this is about to run"},
	}
)

type badge struct {
	icon    string
	color   paint.Color
	meaning string
}

// Below detailedZoom a card shows only its title, at a size that can be read, and below titledZoom not even that.
const detailedZoom, titledZoom = 0.5, 0.2

func (p *picture) node(n diagram.Node) {
	if p.zoom < detailedZoom && !n.Box {
		p.outlineCard(n)
	} else if !n.Box {
		p.NodeCard(p.view.ToView(n.Bounds().Center()), p.zoom, p.face(n))
	}
	if n.Progress > 0 {
		const inset, height = 10, 3
		foot := n.Header()
		track := p.view.RectToView(geom.Rc(foot.X+inset, foot.Bottom()-2*height-1, foot.W-2*inset, height))
		p.Fill(track, assets.ColorCardBorder)
		track.W *= min(n.Progress, 1)
		p.Fill(track, assets.ColorAccent)
	}
	if p.zoom >= paint.LegibleZoom {
		p.inputs(n)
		p.tag(n)
	}
	if p.zoom >= paint.LegibleZoom || p.zoom >= diagram.PortZoom && n.ID == p.hover.Owner.Node {
		p.ports(n)
	}
	if n.Breakpoint {
		p.mark(n.Position.Add(geom.Pt(2, 2)), "breakpoint", assets.ColorError)
	}
	if status, ok := statusBadges[n.Status]; ok {
		p.badge(n.StatusCenter(), status)
	}
	switch {
	case n.Problem == "":
	case n.Severity == diagram.SeverityWarning:
		p.mark(n.ProblemCenter(), "mark-warning", assets.ColorWarning)
	default:
		p.mark(n.ProblemCenter(), "mark-error", assets.ColorError)
	}
}

// outlineCard draws a card for an overview, where hundreds are in view and every object costs a call to the graphics card.
func (p *picture) outlineCard(n diagram.Node) {
	ink, box := categoryColors[n.Category], p.view.RectToView(n.Bounds())
	style := paint.Style{Fill: assets.Tint(ink), Stroke: ink}
	title := paint.Font{Size: min(geom.Round(30*p.zoom)+2, 11), Color: assets.ColorText, Align: fyne.TextAlignCenter}
	if outline := p.outline(n); outline != "" {
		style, title.Color = paint.Style{Fill: outline}, assets.ColorOnAccent
	}
	if p.zoom < titledZoom {
		p.Box(box, style)
		return
	}
	style.Radius = 3
	p.Box(box, style)
	line := box.Inset(2, 0)
	p.Text(line, title.Abridge(n.Title, line.W), title)
}

func (p *picture) outline(n diagram.Node) paint.Color {
	switch {
	case n.ID == p.wire.Target() && p.wire.Refusal != "":
		return assets.ColorError
	case n.ID == p.wire.Target(), n.ID == p.aim.Parent:
		return assets.ColorSuccess
	case p.picked[n.ID]:
		return assets.ColorAccent
	case n.Status == diagram.StatusPaused:
		return assets.ColorWarning
	}
	return ""
}

func (p *picture) ports(n diagram.Node) {
	hovered := n.ID == p.hover.Owner.Node
	for i, port := range n.Outputs {
		radius := max(diagram.PortRadius*p.zoom, 3)
		if hovered && p.hover.Port == port.Name || n.ID == p.wire.From && p.wire.Port == port.Name {
			radius += 2
		}
		// Shapes tell ports apart as colours do: a dot for a match, a square for errors, and else a ring.
		style := paint.Style{Fill: assets.ColorCard, Stroke: toneColors[port.Tone], Width: 2 * p.zoom, Radius: paint.Round}
		switch port.Tone {
		case diagram.ToneMatch:
			style.Fill = style.Stroke
		case diagram.ToneError:
			style.Radius = 1
		}
		p.Box(geom.Around(p.view.ToView(n.PortCenter(i)), 2*geom.Round(radius), 2*geom.Round(radius)), style)
	}
	if len(n.Outputs) > 0 && (hovered || n.ID == p.selected.Node) {
		center := p.view.ToView(n.HandleCenter())
		p.Dot(center, geom.Round(7*p.zoom), paint.Style{Fill: assets.ColorAccent})
		p.Icon(center, 2*geom.Round(6*p.zoom), "plus", assets.ColorOnAccent)
	}
}

// badgeScale stops shrinking with the zoom early, so that trouble shows in an overview too.
func (p *picture) badgeScale() float32 { return max(p.zoom, min(0.6, 4*p.zoom)) }

func (p *picture) badge(at diagram.Point, b badge) {
	center, scale := p.view.ToView(at), p.badgeScale()
	p.Dot(center, geom.Round(diagram.BadgeRadius*scale), paint.Style{Fill: b.color})
	p.Icon(center, 2*geom.Round(6*scale), b.icon, assets.ColorOnAccent)
}

// mark draws a badge whose icon is all of its shape.
func (p *picture) mark(at diagram.Point, icon string, ink paint.Color) {
	// The exclamation mark is a hole in the icon, through which the card's outline would show.
	p.Box(geom.Around(p.view.ToView(at), 5*p.badgeScale(), 15*p.badgeScale()), paint.Style{Fill: assets.ColorOnAccent})
	p.Icon(p.view.ToView(at), 2*geom.Round((diagram.BadgeRadius+1)*p.badgeScale()), icon, ink)
}
