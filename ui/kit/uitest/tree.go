package uitest

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"

	"sluice/ui/diagram/geom"
)

// placed is an object that is not hidden, and where it is in the window.
type placed struct {
	object fyne.CanvasObject
	parent *placed
	bounds geom.Rect
	clip   geom.Rect
}

// shown returns the part that is not clipped away.
func (p *placed) shown() geom.Rect { return p.bounds.Intersect(p.clip) }

// local converts a window position to the object's own coordinates.
func (p *placed) local(at fyne.Position) fyne.Position {
	return at.Subtract(fyne.Position(p.bounds.Min()))
}

// top returns the tree that takes input: the top overlay, or else the window's content.
func (u *User) top() fyne.CanvasObject {
	if overlay := u.window.Canvas().Overlays().Top(); overlay != nil {
		return overlay
	}
	return u.window.Content()
}

// survey lays out and lists the tree that takes input, in drawing order.
func (u *User) survey() []*placed {
	// One round can change the width of wrapped text, and so its height.
	for round := 0; round < 4 && u.settle(u.top()); round++ {
	}
	var all []*placed
	var walk func(fyne.CanvasObject, *placed)
	walk = func(object fyne.CanvasObject, parent *placed) {
		if object == nil || !object.Visible() {
			return
		}
		corner, size := parent.bounds.Min().Add(geom.Point(object.Position())), object.Size()
		p := &placed{object, parent, geom.Rc(corner.X, corner.Y, size.Width, size.Height), parent.clip}
		if is[fyne.Scrollable](object) || is[*container.Clip](object) {
			p.clip = p.shown()
		}
		all = append(all, p)
		for _, child := range children(object) {
			walk(child, p)
		}
	}
	size := u.window.Canvas().Size()
	walk(u.top(), &placed{clip: geom.Rc(0, 0, size.Width, size.Height)})
	return all
}

// settle does what the desktop driver does before each frame: where an object's minimum size
// has changed, it lays out the parent again. It reports whether any had.
func (u *User) settle(object fyne.CanvasObject) (changed bool) {
	if object == nil || !object.Visible() {
		return false
	}
	for _, child := range children(object) {
		changed = u.settle(child) || changed
	}
	if changed {
		switch parent := object.(type) {
		case *fyne.Container:
			if parent.Layout != nil {
				parent.Layout.Layout(parent.Objects, parent.Size())
			}
		case fyne.Widget:
			test.WidgetRenderer(parent).Layout(parent.Size())
		}
	}
	if size := object.MinSize(); size != u.minSizes[object] {
		u.minSizes[object], changed = size, true
	}
	return changed
}

func children(object fyne.CanvasObject) []fyne.CanvasObject {
	switch parent := object.(type) {
	case *fyne.Container:
		return parent.Objects
	case fyne.Widget:
		return test.WidgetRenderer(parent).Objects()
	}
	return nil
}

// topmost returns the last object drawn at a position that matches; its object is nil if none does.
func topmost(all []*placed, at fyne.Position, matches func(fyne.CanvasObject) bool) *placed {
	found := &placed{}
	for _, p := range all {
		if p.shown().Contains(geom.Point(at)) && matches(p.object) {
			found = p
		}
	}
	return found
}

func is[T any](object fyne.CanvasObject) bool {
	_, ok := object.(T)
	return ok
}
