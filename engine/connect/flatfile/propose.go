package flatfile

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sluice/engine/connect/heading"
	"sluice/engine/spec"
)

// ProposeFields returns fixed fields that start after each gap that all of the
// file's first lines leave. It cannot tell apart fields that touch.
func (f *File) ProposeFields(context.Context) ([]Field, error) {
	files, err := f.matches()
	if err != nil {
		return nil, err
	}
	lines, err := files[0].firstLines()
	if err != nil {
		return nil, err
	}
	var used []bool
	for _, line := range lines {
		used = append(used, make([]bool, max(len(line)-len(used), 0))...)
		for i, c := range line {
			used[i] = used[i] || c != ' '
		}
	}
	if !slices.Contains(used, true) {
		return nil, fmt.Errorf("%s %w", files[0].Label(), errEmpty)
	}
	var header []rune
	if f.settings.Header.On() {
		header = lines[0]
	}
	return fieldsBetweenGaps(used, header), nil
}

// fieldsBetweenGaps takes the positions that hold more than spaces, and the header if there is one.
func fieldsBetweenGaps(used []bool, header []rune) []Field {
	var names []string
	var widths []int
	start := 0
	for end := slices.Index(used, true) + 1; end <= len(used); end++ {
		if end < len(used) && (used[end-1] || !used[end]) {
			continue
		}
		name := strings.TrimSpace(string(header[min(start, len(header)):min(end, len(header))]))
		if header != nil && name == "" && widths != nil {
			// A gap with no name after it lies inside the values of one field.
			widths[len(widths)-1] += end - start
		} else {
			names, widths = append(names, name), append(widths, end-start)
		}
		start = end
	}
	if header == nil {
		names = heading.Unnamed(len(widths), nil, false)
	} else {
		names, _ = heading.Names(names, nil)
	}
	fields := make([]Field, len(names))
	for i, name := range names {
		fields[i] = Field{Name: name, Width: spec.Count(strconv.Itoa(widths[i]))}
	}
	return fields
}

// firstLines returns the lines at the file's start that are not blank or to be skipped.
func (f *File) firstLines() ([][]rune, error) {
	t, err := f.openHead()
	if err != nil {
		return nil, err
	}
	defer t.Close()
	if err := t.skipLines(f.settings.SkipLines.Int()); err != nil {
		return nil, err
	}
	head := t.pending
	if !t.ended {
		head = head[:bytes.LastIndexByte(head, t.newline)+1]
	}
	var lines [][]rune
	for line := range bytes.SplitSeq(head, []byte{t.newline}) {
		if len(bytes.TrimSpace(line)) > 0 {
			lines = append(lines, bytes.Runes(bytes.TrimRight(line, "\r")))
		}
	}
	return lines, nil
}
