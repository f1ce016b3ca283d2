package editor

import "fyne.io/fyne/v2"

// cellsLayout lines up controls in columns of given widths, where 0 takes a share of the rest.
type cellsLayout struct {
	widths []float32
	height float32
}

// measure returns the width that is spoken for, and how many columns share the rest.
func (l *cellsLayout) measure() (taken, sharing float32) {
	for _, width := range l.widths {
		if taken += width + cellGap; width == 0 {
			sharing++
		}
	}
	return taken - cellGap, sharing
}

func (l *cellsLayout) MinSize([]fyne.CanvasObject) fyne.Size {
	const narrowest = 80
	taken, sharing := l.measure()
	return fyne.NewSize(taken+sharing*narrowest, l.height)
}

func (l *cellsLayout) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	taken, sharing := l.measure()
	var x float32
	for i, object := range objects {
		width := l.widths[i]
		if width == 0 {
			width = float32(int((size.Width - taken) / sharing))
		}
		object.Move(fyne.NewPos(x, 0))
		object.Resize(fyne.NewSize(width, size.Height))
		x += width + cellGap
	}
}
