package editor

import (
	"strings"
	"testing"

	"sluice/engine/column"
	"sluice/engine/flow"
)

func TestAJoinsKeyIsProposedFromNames(t *testing.T) {
	input := func(text string) flow.Input {
		words := strings.Fields(text)
		in := flow.Input{From: words[0]}
		for _, name := range words[1:] {
			in.Columns = append(in.Columns, column.Column{Name: name, Type: column.Of(column.Text)})
		}
		return in
	}
	for _, c := range []struct{ left, right, want string }{
		{"Orders ID Name customer_id", "People ID Name CustomerID", "customer_id=CustomerID"},
		{"Orders ID CountryID", "Countries ID Name", "CountryID=ID"},
		{"Old ID Name", "New ID Note", "ID=ID"},
		{"Sales Name Country", "Country ID CountryName Name", "Country=CountryName"},
		{"Sales ProductCode CustomerCode", "Customer ProductCode Code", "CustomerCode=Code"},
		{"Orders Amount", "People City", ""},
	} {
		got := ""
		for _, k := range likelyKeys(input(c.left), input(c.right)) {
			got += string(k.Left) + "=" + k.Right
		}
		if got != c.want {
			t.Errorf("%s and %s are joined by %q, want %q", c.left, c.right, got, c.want)
		}
	}
}
