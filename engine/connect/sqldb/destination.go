package sqldb

import (
	"fmt"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
	"sluice/engine/spec"
)

// DestinationSettings configures a Database destination.
type DestinationSettings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"database" missing:"choose the database connection to write"`
	Table      string              `json:"table,omitempty" label:"Table" missing:"choose the table to write, or make a new one"`
	Mode       string              `json:"mode,omitempty" label:"Mode" default:"insert" choices:"insert=Insert: add every row|replace=Replace: delete the table's rows, then insert|update=Update: change the rows that have the same key|upsert=Upsert: update by key, and insert the others"`
	// Keys are columns of the table.
	Keys          []string       `json:"keys,omitempty" column:"stored" label:"Key columns" missing:"a key names no column" help:"The table's columns that identify a row. Left out, they are its primary key."`
	Duplicates    string         `json:"duplicates,omitempty" label:"If a key arrives twice" default:"fail" choices:"fail=Fail the data flow|first=Keep the first row|last=Keep the last row|all=Insert them all" help:"The rows that are not kept are counted as merged."`
	Columns       []flow.Mapping `json:"columns,omitempty" label:"Columns" help:"Left out, every input column is written under its own name."`
	RoundDecimals spec.Bool      `json:"roundDecimals,omitempty" label:"Round numbers to fit their columns" help:"Halves round away from zero, and each is counted. Otherwise a number with too many decimals is a row error."`
	KeepIdentity  spec.Bool      `json:"keepIdentity,omitempty" label:"Keep identity" help:"Stores the input's values in a column that the table numbers itself."`
	TableLock     spec.Bool      `json:"tableLock,omitempty" label:"Table lock" help:"Takes one lock on the whole table. That is faster, and keeps other writers out until the commit."`
	Direct        spec.Bool      `json:"direct,omitempty" label:"Bulk copy straight into the table" help:"Skips the staging table when inserting. That is faster."`
	CommitEvery   spec.Count     `json:"commitEvery,omitempty" label:"Commit every (rows)" default:"0" help:"0 commits once, at the end. Otherwise a failed run leaves the rows that it committed, and says how many."`
	flow.Keeping
	flow.ErrorHandling
}

// The values of the mode setting.
const (
	Insert  = "insert"
	Replace = "replace"
	Update  = "update"
	Upsert  = "upsert"
)

// The values of the duplicates setting, besides flow.Fail.
const (
	keepFirst = "first"
	keepLast  = "last"
	keepAll   = "all"
)

// ByKey reports whether the mode looks for each row's key in the table.
func (s *DestinationSettings) ByKey() bool { return s.Mode == Update || s.Mode == Upsert }

// NeedsKey reports whether the settings mean nothing without a key.
func (s *DestinationSettings) NeedsKey() bool {
	return s.ByKey() || s.Duplicates == keepFirst || s.Duplicates == keepLast
}

// DestinationKind is the Database destination.
var DestinationKind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "database-destination", Title: "Database Destination", Icon: "database",
		Help:    "Inserts, updates or replaces the rows of a table, in one transaction with the rest of the data flow.",
		Aliases: append([]string{"insert", "load", "update", "upsert", "merge", "truncate"}, databaseAliases...),
	},
	Role:    flow.Destinations,
	Outputs: []flow.Port{flow.ErrorPort},
}, planDestination)

// destination is a Database destination resolved against its input and table.
type destination struct {
	settings *DestinationSettings
	database *Database
	// columns are the table's columns that are written, and inputs has the input column for each.
	columns column.Schema
	inputs  []int
	// keys are positions in columns.
	keys []int
	// numberedKeys are those of an upsert that the table would fill in if NULL, so that no later run could find the row.
	numberedKeys []int
	// unique is the key that may arrive only once, or nil.
	unique *uniqueKey
}

func planDestination(p *flow.Planner, s *DestinationSettings) flow.Plan {
	mapped := p.Mappings(s.Columns)
	if s.ByKey() && s.Duplicates == keepAll {
		p.Errorf("duplicates", "an %s writes each key once; keep the first or the last row, or fail", s.Mode)
	}
	table, ok := p.Dataset(flow.Request{Selection: flow.Selection{Table: s.Table}, Writing: true}).(*dataset)
	if !ok {
		return flow.Plan{}
	}
	d := &destination{settings: s, database: table.database}
	if shape := p.Shape(table); shape.Columns != nil && mapped != nil {
		d.planColumns(p, mapped, shape)
		d.planKeys(p, shape)
		d.planIdentity(p, shape)
	}
	plan := flow.Plan{Summary: s.Table + " · " + s.Mode, Use: flow.Use{Place: table.Place(), Access: flow.Write}, OpenStep: d.open}
	if plan.Keeps = s.KeepRows.On(); s.Mode == Replace {
		plan.Replaces = table.Place() + " " + s.Table
	}
	if s.Mode == Insert && (d.unique == nil || s.Duplicates == flow.Fail) {
		plan.Appends = &flow.Appending{Table: s.Table, Columns: d.columns, Inputs: d.inputs}
	}
	if plan.Keeps && s.CommitEvery.Int() > 0 {
		p.Errorf("keepRows", "rows that are kept on a failure are committed together; remove commitEvery")
	}
	if d.unique != nil && s.Duplicates == keepLast {
		// Only the whole input shows which row of a key is the last.
		plan.WholeInput, plan.NewSurvey = true, func() flow.Survey { return d.unique.newSieve(keepLast) }
	}
	return plan
}

func (d *destination) planColumns(p *flow.Planner, mapped []flow.Mapped, shape spec.Shape) {
	table := d.settings.Table
	for _, m := range mapped {
		position := p.ColumnOf("columns", table, m.Target)
		if position < 0 {
			continue
		}
		from, to, traits := p.Input[m.Input], shape.Columns[position], shape.Traits[position]
		if to.Spelling = from.Spelling; traits.Untyped {
			to.Type = from.Type
		}
		switch {
		case slices.Contains(d.columns.Names(), to.Name):
			p.Errorf("columns", "two input columns go to %s", to.Name)
		case traits.Computed:
			p.Mismatchf("columns", "%s computes its column %s itself; do not map to it", table, to.Name)
		case !column.Convertible(from.Type, to.Type):
			p.Mismatchf("columns", "%s is %s, which cannot go into the %s column %s", from.Name, from.Type, to.Type, to.Name)
		}
		d.columns, d.inputs = append(d.columns, to), append(d.inputs, m.Input)
	}
	for i, c := range shape.Columns {
		if d.settings.Mode != Update && shape.Traits[i].Required && !slices.Contains(d.columns.Names(), c.Name) {
			p.Mismatchf("columns", "%s needs a value for %s; map an input column to it", table, c.Name)
		}
	}
}

// planIdentity sees to it that no value is dropped for one that the table makes up.
func (d *destination) planIdentity(p *flow.Planner, shape spec.Shape) {
	s := d.settings
	for written, c := range d.columns {
		switch {
		case !shape.Traits[shape.Columns.Find(c.Name)].Identity:
		case s.ByKey() && !slices.Contains(d.keys, written):
			p.Mismatchf("columns", "%s numbers its column %s itself, which cannot be updated; make it a key, or do not map to it", s.Table, c.Name)
		case s.Mode != Update && !s.KeepIdentity.On():
			p.Mismatchf("keepIdentity", "%s numbers its column %s itself; set keepIdentity to store the input's values, or do not map to it", s.Table, c.Name)
		}
	}
}

// PrimaryKey lists the columns of a table's primary key.
func PrimaryKey(shape spec.Shape) (names []string) {
	for i, traits := range shape.Traits {
		if traits.Key {
			names = append(names, shape.Columns[i].Name)
		}
	}
	return names
}

// AbsenceFrom returns what a Lookup upstream has found missing from the table that a destination writes, or nil.
func AbsenceFrom(absences []flow.Absence, place, table string) *flow.Absence {
	for _, absence := range slices.Backward(absences) {
		if absence.Place == place && SameTable(absence.Table, table) {
			return &absence
		}
	}
	return nil
}

func (d *destination) planKeys(p *flow.Planner, shape spec.Shape) {
	s, names := d.settings, d.settings.Keys
	if s.Duplicates == keepAll {
		return
	}
	if len(names) == 0 && !s.ByKey() {
		if absence := AbsenceFrom(p.Absences(), d.database.Place(), s.Table); absence != nil {
			d.unique = &uniqueKey{p.Input, absence.Columns, absence.Rules}
			return
		}
		if !s.NeedsKey() {
			// A plain insert leaves it to the table to refuse a key.
			return
		}
	}
	if len(names) == 0 {
		if names = PrimaryKey(shape); names == nil {
			p.Mismatchf("keys", "%s has no primary key; choose the key columns", s.Table)
			return
		}
	}
	d.unique = &uniqueKey{input: p.Input}
	for _, name := range names {
		position := p.ColumnOf("keys", s.Table, name)
		if position < 0 {
			continue
		}
		written := slices.Index(d.columns.Names(), shape.Columns[position].Name)
		if written < 0 {
			p.Mismatchf("keys", "nothing is mapped to the key column %s; map an input column to it, or choose other key columns", name)
		} else if !slices.Contains(d.keys, written) {
			if d.keys = append(d.keys, written); s.Mode == Upsert && shape.Traits[position].Numbered {
				d.numberedKeys = append(d.numberedKeys, written)
			}
			d.unique.columns = append(d.unique.columns, d.inputs[written])
			d.unique.rules = append(d.unique.rules, key.Rule{Type: d.columns[written].Type, Spelling: d.columns[written].Spelling, NullEqual: true})
		}
	}
	if s.Mode == Update && len(d.keys) == len(d.columns) {
		p.Errorf("columns", "only key columns are mapped, so there is nothing to update")
	}
}

// outline returns what the destination does as a statement for one row, for the log. The rows really go in bulk.
func (d *destination) outline() string {
	var names, set, where []string
	for i, c := range d.columns {
		name := d.database.Quote(c.Name)
		if names = append(names, name); slices.Contains(d.keys, i) {
			where = append(where, name+" = ?")
		} else {
			set = append(set, name+" = ?")
		}
	}
	table := d.database.QuoteTable(d.settings.Table)
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", table, strings.Join(names, ", "), strings.TrimSuffix(strings.Repeat("?, ", len(names)), ", "))
	update := fmt.Sprintf("UPDATE %s SET %s WHERE %s", table, strings.Join(set, ", "), strings.Join(where, " AND "))
	switch {
	case d.settings.Mode == Update:
		return update
	case d.settings.Mode == Upsert && set != nil:
		return update + "\n-- or, if no row has the key:\n" + insert
	}
	return insert
}
