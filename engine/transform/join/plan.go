package join

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
	"sluice/engine/spec"
)

// plan is a Join resolved against its inputs.
type plan struct {
	keepsLeft, keepsRight bool
	inputs                [2]column.Schema
	// keys has each input's key columns, and rules how they compare.
	keys  [2][]int
	rules []key.Rule
	// kept lists the right columns that the result needs.
	kept    []int
	columns column.Schema
	// sources has, for each column of the result, its position in the left input and in kept, or -1.
	sources [][2]int
}

func planJoin(p *flow.Planner, s *Settings) flow.Plan {
	j := &plan{keepsLeft: s.Type != Inner, keepsRight: s.Type == Full}
	j.inputs = [2]column.Schema{p.Inputs[leftInput].Columns, p.Inputs[rightInput].Columns}
	j.planKeys(p, s.Keys)
	wanted := s.Columns
	if len(wanted) == 0 && j.inputs[leftInput] != nil && j.inputs[rightInput] != nil {
		wanted = s.DefaultColumns(j.inputs[leftInput], j.inputs[rightInput])
	}
	for _, c := range wanted {
		j.planColumn(p, c)
	}
	result := flow.Plan{Summary: s.summary(), OpenGatherer: j.openRight, OpenStep: j.openLeft}
	if j.keepsRight {
		result.OpenSource = j.openRest
	}
	if p.Distinct("columns", j.columns); len(j.columns) == len(wanted) {
		result.Outputs = []flow.Output{j.output(p)}
	}
	return result
}

// output passes on what is known of the left rows, if every row has one.
func (j *plan) output(p *flow.Planner) flow.Output {
	if j.keepsRight {
		return flow.Output{Columns: j.columns}
	}
	var positions []int
	for _, source := range j.sources {
		positions = append(positions, source[leftInput])
	}
	return p.Rearranged(j.columns, positions)
}

func (s *Settings) summary() string {
	var names []string
	for _, k := range s.Keys {
		names = append(names, string(k.Left))
	}
	if names == nil {
		return s.Type
	}
	return s.Type + " · " + strings.Join(names, ", ")
}

func (j *plan) planKeys(p *flow.Planner, keys []Key) {
	if len(keys) == 0 {
		p.Errorf("keys", "join at least one left column to a right column")
	}
	for _, k := range keys {
		left, right := p.InputColumn("keys", k.Left), p.ColumnIn(rightInput, "keys", k.Right)
		if left < 0 || right < 0 {
			continue
		}
		j.keys[leftInput], j.keys[rightInput] = append(j.keys[leftInput], left), append(j.keys[rightInput], right)
		j.rules = append(j.rules, k.Rule(p.CommonKey(j.inputs[leftInput][left], j.inputs[rightInput][right]), k.NullsMatch.On()))
	}
}

func (j *plan) planColumn(p *flow.Planner, c Column) {
	left, right := p.InputColumn("columns", c.Left), p.ColumnIn(rightInput, "columns", c.Right)
	var result column.Column
	switch {
	case c.Left == "" && c.Right == "":
		p.Errorf("columns", "a column comes from neither input; choose a left or a right column for it")
		return
	case c.Left != "" && left < 0, c.Right != "" && right < 0:
		return
	case left < 0:
		result = j.inputs[rightInput][right]
	default:
		result = j.inputs[leftInput][left]
	}
	switch {
	case left < 0 || right < 0:
	case j.keepsRight:
		theirs := j.inputs[rightInput][right]
		common, related := mergedType(result.Type, theirs.Type)
		if !related {
			p.Errorf("columns", "%s is %s on the left and %s is %s on the right, so one column cannot hold both; keep them apart, or convert one first",
				result.Name, result.Type, theirs.Name, theirs.Type)
		}
		result.Type, result.Spelling = common, result.Spelling.MixedWith(theirs.Spelling)
	default:
		// There is always a left row.
		right = -1
	}
	if right >= 0 && !slices.Contains(j.kept, right) {
		j.kept = append(j.kept, right)
	}
	result.Name = cmp.Or(c.As, result.Name)
	j.columns, j.sources = append(j.columns, result), append(j.sources, [2]int{left, slices.Index(j.kept, right)})
}

// mergedType returns a type that holds every value of two others.
func mergedType(a, b column.Type) (column.Type, bool) {
	common, related := column.Common(a, b)
	// At the most digits, some may have been given up.
	return common, related && (common.Precision < column.MaxPrecision || holds(common, a) && holds(common, b))
}

func holds(decimal, other column.Type) bool {
	if other.Kind == column.Int {
		other.Precision = column.IntDigits
	}
	return decimal.Precision-decimal.Scale >= other.Precision-other.Scale
}

// DefaultColumns returns the columns that a Join has when its settings list none: the left's, and then the right's.
// A key that has one name on both sides comes once. Any other right column whose name is taken is numbered.
func (s *Settings) DefaultColumns(left, right column.Schema) []Column {
	var columns []Column
	for _, c := range left {
		columns = append(columns, Column{Left: spec.InputColumn(c.Name)})
	}
	taken := append(left.Names(), right.Names()...)
	for position, c := range right {
		twin := slices.IndexFunc(left, func(other column.Column) bool { return strings.EqualFold(other.Name, c.Name) })
		switch {
		case twin < 0:
			columns = append(columns, Column{Right: c.Name})
		case s.merges(left, right, twin, position):
			columns[twin].Right = c.Name
		default:
			taken = append(taken, column.UnusedName(c.Name, taken))
			columns = append(columns, Column{Right: c.Name, As: taken[len(taken)-1]})
		}
	}
	return columns
}

// merges reports whether two columns are a key that one column can stand for.
func (s *Settings) merges(left, right column.Schema, mine, theirs int) bool {
	_, related := mergedType(left[mine].Type, right[theirs].Type)
	return (related || s.Type != Full) && slices.ContainsFunc(s.Keys, func(k Key) bool {
		return left.Find(string(k.Left)) == mine && right.Find(k.Right) == theirs
	})
}
