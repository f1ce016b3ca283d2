// Package xmlfile is the XML source, which streams a row for each element of one name.
package xmlfile

import (
	"cmp"
	"context"
	"path/filepath"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Settings configures an XML source.
type Settings struct {
	Path    spec.FilePath `json:"path,omitempty" label:"File" missing:"choose the file"`
	Element string        `json:"element,omitempty" label:"Element" missing:"name the element that makes a row" help:"Each element of this name is a row, at any depth and in any namespace."`
	Columns []Column      `json:"columns,omitempty" label:"Columns"`
	flow.ErrorHandling
}

// Column is one column that the source yields.
type Column struct {
	Name string        `json:"name" label:"Name" missing:"a column has no name"`
	From string        `json:"from,omitempty" label:"From" default:"member" choices:"member=The attribute or child of that name|text=The row's own text|number=The number of that element, around the row"`
	Type spec.TypeName `json:"type,omitempty" label:"Type" help:"Left empty, it is text."`
	As   string        `json:"as,omitempty" label:"Output name" help:"Left empty, the column keeps its name."`
}

// The values of a column's from setting.
const (
	FromMember = "member"
	FromText   = "text"
	FromNumber = "number"
)

// SourceKind is the XML source.
var SourceKind = flow.Define(flow.Kind{
	Kind:    spec.Kind{Name: "xml-source", Title: "XML Source", Icon: "file", Help: "Reads a row from each element of one name in an XML file."},
	Role:    flow.Sources,
	Outputs: flow.Ports{flow.OutputPort, flow.ErrorPort},
}, planSource)

func planSource(p *flow.Planner, s *Settings) flow.Plan {
	var columns column.Schema
	for _, c := range s.Columns {
		t := c.Type.Type()
		if c.From == FromNumber && c.Type == "" {
			t = column.Of(column.Int)
		}
		columns = append(columns, column.Column{Name: cmp.Or(c.As, c.Name), Type: t})
	}
	if p.Distinct("columns", columns); columns == nil {
		p.Errorf("columns", "add the columns to read")
	}
	path := filepath.Clean(string(s.Path))
	var summary string
	if s.Path != "" && s.Element != "" {
		summary = filepath.Base(path) + " · " + s.Element
	}
	return flow.Plan{
		Summary: summary, Outputs: []flow.Output{{Columns: columns}}, Rejected: columns.AsText(),
		Use:        flow.Use{Place: path, Access: flow.Stream},
		OpenSource: func(_ context.Context, env *flow.Env) (flow.Source, error) { return open(env, path, s, columns) },
	}
}
