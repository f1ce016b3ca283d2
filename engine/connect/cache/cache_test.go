package cache

import (
	"context"
	"slices"
	"testing"

	"sluice/engine/flow"
)

// Files that users already have must open in every later version, so this one is never written again.
func TestAFileOfFormat1StillOpens(t *testing.T) {
	saved := &Cache{path: "testdata/format-1.caw"}
	shape, err := saved.Describe(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	preview, err := flow.Peek(context.Background(), saved, shape.Columns, 10)
	if err != nil {
		t.Fatal(err)
	}
	var last []string
	for _, v := range preview.Rows.Vectors {
		last = append(last, v.Type.String()+" "+v.String(4))
	}
	want := []string{"int 5", "text Elm Street Florist", "text Lyon", "date 2022-02-15"}
	if preview.Rows.Len() != 5 || !slices.Equal(last, want) || !slices.Equal(shape.Index, []string{"CustomerID"}) {
		t.Errorf("it has %d rows, the index %v and the last row %v", preview.Rows.Len(), shape.Index, last)
	}
}
