package lookup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
)

// report groups the findings, which come the most frequent first, by cause.
func (d *diagnosis) report(findings []finding, counts []int64, from *sample) (*flow.Misses, error) {
	misses := &flow.Misses{Rows: from.rows, Estimated: from.level > 0}
	scale := float64(from.rows) / float64(from.keptRows())
	scaled := func(count int64) int64 { return int64(float64(count)*scale + 0.5) }
	var firsts []finding
	for row, f := range findings {
		at := slices.IndexFunc(firsts, func(other finding) bool {
			return other.cause == f.cause && other.part == f.part && slices.Equal(other.leeway, f.leeway) && slices.Equal(other.nulls, f.nulls)
		})
		if at < 0 {
			at, firsts, misses.Causes = len(firsts), append(firsts, f), append(misses.Causes, flow.Cause{Cause: f.cause})
		}
		c := &misses.Causes[at]
		c.Rows, firsts[at].clashes = c.Rows+counts[row], firsts[at].clashes || f.clashes
		if c.Examples == nil && f.cause == causeAbsent {
			c.Examples = d.mostAbsent(findings, counts)
		} else if c.Examples == nil {
			c.Examples = []flow.Example{{Key: describeValues(d.missed, row), Rows: counts[row], Near: f.near}}
		}
	}
	sampled, shared := int64(0), int64(0)
	for i := range misses.Causes {
		c := &misses.Causes[i]
		// Rounding the running total makes the causes add up to the misses.
		sampled += c.Rows
		c.Rows, shared = scaled(sampled)-shared, scaled(sampled)
		for j, example := range c.Examples {
			// A key that the sample has only once or twice may be no more frequent than any other.
			if c.Examples[j].Rows = scaled(example.Rows); misses.Estimated && example.Rows < 5 {
				c.Examples[j].Rows = 0
			}
		}
		var err error
		if c.Fix, err = d.fixFor(firsts[i]); err != nil {
			return nil, err
		}
		c.Text = d.words(firsts[i], c.Rows)
	}
	slices.SortStableFunc(misses.Causes, func(a, b flow.Cause) int { return cmp.Compare(b.Rows, a.Rows) })
	misses.Note = d.note(from)
	return misses, nil
}

// mostAbsent returns the most frequent of the keys that are absent, whatever values they came with for a range.
func (d *diagnosis) mostAbsent(findings []finding, counts []int64) (examples []flow.Example) {
	const mostShown = 3
	keys, places := *d.missed, map[string]int{}
	if len(d.rules) > 0 {
		keys.Vectors = keys.Vectors[:len(d.rules)]
	}
	for row, f := range findings {
		if f.cause != causeAbsent {
			continue
		}
		described := describeValues(&keys, row)
		if _, seen := places[described]; !seen {
			places[described], examples = len(examples), append(examples, flow.Example{Key: described})
		}
		examples[places[described]].Rows += counts[row]
	}
	slices.SortStableFunc(examples, func(a, b flow.Example) int { return cmp.Compare(b.Rows, a.Rows) })
	return slices.Clone(examples[:min(len(examples), mostShown)])
}

func (d *diagnosis) note(from *sample) string {
	var notes []string
	if from.level > 0 {
		notes = append(notes, fmt.Sprintf("The counts are estimated from a sample of %s misses.", humanize.Comma(from.keptRows())))
	}
	if !d.complete {
		notes = append(notes, fmt.Sprintf("Only a sample of %s was searched for near matches, so there may be more.", d.dataset.Label()))
	}
	return strings.Join(notes, " ")
}

func describeValues(batch *column.Batch, row int) string {
	values := make([]string, len(batch.Vectors))
	for i, v := range batch.Vectors {
		values[i] = v.Describe(row)
	}
	return strings.Join(values, ", ")
}

// words returns what follows the number of rows that have a cause.
func (d *diagnosis) words(f finding, rows int64) string {
	verb := func(one, many string) string { return english.PluralWord(int(min(rows, 2)), one, many) }
	differ, have, are := verb("differs", "differ"), verb("has", "have"), verb("is", "are")
	name, label := d.input[d.soughtColumns[f.part]].Name, d.dataset.Label()
	switch f.cause {
	case causeSpelling:
		var all key.Leeway
		var ways []string
		for _, leeway := range f.leeway {
			all |= leeway
		}
		for _, each := range flow.Leeways {
			if all&each.Leeway != 0 {
				ways = append(ways, each.What)
			}
		}
		return differ + " only in " + english.WordSeries(ways, "and") + d.naming(" of ", func(part int) bool { return f.leeway[part] != 0 })
	case causeInvisible:
		return differ + " only in inner spaces or invisible characters"
	case causeNull:
		if len(d.soughtColumns) == 1 && d.span == nil {
			return have + " a NULL key"
		}
		return have + " NULL in " + name
	case causeUnreadable:
		text := fmt.Sprintf("%s a value in %s that is no %s", have, name, d.typeSought(f.part))
		if f.local {
			text += " as it stands (give the column that type in its source)"
		}
		return text
	case causeRange:
		return are + " outside every range"
	case causePart:
		return differ + " only in " + name
	case causeCombination:
		return fmt.Sprintf("%s parts that are in %s, but not together", have, label)
	}
	return are + " not in " + label
}

// typeSought names the type that a part of the key, or the range's value, is compared in. One that only Sluice chose goes without its size.
func (d *diagnosis) typeSought(part int) fmt.Stringer {
	switch {
	case part < len(d.rules):
		return d.rules[part].Type
	case d.settings.Range.Type != "":
		return d.span.compared
	}
	return d.span.compared.Kind
}

// naming lists some of the key's input columns after a word, unless it has only one.
func (d *diagnosis) naming(word string, includes func(part int) bool) string {
	var names []string
	for part, position := range d.inputKeys {
		if includes(part) {
			names = append(names, d.input[position].Name)
		}
	}
	if len(d.inputKeys) == 1 {
		return ""
	}
	return word + english.WordSeries(names, "and")
}
