package flow

import (
	"context"

	"sluice/engine/column"
	"sluice/engine/spec"
)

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
