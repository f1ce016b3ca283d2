package postgres

import (
	"fmt"
	"slices"
	"strings"
)

// stretches returns a condition for the stretches of the table that hold the rows' keys, or "" unless those are whole
// numbers that lie close together, as they do in a file that was written in order. Reading such stretches costs
// the server half as much as seeking each key.
func (s *stage) stretches(rows []int32) string {
	const fewestRows, mostStretches, widestGap, mostKeysPerRow = 500, 8, 64, 3
	if len(s.target.Keys) != 1 || len(rows) < fewestRows {
		return ""
	}
	f, v := &s.fields[s.target.Keys[0]], s.Vectors[s.target.Keys[0]]
	if f.oid != oidInt2 && f.oid != oidInt4 && f.oid != oidInt8 {
		return ""
	}
	keys := make([]int64, len(rows))
	for i, row := range rows {
		if keys[i] = v.Words[row]; v.IsNull(int(row)) {
			return ""
		}
	}
	slices.Sort(keys)
	var tests []string
	var covered int64
	for start, i := 0, 1; i <= len(keys); i++ {
		// Unsigned, the gap between the lowest and the highest bigint does not overflow.
		if i < len(keys) && uint64(keys[i])-uint64(keys[i-1]) <= widestGap {
			continue
		}
		tests = append(tests, fmt.Sprintf("%s BETWEEN %d AND %d", quote(f.Name), keys[start], keys[i-1]))
		if covered += keys[i-1] - keys[start] + 1; len(tests) > mostStretches || covered > mostKeysPerRow*int64(len(keys)) {
			return ""
		}
		start = i
	}
	return strings.Join(tests, " OR ")
}
