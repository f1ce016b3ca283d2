package control

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// ForeachSettings configures a Foreach Loop. Over says which group of settings counts.
type ForeachSettings struct {
	Over string `json:"over,omitempty" label:"Loop over" default:"files" choices:"files=The files in a folder|rows=The rows of a query|list=A list"`

	Folder       spec.FilePath     `json:"folder,omitempty" label:"Folder"`
	Mask         string            `json:"mask,omitempty" label:"File names" default:"*" filled:"true" help:"* stands for any characters, and ? for one."`
	IgnoreCase   spec.Bool         `json:"ignoreCase,omitempty" label:"Match names in any case"`
	Subfolders   spec.Bool         `json:"subfolders,omitempty" label:"Look in subfolders too"`
	PathVariable spec.VariableName `json:"pathVariable,omitempty" label:"Variable for the path" help:"It takes the file's whole path."`
	NameVariable spec.VariableName `json:"nameVariable,omitempty" label:"Variable for the name" help:"It takes the name with its extension, as in sales.csv."`
	StemVariable spec.VariableName `json:"stemVariable,omitempty" label:"Variable for the stem" help:"It takes the name without its extension, as in sales."`

	Connection      spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"database"`
	Query           spec.SQL            `json:"query,omitempty" label:"SQL query"`
	QueryExpression spec.Expression     `json:"queryExpression,omitempty" label:"Query from an expression" help:"It takes the place of the query."`
	QueryFile       spec.FilePath       `json:"queryFile,omitempty" label:"Query from a file" help:"It takes the place of the query."`
	Parameters      []project.Literal   `json:"parameters,omitempty" label:"Parameters" help:"A value for each ?, in order. A lone ${…} keeps its type."`
	Results         []Result            `json:"results,omitempty" label:"Columns into variables" help:"For a loop over rows: they take each row's values."`

	Items []Item `json:"items,omitempty" label:"Items" help:"For a loop over a list: a value for each pass, or a list of several."`
	// Variables take each item's values, in order.
	Variables []spec.VariableName `json:"variables,omitempty" label:"Variables" missing:"a variable has no name" help:"For a loop over a list: they take each item's values, in order."`

	OnFailure string `json:"onFailure,omitempty" label:"If a pass fails" default:"stop" choices:"stop=Stop, and fail|continue=Go on with the next, and fail at the end|ignore=Go on with the next, and only warn"`
}

// The values of the over setting.
const (
	OverFiles = "files"
	OverRows  = "rows"
	OverList  = "list"
)

// Item is one item of a list: in JSON a value, or a list of several.
type Item struct {
	Values []spec.Value `json:"values" label:"Value"`
}

// MarshalJSON implements json.Marshaler.
func (i Item) MarshalJSON() ([]byte, error) {
	if len(i.Values) == 1 {
		return project.Compact(i.Values[0]), nil
	}
	return project.Compact(append([]spec.Value{}, i.Values...)), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (i *Item) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, &i.Values)
	}
	i.Values = make([]spec.Value, 1)
	return i.Values[0].UnmarshalJSON(data)
}

// ForeachLoop is the container that runs its tasks for each file, row or item.
var ForeachLoop = defineContainer(spec.Kind{
	Name: "foreach-loop", Title: "Foreach Loop", Icon: "foreach-loop",
	Help:    "Runs its tasks once for each file in a folder, row of a query or item of a list.",
	Aliases: []string{"container", "for each", "files", "folder", "enumerator", "ADO"},
}, planForeach)

// foreach is a Foreach Loop, resolved. Its items are all known before the first pass.
type foreach struct {
	// variables take the texts of each item.
	variables column.Schema
	count     int
	// item returns what to call an item, and its texts.
	item func(i int) (string, []*column.Vector)
	// folder is where the items are, if they are files.
	folder string
}

func planForeach(p *planner, s *ForeachSettings) {
	if p.faulty("over") {
		return
	}
	l := new(foreach)
	p.repeats = true
	switch s.Over {
	case OverFiles:
		l.planFiles(p, s)
	case OverRows:
		l.planRows(p, s)
	case OverList:
		l.planList(p, s)
	}
	p.lead = func(ctx context.Context, in *leader) error {
		if err := in.restoreTotals(); err != nil {
			return err
		}
		next, total := in.passes(l.lastingPasses(in))
		return in.loop(ctx, s.OnFailure, total, next)
	}
}

// set adds a variable for the next text of each item.
func (l *foreach) set(p *planner, field string, name spec.VariableName) {
	if p.faulty(field) {
		return
	}
	variable, ok := p.assign(field, string(name))
	if ok && slices.Contains(l.variables.Names(), variable.Name) {
		p.errorf(field, "the variable %s is given two values; use two variables", name)
	}
	l.variables = append(l.variables, variable)
}

func (l *foreach) pass(i int) *pass {
	name, texts := l.item(i)
	p := &pass{item: name, values: spec.Values{}}
	if l.folder != "" {
		p.file = filepath.Join(l.folder, name)
	}
	for i, variable := range l.variables {
		value, err := convertText(texts[i], variable)
		if err != nil {
			// The on-error flow must not take the previous item's value for this one's.
			value, p.err = null(variable.Type), err
		}
		p.values[variable.Name] = value
	}
	return p
}

func describeTexts(texts []*column.Vector) string {
	parts := make([]string, len(texts))
	for i, text := range texts {
		parts[i] = text.Describe(0)
	}
	return strings.Join(parts, ", ")
}

func (l *foreach) planList(p *planner, s *ForeachSettings) {
	p.Summary = english.Plural(len(s.Items), "item", "")
	for _, name := range s.Variables {
		l.set(p, "variables", name)
	}
	if len(s.Items) == 0 {
		p.warnf("items", "the list has no items, so its tasks never run")
	}
	l.count, l.item = len(s.Items), func(i int) (string, []*column.Vector) {
		var texts []*column.Vector
		for _, value := range s.Items[i].Values {
			texts = append(texts, textValue(string(value)))
		}
		return describeTexts(texts), texts
	}
	for i := 0; i < l.count && !spec.HasErrors(p.Problems); i++ {
		if values := len(s.Items[i].Values); values != len(l.variables) {
			p.errorf("items", "item %d has %s, but %s listed", i+1, english.Plural(values, "value", ""), english.Plural(len(l.variables), "variable is", "variables are"))
		} else if err := l.pass(i).err; err != nil {
			p.errorf("items", "item %d: %v", i+1, err)
		}
	}
	if l.count > 0 && !spec.HasErrors(p.Problems) {
		p.foresee = func() firstPass { return firstPass{values: l.pass(0).values} }
	}
}
