// Package dimension is the Slowly Changing Dimension. It reads each batch's members from the table, takes
// the rows through them in order in memory, and writes the outcome in a few statements.
package dimension

import (
	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Settings configures a Slowly Changing Dimension.
type Settings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"database" missing:"choose the database connection that holds the dimension"`
	Table      string              `json:"table,omitempty" label:"Table" missing:"choose the dimension's table"`
	Keys       []Key               `json:"keys,omitempty" label:"Business key" help:"The columns that identify a member across its versions."`
	Attributes []Attribute         `json:"attributes,omitempty" label:"Attributes" help:"The other columns to write."`

	Start           string           `json:"start,omitempty" column:"stored" label:"Start date column"`
	End             string           `json:"end,omitempty" column:"stored" label:"End date column"`
	OpenEnd         spec.Value       `json:"openEnd,omitempty" label:"End date of a current row" help:"Such as 9999-12-31. Left empty, it is NULL."`
	Current         Flag             `json:"current,omitzero" label:"Current flag" help:"The column that marks each member's current row."`
	EffectiveColumn spec.InputColumn `json:"effectiveColumn,omitempty" label:"Effective date from the input column"`
	Effective       spec.Value       `json:"effective,omitempty" label:"Effective date" filled:"true" help:"Left empty, it is when the run started."`
	AllVersions     spec.Bool        `json:"allVersions,omitempty" label:"Make type 1 changes to expired versions too"`

	Inferred       Flag      `json:"inferred,omitzero" label:"Inferred flag" help:"The column that marks a row which a Lookup added ahead of its member."`
	InferredIfNull spec.Bool `json:"inferredIfNull,omitempty" label:"A row whose attributes are all NULL is inferred"`

	ClassifyOnly  spec.Bool `json:"classifyOnly,omitempty" label:"Only classify the rows, and write nothing" help:"The components after it must then make the changes."`
	RoundDecimals spec.Bool `json:"roundDecimals,omitempty" label:"Round numbers to fit their columns" help:"Halves round away from zero, and each is counted. Otherwise a number with too many decimals is a row error."`
	flow.ErrorHandling
}

// Key is a part of the business key.
type Key struct {
	flow.Mapping
	flow.Leeway
}

// Attribute is a column that describes a member.
type Attribute struct {
	flow.Mapping
	Change string `json:"change,omitempty" label:"When it changes" default:"type1" choices:"type1=Type 1: overwrite|type2=Type 2: keep history|fixed=Fixed: a row error|untracked=Untracked: only set in new rows"`
}

// The values of an attribute's change setting.
const (
	Type1     = "type1"
	Type2     = "type2"
	Fixed     = "fixed"
	Untracked = "untracked"
)

// Flag is a column that says yes or no.
type Flag struct {
	Column string     `json:"column,omitempty" column:"stored" label:"Column"`
	Yes    spec.Value `json:"yes,omitempty" label:"Value for yes" default:"1"`
	No     spec.Value `json:"no,omitempty" label:"Value for no" default:"0"`
}

// outcome is what a row does to the table, and the position of the output that it leaves by.
type outcome uint8

const (
	isNew outcome = iota
	isChanged
	isHistory
	isInferred
	isUnchanged
	isFault
)

// The codes of the dimension's own row errors.
const (
	fixedChanged column.Code = "fixed-attribute"
	tooEarly     column.Code = "out-of-order"
)

// Kind is the Slowly Changing Dimension.
var Kind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "slowly-changing-dimension", Title: "Slowly Changing Dimension", Icon: "slowly-changing-dimension",
		Help:    "Keeps a dimension table up to date: adds new members, overwrites type 1 changes, and keeps the history of type 2 changes.",
		Aliases: []string{"SCD", "type 2", "history", "versions", "inferred members"},
	},
	Role: flow.Transforms,
	Outputs: flow.Ports{
		{Name: "new", Label: "New"}, {Name: "changed", Label: "Changed"}, {Name: "history", Label: "History"},
		{Name: "inferred", Label: "Inferred"}, {Name: "unchanged", Label: "Unchanged"}, flow.ErrorPort,
	},
}, planDimension)
