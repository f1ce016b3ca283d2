package uitest

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"sluice/ui/diagram/geom"
)

// Texts returns every line of text in view, in drawing order. Like all the finders, it looks
// only at the top dialog or menu while there is one.
func (u *User) Texts() []string {
	var texts []string
	for _, p := range u.survey() {
		if text, ok := p.object.(*canvas.Text); ok && text.Text != "" && p.bounds.Overlaps(p.clip) {
			texts = append(texts, text.Text)
		}
	}
	return texts
}

// Sees reports whether a phrase is in view, even as part of a line or wrapped over several.
func (u *User) Sees(phrase string) bool {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	return strings.Contains(words(strings.Join(u.Texts(), " ")), words(phrase))
}

// Expect fails the test unless every phrase is in view.
func (u *User) Expect(phrases ...string) {
	u.t.Helper()
	for _, phrase := range phrases {
		if !u.Sees(phrase) {
			u.t.Fatalf("%q is not in view among %q", phrase, u.Texts())
		}
	}
}

// ExpectNo fails the test if the phrase is in view.
func (u *User) ExpectNo(phrase string) {
	u.t.Helper()
	if u.Sees(phrase) {
		u.t.Fatalf("%q is in view among %q", phrase, u.Texts())
	}
}

// lines returns the text objects that read exactly as given, in view or scrolled out of it.
func (u *User) lines(text string) []*placed {
	u.t.Helper()
	found := slices.DeleteFunc(u.survey(), func(p *placed) bool {
		line, ok := p.object.(*canvas.Text)
		return !ok || line.Text != text
	})
	if len(found) == 0 {
		u.t.Fatalf("there is no %q among %q", text, u.Texts())
	}
	return found
}

// Find returns the middle of a line that reads exactly as given, scrolling to it if need be.
// Among several, it prefers the first on a control: a dialog's button, say, to its title.
func (u *User) Find(text string) fyne.Position {
	u.t.Helper()
	found := u.lines(text)
	return u.aim(found[max(0, slices.IndexFunc(found, u.onControl))])
}

// FindNth is Find for the line with the given index, from 0, among those that read alike.
func (u *User) FindNth(text string, index int) fyne.Position {
	u.t.Helper()
	found := u.lines(text)
	if index >= len(found) {
		u.t.Fatalf("there are only %d of %q", len(found), text)
	}
	return u.aim(found[index])
}

func (u *User) onControl(p *placed) bool {
	for ; p.object != u.top(); p = p.parent {
		if isClickable(p.object) {
			return true
		}
	}
	return false
}

// Center returns the middle of an object, scrolling to it if need be.
func (u *User) Center(object fyne.CanvasObject) fyne.Position {
	u.t.Helper()
	p := u.locate(object)
	if p.object == nil {
		u.t.Fatalf("the %T is hidden, covered or not in the window", object)
	}
	return u.aim(p)
}

// aim returns a position on the visible part of p.
func (u *User) aim(p *placed) fyne.Position {
	u.t.Helper()
	for outer := p.parent; outer != nil && !p.clip.Contains(p.bounds.Center()); outer = outer.parent {
		if scroll, ok := outer.object.(*container.Scroll); ok {
			by := p.bounds.Within(outer.bounds).Min().Sub(p.bounds.Min())
			scroll.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(by.X, by.Y)})
			p = u.locate(p.object)
		}
	}
	area := p.shown()
	if line, ok := p.object.(*canvas.Text); ok && line.Alignment == fyne.TextAlignLeading {
		// A check box's label may be stretched far beyond the part that takes clicks.
		area = area.Intersect(geom.Rc(p.bounds.X, p.bounds.Y, line.MinSize().Width, p.bounds.H))
	}
	if area.W == 0 || area.H == 0 {
		u.t.Fatalf("the %T at %v is out of view", p.object, p.bounds)
	}
	return fyne.Position(area.Center())
}

// Click clicks on a text; see Find.
func (u *User) Click(text string) {
	u.t.Helper()
	u.ClickAt(u.Find(text))
}

// DoubleClick double-clicks on a text; see Find.
func (u *User) DoubleClick(text string) {
	u.t.Helper()
	u.DoubleClickAt(u.Find(text))
}

// RightClick right-clicks on a text; see Find.
func (u *User) RightClick(text string) {
	u.t.Helper()
	u.RightClickAt(u.Find(text))
}

// Field returns the control that a label belongs to: the next one drawn that takes the focus.
func (u *User) Field(label string) fyne.CanvasObject {
	u.t.Helper()
	// A page's title in the list at the left may read like a label on it, and is drawn first.
	lines := u.lines(label)
	line, passed := lines[len(lines)-1].object, false
	for _, p := range u.survey() {
		if passed && is[fyne.Focusable](p.object) {
			return p.object
		}
		passed = passed || p.object == line
	}
	u.t.Fatalf("no control follows %q", label)
	return nil
}

// Fill clicks the entry that follows a label and replaces its text.
func (u *User) Fill(label, text string) {
	u.t.Helper()
	u.ClickAt(u.Center(u.Field(label)))
	u.Replace(text)
}

// Choose opens the drop-down list that follows a label and clicks an option.
func (u *User) Choose(label, option string) {
	u.t.Helper()
	u.ClickAt(u.Center(u.Field(label)))
	u.Click(option)
}

// All returns the objects of type T that are not hidden, in drawing order.
func All[T any](u *User) []T {
	var found []T
	for _, p := range u.survey() {
		if object, ok := p.object.(T); ok {
			found = append(found, object)
		}
	}
	return found
}
