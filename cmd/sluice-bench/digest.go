package main

import (
	"crypto/sha256"
	"fmt"
	"hash/maphash"
	"io"
	"strings"
)

// digesting returns what sums up the values in some CSV files, in order, however they are quoted.
func (b *bench) digesting(names ...string) func() string {
	return func() (summary string) {
		for _, name := range names {
			hash := sha256.New()
			lines := b.readRecords(name, func(record string) { _, _ = io.WriteString(hash, record) })
			summary += fmt.Sprintf("%s: %d lines, %.8x; ", name, lines, hash.Sum(nil))
		}
		return summary
	}
}

// tallying is digesting for rows that may be in any order, and in any of the files.
func (b *bench) tallying(names ...string) func() string {
	seed := maphash.MakeSeed()
	return func() string {
		var lines, sum uint64
		for _, name := range names {
			lines += b.readRecords(name, func(record string) { sum += maphash.String(seed, record) })
		}
		return fmt.Sprintf("%d lines, %x", lines, sum)
	}
}

func (b *bench) readRecords(name string, see func(record string)) (lines uint64) {
	eachRecord(b.path(name), func(_ int, record []string) {
		see(strings.Join(record, "\x00") + "\n")
		lines++
	})
	return lines
}
