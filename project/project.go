// Package project is the document that the designer edits and the engine runs:
// its model, its JSON form, and loading and saving it. It knows no kind of
// component, task or connection, so their settings stay raw JSON here.
package project

import (
	"encoding/json"
	"fmt"
	"slices"
)

// Format is the version of the file format that this build writes.
const Format = 1

// Extension ends the name of a project file.
const Extension = ".sluice.json"

// DataFlow is the kind of task that holds components and paths.
const DataFlow = "data-flow"

// Project is one project file. Fields are saved in the order declared.
type Project struct {
	// Schema names the JSON Schema that text editors check the file against.
	Schema       string        `json:"$schema,omitempty"`
	Format       int           `json:"format"`
	Name         string        `json:"name"`
	Description  string        `json:"description,omitempty"`
	Entry        string        `json:"entry,omitempty"`
	Parameters   []Parameter   `json:"parameters,omitempty"`
	Connections  []Connection  `json:"connections,omitempty"`
	Environments []Environment `json:"environments,omitempty"`
	Packages     []Package     `json:"packages"`
}

// Parameter is a value given when a run starts. One without a default must be given.
type Parameter struct {
	Name    string   `json:"name"`
	Type    string   `json:"type,omitempty"`
	Default *Literal `json:"default,omitempty"`
	// Expression, which only a variable may have, gives its value whenever it is read.
	Expression  string `json:"expression,omitempty"`
	Description string `json:"description,omitempty"`
}

// Connection names a file or database for components to use.
type Connection struct {
	Name     string          `json:"name"`
	Kind     string          `json:"kind"`
	Settings json.RawMessage `json:"settings,omitempty"`
}

// Package is what one run carries out.
type Package struct {
	// File, if set, is where the rest is kept, relative to the project's folder.
	File string `json:"file,omitempty"`
	Name string `json:"name,omitempty"`
	// Variables start at their default, or else NULL, and tasks may change them.
	Variables []Parameter `json:"variables,omitempty"`
	Container
}

// Task is one step of a package. A data flow has components and paths, and any other kind has settings.
type Task struct {
	Name     string `json:"name"`
	Kind     string `json:"kind"`
	Disabled bool   `json:"disabled,omitempty"`
	// WaitFor says whether all the constraints into the task must be met, the default, or any one.
	WaitFor    string          `json:"waitFor,omitempty"`
	Retry      *Retry          `json:"retry,omitempty"`
	Settings   json.RawMessage `json:"settings,omitempty"`
	Components []Component     `json:"components,omitempty"`
	Paths      []Path          `json:"paths,omitempty"`
	// Container is for the kinds that hold tasks, except that a data flow keeps its components' places in Layout.
	Container
}

// Component is a source, transformation or destination in a data flow.
type Component struct {
	Name     string          `json:"name"`
	Kind     string          `json:"kind"`
	Settings json.RawMessage `json:"settings,omitempty"`
	// Discard lists the unwired outputs whose rows the user means to drop.
	Discard []string `json:"discard,omitempty"`
}

// Path carries rows from an output to a component. An empty Output means the first.
type Path struct {
	From   string `json:"from"`
	Output string `json:"output,omitempty"`
	To     string `json:"to"`
	// Input says which input of To it is, where that has several by name. Empty means the first that is free.
	Input  string `json:"input,omitempty"`
	Viewer bool   `json:"viewer,omitempty"`
	// FailAboveRows and FailAbovePercent fail the data flow if more of From's rows take the path. They may hold ${…}.
	FailAboveRows    Literal `json:"failAboveRows,omitzero"`
	FailAbovePercent Literal `json:"failAbovePercent,omitzero"`
}

// Point is the top left corner of a card on the canvas.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// New returns a project with one package that holds an empty data flow.
func New(name string) *Project {
	pkg := Package{Name: "Package"}
	pkg.Tasks = []Task{{Name: "Data flow", Kind: DataFlow}}
	return &Project{Format: Format, Name: name, Packages: []Package{pkg}}
}

// Clone returns a copy that shares nothing with p.
func (p *Project) Clone() *Project {
	var clone Project
	if err := json.Unmarshal(Compact(p), &clone); err != nil {
		panic(fmt.Sprintf("project: cannot read back its own JSON: %v", err))
	}
	return &clone
}

// Connection returns the connection of that name, or nil.
func (p *Project) Connection(name string) *Connection { return find(p.Connections, name) }

// Package returns the package of that name, or nil.
func (p *Project) Package(name string) *Package { return find(p.Packages, name) }

// Variable returns the variable of that name, or nil.
func (p *Package) Variable(name string) *Parameter { return find(p.Variables, name) }

// Component returns the component of that name, or nil.
func (t *Task) Component(name string) *Component { return find(t.Components, name) }

// PathInto returns the path that feeds the component, or nil.
func (t *Task) PathInto(component string) *Path {
	if i := slices.IndexFunc(t.Paths, func(p Path) bool { return p.To == component }); i >= 0 {
		return &t.Paths[i]
	}
	return nil
}
