package main

import (
	"fmt"
	"strings"
)

const workbookFile = "sales.xlsx"

func workbookWorkloads() []workload {
	return []workload{{"excel-write", (*bench).excelWrite}, {"excel-read", (*bench).excelRead}}
}

func (b *bench) sheetRows() table {
	rows := sales("sheet.csv", b.scaled(300_000), 1000)
	b.generate(rows)
	return rows
}

func (b *bench) excelWrite() contest {
	rows := b.sheetRows()
	s := reading(rows, "flat-file")
	return contest{
		entries: []entry{
			b.entryFor(s.toFile(s.last, "", "excel", workbookFile)),
			{name: "A bare excelize stream", command: []string{b.self, bareCommand, "write", rows.name, workbookFile}},
		},
		reset: b.removing(workbookFile),
		outcome: func() string {
			b.execute(b.self, bareCommand, "read", workbookFile, matchFile)
			return b.digesting(matchFile)()
		},
	}
}

// excelRead has Sluice read typed values and spell them, where the loop copies raw text.
func (b *bench) excelRead() contest {
	rows := b.sheetRows()
	b.execute(b.self, bareCommand, "write", rows.name, workbookFile)
	s := reading(rows.with(workbookFile), "excel")
	lines := func() string { return strings.SplitN(b.digesting(matchFile)(), ",", 2)[0] }
	ours := b.entryFor(s.toFile(s.last, "", "flat-file", matchFile))
	ours.outcome = func() string {
		if got, want := b.digesting(matchFile)(), b.digesting(rows.name)(); got[len(matchFile):] != want[len(rows.name):] {
			must(fmt.Errorf("the workbook was read as %s but made from %s", got, want))
		}
		return lines()
	}
	return contest{reset: b.removing(matchFile), outcome: lines, entries: []entry{
		ours, {name: "A bare excelize loop", command: []string{b.self, bareCommand, "read", workbookFile, matchFile}},
	}}
}
