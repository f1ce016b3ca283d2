package editor

import (
	"testing"

	"sluice/engine/column"
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/ui/workspace"
)

func TestAKeyOnAPaddedColumnIsTrimmed(t *testing.T) {
	shape := spec.Shape{Columns: column.Schema{{Name: "Fixed"}, {Name: "Free"}}, Traits: []spec.Traits{{Padded: true}, {}}}
	node := func(name string, settings any) *flow.Node {
		return &flow.Node{Component: project.Component{Name: name}, Settings: settings, Shape: shape}
	}
	graph := &flow.Graph{Nodes: []*flow.Node{
		node("Source", &sqldb.SourceSettings{Columns: []flow.SourceColumn{{Name: "Fixed", As: "Renamed"}, {Name: "Fixed", As: "Replaced"}, {Name: "Free", As: "Fixed"}}}),
		node("Earlier", &lookup.Settings{Returns: []lookup.Return{{Reference: "Fixed", As: "Returned"}, {Reference: "Free", Replace: "Replaced"}}}),
		node("Edited", nil),
	}}
	draft := workspace.New(nil, t.TempDir(), t.TempDir()).Draft()
	draft.Task().Paths = []project.Path{{From: "Source", To: "Earlier"}, {From: "Earlier", Output: "match", To: "Edited"}}
	editor := &componentEditor{settingsEditor: settingsEditor{session: &session{draft: draft}, name: "Edited"}, graph: graph, node: graph.Node("Edited")}
	columns := &lookupColumns{lookupEditor: &lookupEditor{componentEditor: editor}}
	for _, c := range []struct {
		input, reference string
		trimmed          bool
	}{
		{"Fixed", "Fixed", true},
		{"Fixed", "Free", false},
		{"Renamed", "Free", true},
		{"Returned", "Free", true},
		{"Replaced", "Free", false},
	} {
		if got := columns.newKey(c.input, c.reference).Trim.On(); got != c.trimmed {
			t.Errorf("%s = %s: trim is %v", c.input, c.reference, got)
		}
	}
}
