package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/lookup"
	"sluice/engine/spec"
)

// database is SQLite or PostgreSQL, with its own shell.
type database struct {
	*bench
	kind, where, shellName string
	// shell returns the command that runs a script.
	shell func(file string) []string
	// imports returns the shell's command that loads a CSV file.
	imports func(file, table string) string
	// tidy brings a table that was just filled to rest.
	tidy string
}

func (b *bench) onSQLite() database {
	need(b.sqlite, "the sqlite3 shell")
	const file = "bench.db"
	b.removing(file)()
	return database{
		b, "sqlite", file, "sqlite3", func(script string) []string { return []string{b.sqlite, "-bail", file, ".read " + script} },
		func(file, table string) string { return fmt.Sprintf(".import --csv --skip 1 %s %s\n", file, table) }, "",
	}
}

func (b *bench) onPostgres() database {
	need(b.psql, "psql")
	need(b.postgres, "--postgres")
	return database{
		b, "postgres", b.postgres, "psql", func(script string) []string {
			return []string{b.psql, "-XqAt", "-v", "ON_ERROR_STOP=1", "-f", script, b.postgres}
		},
		func(file, table string) string { return fmt.Sprintf("\\copy %s FROM '%s' CSV HEADER\n", table, file) }, "VACUUM ANALYZE " + salesTable + "; CHECKPOINT;",
	}
}

func (d database) run(script string) string {
	_, output := d.execute(d.shell(d.write("setup.sql", script))...)
	return output
}

const salesTable = "bench_sales"

func declare(t table) string {
	return each(t.columns, func(f field) string { return f.name + " " + sqlType(f) })
}

// create returns the script that makes an empty table for a file's rows. key may be empty.
func create(name string, t table, key string) string {
	columns := declare(t)
	if key != "" {
		// Only this very word makes SQLite's key the row's own number, which is its fastest.
		columns = strings.Replace(columns, key+" bigint", key+" integer", 1) + ", PRIMARY KEY (" + key + ")"
	}
	return fmt.Sprintf("DROP TABLE IF EXISTS %[1]s; CREATE TABLE %[1]s (%s);\n", name, columns)
}

func (d database) summary() string {
	return d.run(`SELECT count(*), sum(order_id), sum(CAST(order_id AS bigint) % 1000 * quantity), sum(CAST(round(amount * 100) AS bigint)),
		sum(length(note)), sum(length(customer_code)), sum(product_id + store_id), min(order_date), max(order_date) FROM ` + salesTable + ";")
}

func (d database) destination(s *sketch, mode string) *sqldb.DestinationSettings {
	return &sqldb.DestinationSettings{Connection: s.connect(d.kind, d.where), Table: salesTable, Mode: mode}
}

func (b *bench) orders() (table, reference) {
	count := b.scaled(1_000_000)
	orders, known := sales("orders.csv", count, count), byCode(customers("customers.csv", count))
	b.generate(orders)
	b.generate(known.table)
	return orders, known
}

// load has Sluice look each row up and store two more columns, where the shell only imports.
func (d database) load() contest {
	orders, known := d.orders()
	s := reading(orders, "flat-file")
	s.then("lookup", known.settings(s.connect("flat-file", known.name), flow.Ignore)).then("database-destination", d.destination(s, sqldb.Insert))
	const bare = "bench_bare"
	return contest{
		reset: func() {
			d.run(create(salesTable, orders.with("", known.columns[1], known.columns[3]), "") + create(bare, orders, "") + d.tidy)
		},
		outcome: d.summary,
		entries: []entry{d.entryFor(s), {d.shellName + ", bare import", d.shell(d.write("bench.sql", d.imports(orders.name, bare))), func() string {
			d.run("DROP TABLE " + salesTable + "; ALTER TABLE " + bare + " RENAME TO " + salesTable + ";")
			return d.summary()
		}}},
	}
}

// changes returns the orders with a tenth of them new, and a tenth changed.
func (b *bench) changes(orders table) table {
	quantity := orders.columns[indexOf(orders.columns, "quantity")]
	changed := orders.with("changes.csv",
		field{"order_id", "int", func(row int, _ *rand.Rand) string { return fmt.Sprint(row + orders.rows*(row%10/9)) }},
		field{quantity.name, quantity.kind, func(row int, random *rand.Rand) string {
			if value := quantity.value(row, random); row%10 != 0 {
				return value
			}
			return "99"
		}})
	b.generate(changed)
	return changed
}

// merge is the hand-written upsert, with a staging table and one statement.
func (d database) merge(changed table) string {
	values := changed.names()[1:]
	differs := map[string]string{"sqlite": "IS NOT", "postgres": "IS DISTINCT FROM"}[d.kind]
	of := func(alias string) string { return each(values, func(name string) string { return alias + "." + name }) }
	script := fmt.Sprintf("BEGIN; CREATE TEMP TABLE stage (%s);\n%s", declare(changed), d.imports(changed.name, "stage"))
	if d.kind == "postgres" {
		return script + fmt.Sprintf(`ANALYZE stage; SET work_mem = '256MB'; MERGE INTO %s t USING stage s ON t.order_id = s.order_id
			WHEN MATCHED AND (%s) %s (%s) THEN UPDATE SET (%s) = (%[4]s) WHEN NOT MATCHED THEN INSERT VALUES (s.order_id, %[4]s); COMMIT;`,
			salesTable, of("t"), differs, of("s"), strings.Join(values, ", "))
	}
	return script + fmt.Sprintf("INSERT INTO %s AS t SELECT * FROM stage WHERE true ON CONFLICT (order_id) DO UPDATE SET (%s) = (%s) WHERE (%s) %s (%[3]s); COMMIT;",
		salesTable, strings.Join(values, ", "), of("excluded"), of("t"), differs)
}

// drawnUpsert adds a Lookup on the target, which inserts its misses and updates those of its matches that differ.
func drawnUpsert(s *sketch, target *sqldb.DestinationSettings, names []string) *sketch {
	command := &sqldb.CommandSettings{Connection: target.Connection}
	var sets, differences []string
	for i, name := range names {
		if command.Markers = append(command.Markers, spec.InputColumn(name)); i > 0 {
			sets, differences = append(sets, fmt.Sprintf("%s = ?%d", name, i+1)), append(differences, fmt.Sprintf("%s <> ?%d", name, i+1))
		}
	}
	command.SQL = spec.SQL(fmt.Sprintf("UPDATE %s SET %s WHERE order_id = ?1 AND (%s)", salesTable, strings.Join(sets, ", "), strings.Join(differences, " OR ")))
	find := reference{keys: names[:1]}.settings(target.Connection, flow.Redirect)
	find.Table = salesTable
	found := s.then("lookup", find).last
	return s.then("sql-command", command).after(found, lookup.NoMatchPort.Name, "database-destination", target)
}

func (d database) upsert(drawn bool) contest {
	orders, _ := d.orders()
	changed := d.changes(orders)
	s := reading(changed, "flat-file")
	if drawn {
		drawnUpsert(s, d.destination(s, sqldb.Insert), changed.names())
	} else {
		s.then("database-destination", d.destination(s, sqldb.Upsert))
	}
	return contest{
		reset:   func() { d.run(create(salesTable, orders, "order_id") + d.imports(orders.name, salesTable) + d.tidy) },
		outcome: d.summary,
		entries: []entry{d.entryFor(s), {name: d.shellName + ", staging table", command: d.shell(d.write("bench.sql", d.merge(changed)))}},
	}
}

// fetch looks random keys up in a table, against one prepared query for each.
func (d database) fetch(cache, key string) contest {
	_, known := d.orders()
	const name = "bench_customers"
	keys := table{name: key + ".csv", rows: d.scaled(200_000), columns: []field{codesOf(known.rows)}}
	if known.keys, known.returns = []string{key}, []string{"segment"}; key != "customer_code" {
		keys.columns = []field{{key, "int", below(known.rows + known.rows/19)}}
	}
	d.generate(keys)
	d.run(create(name, known.table, key) + d.imports(known.name, name) + "VACUUM ANALYZE " + name + ";")
	s := reading(keys, "flat-file")
	find := known.settings(s.connect(d.kind, d.where), flow.Ignore)
	find.Table, find.Cache = name, cache
	s.then("lookup", find).toFile(s.last, "", "flat-file", matchFile)
	return contest{reset: d.removing(matchFile), outcome: d.digesting(matchFile), entries: []entry{
		d.entryFor(s),
		{name: "A prepared query per row", command: []string{d.self, bareCommand, "queries", d.where, name, keys.name, matchFile}},
	}}
}

func databaseWorkloads() (all []workload) {
	for _, on := range []struct {
		name string
		open func(*bench) database
	}{{"sqlite", (*bench).onSQLite}, {"postgres", (*bench).onPostgres}} {
		all = append(all,
			workload{"load-" + on.name, func(b *bench) contest { return on.open(b).load() }},
			workload{"upsert-" + on.name, func(b *bench) contest { return on.open(b).upsert(false) }},
			workload{"drawn-upsert-" + on.name, func(b *bench) contest { return on.open(b).upsert(true) }})
	}
	for _, cache := range []string{lookup.Partial, lookup.None} {
		all = append(all,
			workload{"fetch-" + cache + "-int", func(b *bench) contest { return b.onPostgres().fetch(cache, "customer_key") }},
			workload{"fetch-" + cache + "-text", func(b *bench) contest { return b.onPostgres().fetch(cache, "customer_code") }})
	}
	for _, work := range []string{"load", "upsert", "command", "partial"} {
		all = append(all, workload{"sqlserver-" + work, func(b *bench) contest { return b.roundTrips(work) }})
	}
	return all
}
