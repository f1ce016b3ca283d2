// Package join is the Join component. It gathers its right input by key, under the
// Lookup's rule and in the Lookup's index, and then streams its left input past that.
package join

import (
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Settings configures a Join. Without columns it has those of DefaultColumns.
type Settings struct {
	Type    string   `json:"type,omitempty" label:"Join type" default:"inner" choices:"inner=Inner: only rows that match|left=Left: also the left rows with no match|full=Full: also the rows of either side with no match"`
	Keys    []Key    `json:"keys,omitempty" label:"Keys" help:"The pairs of columns that must be equal."`
	Columns []Column `json:"columns,omitempty" label:"Columns" help:"Those of the result, in order. Left out, they are the left's and then the right's."`
}

// The values of the type setting.
const (
	Inner = "inner"
	Left  = "left"
	Full  = "full"
)

// Key joins a column of each input.
type Key struct {
	Left  spec.InputColumn `json:"left" label:"Left column" missing:"a key has no left column"`
	Right string           `json:"right" column:"right" label:"Right column" missing:"a key has no right column"`
	flow.Leeway
	NullsMatch spec.Bool `json:"nullsMatch,omitempty" label:"NULLs match"`
}

// Column is a column of the result. One that names both sides has the left's value, or the right's where there is no left row.
type Column struct {
	Left  spec.InputColumn `json:"left,omitempty" label:"Left column"`
	Right string           `json:"right,omitempty" column:"right" label:"Right column" help:"An entry that names both has the left's value, or the right's where there is no left row."`
	// As defaults to Left, or else to Right.
	As string `json:"as,omitempty" label:"Output name" help:"Left empty, the column keeps its name."`
}

// The positions of the inputs.
const (
	leftInput = iota
	rightInput
)

// Kind is the Join.
var Kind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "join", Title: "Join", Icon: "join",
		Help:    "Pairs the rows of two inputs that have the same key. Neither needs to be sorted.",
		Aliases: []string{"merge join", "inner join", "left outer join", "full outer join", "hash join"},
	},
	Role:    flow.Transforms,
	Inputs:  flow.Ports{{Name: "left", Label: "Left"}, {Name: "right", Label: "Right"}},
	Outputs: flow.Ports{flow.OutputPort},
}, planJoin)
