package flow

import (
	"context"
	"slices"

	"sluice/engine/column"
	"sluice/engine/spec"
)

// Role is a kind's place in a data flow and in the toolbox.
type Role uint8

// The roles. Every role but Sources has an input.
const (
	Sources Role = iota
	Transforms
	Destinations
)

// Port is an input or output of a kind.
type Port struct {
	// Name is the port as a path spells it.
	Name string
	// Label is the port as the canvas shows it; an only output needs none.
	Label string
}

// Ports are a component's inputs, or its outputs.
type Ports []Port

// Find returns the position of the port that a path names, or -1. No name means the first.
func (ports Ports) Find(name string) int {
	if name == "" && len(ports) > 0 && ports[0] != ErrorPort {
		return 0
	}
	return slices.IndexFunc(ports, func(p Port) bool { return p.Name == name })
}

func (ports Ports) names() (names []string) {
	for _, port := range ports {
		names = append(names, port.Name)
	}
	return names
}

// The ports that many kinds have. ErrorPort comes last where a kind has it.
var (
	OutputPort = Port{"output", ""}
	ErrorPort  = Port{"error", "Error"}
)

// Kind is a kind of component.
type Kind struct {
	spec.Kind
	Role Role
	// Inputs is for a kind with several inputs that differ. ManyInputs is for one that takes any number, in the order of their paths.
	Inputs     Ports
	ManyInputs bool
	Outputs    Ports
	// NamedOutputs, if set, returns the outputs that unresolved settings add ahead of Outputs.
	NamedOutputs func(settings any) Ports
	// Plan resolves a component from its resolved settings, without I/O. It
	// reports every problem it can, and fills in as much of the plan as is known.
	Plan func(p *Planner, settings any) Plan
	// Wire, if set, changes settings so that rows reach an output that the user has just wired.
	Wire func(settings any, output string)
}

// Define returns the kind with the settings type and plan function filled in.
func Define[S any](kind Kind, plan func(*Planner, *S) Plan) *Kind {
	kind.NewSettings = func() any { return new(S) }
	kind.Plan = func(p *Planner, settings any) Plan { return plan(p, settings.(*S)) }
	return &kind
}

// OutputsOf returns the outputs of a component with those settings, which are as written.
func (k *Kind) OutputsOf(settings any) Ports {
	if k.NamedOutputs == nil {
		return k.Outputs
	}
	return slices.Concat(k.NamedOutputs(settings), k.Outputs)
}

// Plan is a component resolved against its input and the catalog. It holds no
// run state, so it can be run many times.
type Plan struct {
	// Summary is the line under the component's name on the canvas.
	Summary string
	// Outputs has each output but the error output, in the order of Node.Outputs.
	Outputs []Output
	// Rejected is the columns of the rows that reach the error output, if not the input's.
	Rejected column.Schema
	// Redirects is set if rows can reach the error output whatever onError says.
	Redirects bool
	// Use is what the component does with a file or database.
	Use Use
	// Extends is set if a file that the component replaces keeps what it held.
	Extends bool
	// Makes, if set, is the shape that the component gives its place, which later tasks must wait for.
	Makes *spec.Shape
	// Part names the part of the file that the component uses, if the others are left alone, as a workbook's sheets are.
	Part string
	// Keeps is set for a destination whose rows outlast a rollback. Replaces then names the file, sheet or table that it empties first, if any.
	Keeps    bool
	Replaces string
	// Appends is set for a destination that would store a row twice if it came twice.
	Appends *Appending
	// Clocked names the columns that the component works out from the time of the run.
	Clocked []string
	// OnlyReorders is set if a component that gathers its input gives the same rows back.
	OnlyReorders bool
	// SQL is logged if the component fails. Planner.SQL fills it in, unless the plan does.
	SQL string
	// MindsTrial is set if a component that writes can take part in a trial, where it does not. Others pass their rows on.
	MindsTrial bool
	// WholeInput makes the component wait for its whole input, so that Env.InputRows is known.
	WholeInput bool
	// NewSurvey, which needs WholeInput, returns what sees that input as it gathers. It becomes Env.Survey.
	NewSurvey func() Survey
	// Assigns lists the variables that the component sets. Planner.Variable fills it in.
	Assigns []string

	// A component has up to three parts, which are started in this order when their turns come.

	// OpenGatherer takes all of the last input, and has no outputs. Once finished it is Env.Gathered.
	OpenGatherer func(ctx context.Context, env *Env) (Step, error)
	// OpenStep takes the other inputs, one after another.
	OpenStep func(ctx context.Context, env *Env) (Step, error)
	// OpenSource gives the first output rows of the component's own, once every input has ended.
	OpenSource func(ctx context.Context, env *Env) (Source, error)
}

// Output is what a plan knows about one output.
type Output struct {
	// Columns is nil while they are unknown.
	Columns column.Schema
	// Aside, if set, names the rows that are turned aside here, which are lost unless wired.
	Aside string
	// Idle, if set, says why no row can come out.
	Idle string
	// Absences are the tables that are known to lack these rows' keys.
	Absences []Absence
}

// Use is how a component uses a file or database, which decides who must wait for whom.
type Use struct {
	// Place identifies the file or database. It is empty if there is none.
	Place  string
	Access Access
}

// Access is a way of using a place.
type Access uint8

// The ways.
const (
	// Preload reads before the first row arrives, and not after.
	Preload Access = iota
	// Query reads now and then while rows flow, each time to the end.
	Query
	// Stream reads in one query that stays open while rows flow.
	Stream
	// Write changes a database.
	Write
	// Replace stages a file's new content, which no one sees until the commit.
	Replace
)

// The values of the onError setting.
const (
	Fail     = "fail"
	Ignore   = "ignore"
	Redirect = "redirect"
)

// ErrorHandling is embedded in the settings of every kind that has an error output.
type ErrorHandling struct {
	OnError string `json:"onError,omitempty" label:"On a row error" default:"fail" choices:"fail=Fail the data flow|redirect=Redirect the row to the error output|ignore=Ignore it" help:"Ignoring passes the row on with NULL for the bad value, or leaves out a row that is bad as a whole or cannot be written. Either way it is counted."`
}

// Handling gives the planner and the editors the embedded settings.
func (h *ErrorHandling) Handling() *ErrorHandling { return h }

// HandlesErrors is settings that embed ErrorHandling.
type HandlesErrors interface{ Handling() *ErrorHandling }
