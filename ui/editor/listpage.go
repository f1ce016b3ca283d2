package editor

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/ui/kit"
)

// listPage returns the usual page of a transformation: its name, with any options beside it, and a hint over a list that scrolls.
func (e *componentEditor) listPage(hint string, list fyne.CanvasObject, options ...fyne.CanvasObject) fyne.CanvasObject {
	return above(e.growing(list), beside(e.nameRow(), options...), kit.NewHint(hint))
}

func scrolled(list fyne.CanvasObject) *container.Scroll {
	return container.NewScroll(kit.VBox(0, list))
}

// growing is scrolled for the lists that items are added to.
func (s *session) growing(lists fyne.CanvasObject) fyne.CanvasObject {
	s.listScroll = scrolled(lists)
	s.listScroll.OnScrolled = func(fyne.Position) {
		if s.onListScroll != nil {
			s.onListScroll()
		}
	}
	return s.listScroll
}
