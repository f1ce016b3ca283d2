package paint

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2/canvas"

	"sluice/assets"
	"sluice/ui/diagram/geom"
	"sluice/ui/kit/uitest"
)

func TestEllipsizeAndWrapKeepToTheWidth(t *testing.T) {
	uitest.NewApp(t)
	const text = "Read /a/path/that/is/longer/than/any/line.csv from Málaga"
	for width := float32(30); width < Body.Width(text); width += 7 {
		short, lines := Body.Ellipsize(text, width), Body.Wrap(text, width)
		if !strings.HasSuffix(short, "…") || !strings.HasPrefix(text, strings.TrimSuffix(short, "…")) {
			t.Errorf("ellipsized to %q", short)
		}
		if strings.ReplaceAll(strings.Join(lines, ""), " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Errorf("wrapping lost something: %q", lines)
		}
		for _, line := range append(lines, short) {
			if Body.Width(line) > width {
				t.Errorf("%q is wider than %v", line, width)
			}
		}
	}
}

func TestAMovedCurveIsNotRenderedAgain(t *testing.T) {
	uitest.NewApp(t)
	var s Sheet
	pictures := func(offset geom.Point) (pictures []any) {
		s.begin(geom.Rc(0, 0, 900, 900), 1)
		curve := geom.Curve{{X: 100, Y: 100}, {X: 100, Y: 300}, {X: 500, Y: 300}, {X: 500, Y: 500}}
		s.Curve(curve.Map(offset.Add), 2, assets.ColorMatch)
		for _, object := range s.objects {
			pictures = append(pictures, object.(*canvas.Image).Image)
		}
		return pictures
	}
	if first := pictures(geom.Point{}); len(first) == 0 || !slices.Equal(first, pictures(geom.Pt(17, 31))) {
		t.Errorf("the %d tiles were not reused", len(first))
	}
	if outside := pictures(geom.Pt(2000, 0)); len(outside) > 0 {
		t.Errorf("%d tiles are drawn out of view", len(outside))
	}
}

func TestAnAbridgedNameKeepsBothEnds(t *testing.T) {
	uitest.NewApp(t)
	const name = "Find DimCustomer"
	for _, want := range []string{name, "Find…tomer", "Fi…er", "…"} {
		if got := Body.Abridge(name, Body.Width(want)); got != want {
			t.Errorf("in the width of %q it is %q", want, got)
		}
	}
}
