package canvas

import (
	"slices"

	"sluice/ui/diagram"
	"sluice/ui/diagram/geom"
)

// Zoom returns the scale: 1 is 100%.
func (c *Canvas) Zoom() float32 { return c.board.View.Zoom() }

// ZoomIn zooms in one step.
func (c *Canvas) ZoomIn() { c.zoomBy(1, c.board.View.Bounds().Center()) }

// ZoomOut zooms out one step.
func (c *Canvas) ZoomOut() { c.zoomBy(-1, c.board.View.Bounds().Center()) }

// ResetZoom returns to 100%.
func (c *Canvas) ResetZoom() { c.changeView((*diagram.Viewport).ResetZoom) }

// Fit shows the whole diagram, and keeps doing so through resizes until the user clicks or
// zooms. It may therefore be called before the window is shown.
func (c *Canvas) Fit() {
	bounds, ok := c.board.Scene().Bounds()
	c.changeView(func(view *diagram.Viewport) {
		if ok && view.Width > 0 {
			view.Fit(bounds)
		} else {
			*view = diagram.Viewport{Width: view.Width, Height: view.Height}
		}
	})
	c.fitting = ok
}

// Turn is called with each other diagram that is shown, under a comparable key. It returns to the pan and
// zoom that the user left that one with, unless those no longer show any of it, and otherwise fits it.
func (c *Canvas) Turn(key any) {
	if delete(c.views, c.key); !c.fitting {
		c.views[c.key] = c.board.View
	}
	c.key = key
	earlier, known := c.views[key]
	earlier.Width, earlier.Height = c.board.View.Width, c.board.View.Height
	if known && slices.ContainsFunc(c.Scene().Nodes, func(n diagram.Node) bool { return earlier.RectToView(n.Bounds()).Overlaps(earlier.Bounds()) }) {
		c.changeView(func(view *diagram.Viewport) { *view = earlier })
	} else {
		c.Fit()
	}
}

// Reveal pans as little as possible to show some nodes.
func (c *Canvas) Reveal(ids ...string) {
	if nodes := c.Scene().Outermost(ids); nodes != nil {
		c.changeView(func(view *diagram.Viewport) { view.Reveal(diagram.BoundsOf(nodes).Inset(0, -diagram.GridStep)) })
	}
}

// ZoomTo puts some nodes in the middle of the view, at up to 100%.
func (c *Canvas) ZoomTo(ids ...string) {
	if nodes := c.Scene().Outermost(ids); nodes != nil {
		c.changeView(func(view *diagram.Viewport) { view.Fit(diagram.BoundsOf(nodes)) })
	}
}

func (c *Canvas) zoomBy(steps int, about geom.Point) {
	c.changeView(func(view *diagram.Viewport) { view.ZoomBy(steps, about) })
}

func (c *Canvas) changeView(change func(*diagram.Viewport)) {
	before := c.Zoom()
	change(&c.board.View)
	c.fitting, c.input.hover = false, diagram.Hit{}
	c.Refresh()
	if c.Zoom() != before && c.OnZoom != nil {
		c.OnZoom(c.Zoom())
	}
}
