package lookup

import (
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Settings configures a Lookup.
type Settings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"rows" missing:"choose the connection that holds the reference"`
	flow.Selection
	Cache          string     `json:"cache,omitempty" label:"Cache mode" default:"auto" choices:"auto=Automatic: choose by the sizes of input and reference|full=Full cache: read the whole reference first|partial=Partial cache: fetch keys as they come, and remember them|none=No cache: fetch keys as they come" help:"The mode changes only time and memory, never which rows match."`
	CacheMB        spec.Count `json:"cacheMB,omitempty" label:"Partial cache size (MB)" default:"64" help:"When it is full, the keys unused for longest are forgotten."`
	RememberMisses spec.Bool  `json:"rememberMisses,omitempty" label:"Remember keys that have no match" default:"true" help:"The partial cache then asks only once for a key that is absent."`
	Keys           []Key      `json:"keys,omitempty" label:"Keys" help:"The pairs of columns that must be equal. With a range there may be none."`
	Range          Range      `json:"range,omitzero" label:"Range" help:"An input value that must also lie between two columns of the reference."`
	Returns        []Return   `json:"returns,omitempty" label:"Returned columns" help:"The reference columns that matched rows gain."`
	SeveralMatches string     `json:"severalMatches,omitempty" label:"Several matches" default:"fail" choices:"fail=A row error, unless they agree|first=Take the first|last=Take the last|all=Pass the row on once for each"`
	Order          []Order    `json:"order,omitempty" label:"Order" help:"It decides which of several matches is first and last."`
	NoMatch        string     `json:"noMatch,omitempty" label:"Rows with no match" default:"fail" choices:"fail=Fail the data flow|redirect=Redirect to the no match output|ignore=Pass on with defaults or NULL in the returned columns|add=Add the key to the reference table, and match it|error=Redirect to the error output"`
	// AddTo is the table that takes missing keys, if that is not the reference itself.
	AddTo   string  `json:"addTo,omitempty" label:"Add keys to" help:"The table that takes missing keys, where the reference is a query."`
	AddWith []Added `json:"addWith,omitempty" label:"Add with" help:"What the other columns of an added key are filled with."`
	flow.ErrorHandling
}

// Key joins one input column to one reference column.
type Key struct {
	Input     spec.InputColumn `json:"input" label:"Input column" missing:"a key has no input column"`
	Reference string           `json:"reference" column:"stored" label:"Reference column" missing:"a key has no reference column"`
	flow.Leeway
	NullsMatch spec.Bool `json:"nullsMatch,omitempty" label:"NULLs match"`
}

// Range holds an input value between two reference columns. Without To, the row with the latest From is taken.
type Range struct {
	Input       spec.InputColumn `json:"input,omitempty" label:"Input column"`
	From        string           `json:"from,omitempty" column:"stored" label:"From" help:"NULL there is an open start."`
	To          string           `json:"to,omitempty" column:"stored" label:"To" help:"NULL there is an open end. Left empty, the row with the latest start is taken."`
	IncludeFrom spec.Bool        `json:"includeFrom,omitempty" label:"Include the start" default:"true"`
	IncludeTo   spec.Bool        `json:"includeTo,omitempty" label:"Include the end"`
	Type        spec.TypeName    `json:"type,omitempty" label:"Compare as" help:"It must be set if all three columns are text."`
}

// IsSet reports whether the Lookup has a range, or part of one.
func (r Range) IsSet() bool { return r.Input != "" || r.From != "" || r.To != "" }

// Return is a reference column that matched rows gain.
type Return struct {
	Reference string `json:"reference" column:"stored" label:"Reference column" missing:"a returned column names no reference column"`
	// As names the new column, and defaults to Reference.
	As string `json:"as,omitempty" label:"Output name" help:"Left empty, the column keeps its name."`
	// Replace names an input column that takes the value instead.
	Replace spec.InputColumn `json:"replace,omitempty" label:"Replaced column" help:"The value takes the place of this input column."`
	// Default is the value for a miss that passes on.
	Default spec.Value `json:"default,omitempty" label:"Default" help:"The value for a row that passes on without a match."`
}

// Order is a reference column that several matches are sorted by.
type Order struct {
	Reference  string    `json:"reference" column:"stored" label:"Reference column" missing:"the order names no reference column"`
	Descending spec.Bool `json:"descending,omitempty" label:"Descending"`
	// Type is what the column is read as, which a flat file's must be told.
	Type spec.TypeName `json:"type,omitempty" label:"Order as" help:"The type to read it as, which a flat file's column must have."`
}

// Added is a column that a key which is added to the reference is given, from Input or else as Value.
type Added struct {
	Target string           `json:"target" label:"Column" missing:"a column of the added rows has no name"`
	Input  spec.InputColumn `json:"input,omitempty" label:"Input column" help:"The value comes from the first row that had the key."`
	Value  spec.Value       `json:"value,omitempty" label:"Value" help:"The same for every added row."`
}

// The cache modes.
const (
	Auto    = "auto"
	Full    = "full"
	Partial = "partial"
	None    = "none"
)

// The values of severalMatches, besides flow.Fail.
const (
	First = "first"
	Last  = "last"
	All   = "all"
)

// The values of noMatch that are not also values of onError.
const (
	Add           = "add"
	toErrorOutput = "error"
)

// Mend turns on the rules of a fix.
func (s *Settings) Mend(fix *flow.Fix) {
	for _, rule := range fix.Rules {
		// A key may have been removed since the run that proposed the fix.
		if rule.Key < len(s.Keys) {
			spec.FieldOf(&s.Keys[rule.Key], rule.Setting).Set(string(spec.BoolOf(true)))
		}
	}
}
