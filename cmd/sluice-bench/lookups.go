package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
)

// enrichment is rows from one file that gain columns from others, and go to CSV in order.
type enrichment struct {
	input   table
	lookups []reference
	// splits is set if the misses of the one lookup go to a file of their own. Otherwise they gain NULLs.
	splits bool
}

// reference is a file whose key columns have the names of the input's.
type reference struct {
	table
	keys, returns []string
	// since, if set, is its column that the input's order_date is looked up as of.
	since string
}

const (
	matchFile   = "match.csv"
	noMatchFile = "no-match.csv"
)

func byCode(t table) reference {
	return reference{table: t, keys: []string{"customer_code"}, returns: []string{"customer_key", "segment"}}
}

func (b *bench) enrich() enrichment {
	count := b.scaled(1_000_000)
	return enrichment{sales("sales.csv", b.scaled(5_000_000), count), []reference{byCode(customers("customers.csv", count))}, true}
}

func (b *bench) star() enrichment {
	e := b.enrich()
	const quantities = 20
	e.splits, e.lookups = false, append(e.lookups,
		reference{keys: []string{"product_id"}, returns: []string{"product"}, table: table{name: "products.csv", rows: products, columns: []field{
			{"product_id", "int", counting}, {"product", "text", numbered("Product ")},
		}}},
		reference{keys: []string{"store_id", "quantity"}, returns: []string{"band"}, table: table{name: "bands.csv", rows: stores * quantities, columns: []field{
			{"store_id", "int", func(row int, _ *rand.Rand) string { return fmt.Sprint(row / quantities) }},
			{"quantity", "int", func(row int, _ *rand.Rand) string { return fmt.Sprint(row % quantities) }},
			{"band", "text", oneOf("A", "B", "C")},
		}}},
		reference{keys: []string{"order_date"}, returns: []string{"date_key"}, table: table{name: "dates.csv", rows: days, columns: []field{
			{"order_date", "date", func(row int, _ *rand.Rand) string { return day(row) }}, {"date_key", "int", counting},
		}}})
	return e
}

func (b *bench) asOf() enrichment {
	e := b.enrich()
	rows := b.scaled(1_000_000)
	gap := max(days*products/max(rows, products), 1)
	e.splits, e.lookups = false, []reference{{keys: []string{"product_id"}, returns: []string{"price"}, since: "valid_from", table: table{name: "prices.csv", rows: rows, columns: []field{
		{"product_id", "int", func(row int, _ *rand.Rand) string { return fmt.Sprint(row % products) }},
		{"valid_from", "date", func(row int, random *rand.Rand) string { return day(row/products*gap + random.IntN(gap)) }},
		{"price", "decimal(10,2)", money},
	}}}}
	return e
}

// shapes are enrich with data of other kinds, to find slow corners.
var shapes = []struct {
	name   string
	change func(e *enrichment, customers int)
}{
	{"wide", func(e *enrichment, _ int) {
		for e.input.rows /= 20; len(e.input.columns) < 200; {
			like := e.input.columns[3+len(e.input.columns)%5]
			like.name = fmt.Sprint("extra", len(e.input.columns))
			e.input = e.input.with("", like)
		}
	}},
	{"long-text", func(e *enrichment, _ int) {
		e.input = e.input.with("", field{"note", "text", oneOf(strings.Repeat("All work and no play. ", 100), strings.Repeat("Handle with care, please. ", 40))})
		e.input.rows /= 20
	}},
	{"non-ascii", func(e *enrichment, _ int) {
		e.input = e.input.with("", field{"note", "text", oneOf("Größe ändern", "доставка курьером", "東京都に配送する", "çà et là")})
	}},
	{"quoted", func(e *enrichment, _ int) { e.input.quoted = true }},
	{"crlf", func(e *enrichment, _ int) { e.input.crlf = true }},
	{"skewed", func(e *enrichment, customers int) {
		e.input = e.input.with("", field{"customer_code", "text", func(_ int, random *rand.Rand) string {
			return customerCode(random.IntN(customers>>random.IntN(20) + 1))
		}})
	}},
	{"all-misses", func(e *enrichment, _ int) { e.input = e.input.with("", field{"customer_code", "text", numbered("X")}) }},
	{"tiny-reference", func(e *enrichment, _ int) {
		e.input, e.lookups = e.input.with("", codesOf(19)), []reference{byCode(customers("few-customers.csv", 19))}
	}},
}

func lookupWorkloads() []workload {
	of := func(name string, describe func(*bench) enrichment) workload {
		return workload{name, func(b *bench) contest { return b.contestFor(describe(b)) }}
	}
	all := []workload{of("enrich", (*bench).enrich), of("star", (*bench).star), of("as-of", (*bench).asOf)}
	for _, shape := range shapes {
		all = append(all, of("shape-"+shape.name, func(b *bench) enrichment {
			e := b.enrich()
			shape.change(&e, e.lookups[0].rows)
			// They take turns at one file, to spare the disk.
			e.input.name, b.made["shape.csv"] = "shape.csv", false
			return e
		}))
	}
	return append(all, workload{"spill", (*bench).spill})
}

func (b *bench) contestFor(e enrichment) contest {
	b.generate(e.input)
	for _, r := range e.lookups {
		b.generate(r.table)
	}
	outputs := []string{matchFile}
	if e.splits {
		outputs = append(outputs, noMatchFile)
	}
	return contest{reset: b.removing(outputs...), outcome: b.digesting(outputs...), entries: []entry{
		b.entryFor(e.sketch()),
		{name: "DuckDB", command: []string{b.duckdb, "-bail", "-f", b.write("bench.sql", e.duckdb())}},
		{name: "Polars", command: []string{b.python, b.write("bench.py", e.polars())}},
	}}
}

// spill sets a full cache on disk against the same in memory.
func (b *bench) spill() contest {
	rows := b.scaled(20_000_000)
	e := enrichment{sales("many-sales.csv", rows, rows), []reference{byCode(customers("many-customers.csv", rows))}, true}
	c, budget := b.contestFor(e), fmt.Sprint(int(256e6*b.scale))
	c.entries = []entry{b.entryFor(e.sketch(), "--memory", budget), b.entryFor(e.sketch(), "--memory", "1TB")}
	c.entries[1].name = "Sluice, in memory"
	return c
}

func (r reference) settings(connection spec.ConnectionName, noMatch string) *lookup.Settings {
	s := &lookup.Settings{Connection: connection, NoMatch: noMatch}
	for _, name := range r.keys {
		s.Keys = append(s.Keys, lookup.Key{Input: spec.InputColumn(name), Reference: name})
	}
	for _, name := range r.returns {
		s.Returns = append(s.Returns, lookup.Return{Reference: name})
	}
	if r.since != "" {
		s.Range = lookup.Range{Input: "order_date", From: r.since}
	}
	return s
}

func (e enrichment) sketch() *sketch {
	s, noMatch := reading(e.input, "flat-file"), flow.Ignore
	if e.splits {
		noMatch = flow.Redirect
	}
	for _, r := range e.lookups {
		s.then("lookup", r.settings(s.connect("flat-file", r.name), noMatch))
	}
	last := s.last
	if s.toFile(last, "", "flat-file", matchFile); e.splits {
		s.toFile(last, lookup.NoMatchPort.Name, "flat-file", noMatchFile)
	}
	return s
}
