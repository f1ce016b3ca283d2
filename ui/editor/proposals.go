package editor

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
	"sluice/engine/spec"
	"sluice/engine/transform/join"
	"sluice/ui/editor/mapper"
	"sluice/ui/workspace"
)

// tableName returns what a dataset is called, without a schema, an extension or a warehouse's prefix.
func tableName(dataset flow.Dataset) string {
	name := stemOf(dataset.Label())
	if table, ok := dataset.(flow.TableDataset); ok {
		name = bareName(table)
	}
	name = workspace.Letters(name)
	return cmp.Or(strings.TrimPrefix(strings.TrimPrefix(name, "dim"), "fact"), name)
}

// likelyKeys proposes the one pair of columns whose names best suggest a key, if any do. Equal types break a tie.
func likelyKeys(left, right flow.Input) (keys []join.Key) {
	best, leftSource, rightSource := 0, workspace.Letters(left.From), workspace.Letters(right.From)
	var theirNames []string
	for _, name := range right.Columns.Names() {
		theirNames = append(theirNames, workspace.Letters(name))
	}
	for _, mine := range left.Columns {
		name := workspace.Letters(mine.Name)
		for i, theirs := range right.Columns {
			score := 2 * keyLikeness(leftSource, name, rightSource, theirNames[i])
			if mine.Type.Kind == column.Date && theirs.Type.Kind == column.Date && (isAbout("date", rightSource) || isAbout("calendar", rightSource)) {
				score = max(score, 2*calendarLikeness)
			}
			// Where all is text, as in a file, that says nothing for an ID.
			if score > 0 && mine.Type.Kind == theirs.Type.Kind && (theirs.Type.Kind != column.Text || !strings.HasSuffix(theirNames[i], "id") || strings.HasSuffix(name, "id")) {
				score++
			}
			if _, related := key.CommonType(mine.Type, theirs.Type); related && score > best {
				best, keys = score, []join.Key{{Left: spec.InputColumn(mine.Name), Right: theirs.Name}}
			}
		}
	}
	return keys
}

// calendarLikeness is the score of any two dates, where the right one is a calendar's.
const calendarLikeness = 3

var keyEndings = []string{"id", "key", "code", "number"}

// isAbout reports whether a word is what a source is named after, in the singular or the plural.
func isAbout(word, source string) bool {
	return word != "" && slices.Contains([]string{word, word + "s", word + "es", strings.TrimSuffix(word, "y") + "ies"}, source)
}

// keyLikeness scores two columns, each given with where it comes from. Two called just "id" seldom mean the same thing.
func keyLikeness(leftSource, left, rightSource, right string) int {
	refersTo := func(name, source, own string) bool {
		stem, fits := strings.CutSuffix(name, own)
		return fits && stem != "" && slices.Contains(keyEndings, own) && strings.Contains(source, strings.TrimSuffix(stem, "y"))
	}
	ending := slices.IndexFunc(keyEndings, func(end string) bool { return strings.HasSuffix(left, end) })
	switch {
	case refersTo(left, rightSource, right), refersTo(right, leftSource, left):
		return 6
	case left == right && ending >= 0 && isAbout(strings.TrimSuffix(left, keyEndings[ending]), rightSource):
		return 6
	case left == right && isAbout(left, rightSource):
		return 5
	case isAbout(left, rightSource) && slices.Contains(append([]string{"name"}, keyEndings...), strings.TrimPrefix(right, left)):
		return 4
	case left != right:
		return 0
	case left == "id":
		return 1
	case ending >= 0:
		return 3
	}
	return 2
}

// likelyMappings pairs the columns that are not linked yet, whose types go together, and whose names differ only by the table's in front.
func likelyMappings(input, targets column.Schema, table string, linked []mapper.Link) (links []mapper.Link) {
	prefixed := func(long, short string) bool {
		prefix, fits := strings.CutSuffix(long, short)
		return fits && isAbout(prefix, table)
	}
	free := func(columns column.Schema, end func(mapper.Link) string) column.Schema {
		return slices.DeleteFunc(slices.Clone(columns), func(c column.Column) bool {
			return slices.ContainsFunc(linked, func(link mapper.Link) bool { return end(link) == c.Name })
		})
	}
	input = free(input, func(link mapper.Link) string { return link.Left })
	for _, target := range free(targets, func(link mapper.Link) string { return link.Right }) {
		wanted := workspace.Letters(target.Name)
		i := slices.IndexFunc(input, func(c column.Column) bool {
			name := workspace.Letters(c.Name)
			return column.Convertible(c.Type, target.Type) && (prefixed(name, wanted) || prefixed(wanted, name))
		})
		if i >= 0 {
			links = append(links, mapper.Link{Left: input[i].Name, Right: target.Name})
			input = slices.Delete(input, i, i+1)
		}
	}
	return links
}

var substitution = regexp.MustCompile(`\$\{([^}]*)\}`)

// stemOf returns the fixed part of a file's name, or else the variable that gives the name.
func stemOf(path string) string {
	name := filepath.Base(substitution.ReplaceAllString(path, "\x00"))
	stem := strings.Trim(strings.ReplaceAll(strings.TrimSuffix(name, filepath.Ext(name)), "\x00", ""), "_-. ")
	if found := substitution.FindAllStringSubmatch(path, -1); stem == "" && found != nil && !strings.ContainsAny(found[len(found)-1][1], `@"(`) {
		return strings.TrimSpace(found[len(found)-1][1])
	}
	return stem
}
