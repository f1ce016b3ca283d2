package geom

import "testing"

func TestWithinShiftsOnlyAsFarAsNeeded(t *testing.T) {
	bounds := Rc(0, 0, 100, 100)
	for _, c := range []struct{ box, want Rect }{
		{Rc(10, 10, 20, 20), Rc(10, 10, 20, 20)},
		{Rc(90, -5, 20, 20), Rc(80, 0, 20, 20)},
		{Rc(50, 50, 200, 20), Rc(0, 50, 200, 20)},
	} {
		if got := c.box.Within(bounds); got != c.want {
			t.Errorf("%v went to %v, want %v", c.box, got, c.want)
		}
	}
}

func TestFlattenStaysOnTheCurve(t *testing.T) {
	curve := Curve{Pt(0, 0), Pt(0, 300), Pt(900, -200), Pt(900, 100)}
	for i := range 101 {
		if p := curve.At(float32(i) / 100); !curve.Near(p, 0.25) {
			t.Errorf("%v is on the curve, but not on its chords", p)
		}
	}
	if curve.Near(Pt(450, 150), 6) {
		t.Error("a point inside the bounds but off the curve counts as near")
	}
}
