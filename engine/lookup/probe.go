package lookup

import (
	"fmt"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
)

// prober sorts batches of input rows into matches, misses and errors.
type prober struct {
	plan    *plan
	encoder *key.Encoder
	entries []key.Entry
	// returned has the returned columns for the rows in matches.
	returned              *column.Batch
	matches, misses, kept []int32
	filters               [3]column.Filter
	matched               column.Batch
}

func (l *plan) newProber() *prober {
	p := &prober{plan: l, encoder: key.NewEncoder(l.rules), returned: column.NewBatch(l.returned())}
	p.matched.Vectors = make([]*column.Vector, len(l.matched))
	return p
}

// probe looks up keys, which are those of in, and sends each row its way.
func (p *prober) probe(index *key.Index, keys *key.Keys, in *column.Batch, out *flow.Outlet) error {
	p.returned.Reset()
	p.matches, p.misses = p.matches[:0], p.misses[:0]
	for start := 0; start < in.Len(); start += key.FindTogether {
		p.entries = index.FindMany(keys, start, p.entries)
		for i, entry := range p.entries {
			var answer []byte
			if entry != 0 {
				answer = index.Value(entry)
			}
			if row := start + i; answer != nil && answer[0] == tagValues {
				key.ReadRecord(answer[1:], p.returned.Vectors)
				p.matches = append(p.matches, int32(row))
			} else {
				p.notFound(answer, in, row, &out.Faults)
			}
		}
	}
	dropped, err := out.SettleBy(in, p.plan.action)
	if err != nil {
		return err
	}
	returned := p.returned
	if len(dropped) > 0 {
		returned = p.withdraw(dropped)
	}
	passed := p.filters[matchOutput].Pick(in, p.matches)
	p.matched.Origins = passed.Origins
	copy(p.matched.Vectors, passed.Vectors)
	for i, place := range p.plan.places {
		p.matched.Vectors[place] = returned.Vectors[i]
	}
	out.Send(matchOutput, &p.matched)
	out.Send(noMatchOutput, p.filters[noMatchOutput].Pick(in, p.misses))
	return nil
}

// notFound handles a row that has no values to return. Unless it is a
// redirected miss it joins the matches with NULLs, until its fault is settled.
func (p *prober) notFound(answer []byte, in *column.Batch, row int, faults *column.Faults) {
	l := p.plan
	missed := answer == nil || answer[0] == tagAbsent
	if missed && l.settings.NoMatch == flow.Redirect {
		p.misses = append(p.misses, int32(row))
		return
	}
	for _, v := range p.returned.Vectors {
		v.AppendNull()
	}
	p.matches = append(p.matches, int32(row))
	if missed && l.settings.NoMatch == flow.Ignore {
		return
	}
	code, message := l.explain(answer, missed, in.DescribeAt(row, l.inputKeys, l.read.Names()))
	faults.Add(row, l.input[l.inputKeys[0]].Name, code, message)
}

func (l *plan) explain(answer []byte, missed bool, key string) (column.Code, string) {
	label := l.dataset.Label()
	switch {
	case missed && l.settings.NoMatch == flow.Fail:
		return column.NoMatch, fmt.Sprintf("%s has no row with %s; to let such rows through, redirect or ignore rows with no match", label, key)
	case missed:
		return column.NoMatch, fmt.Sprintf("%s has no row with %s", label, key)
	case answer[0] == tagBad:
		return column.BadValue, fmt.Sprintf("the row with %s is at fault: %s", key, answer[1:])
	}
	both := disagreeing(answer)
	return column.Ambiguous, fmt.Sprintf("%s has several rows with %s, and they disagree (%s, but also %s); add a key column, or use a query that keeps one",
		label, key, l.describeAnswer(both[0]), l.describeAnswer(both[1]))
}

// action lets the noMatch setting decide about misses, and onError about the rest.
func (l *plan) action(code column.Code, onError string) string {
	switch {
	case code != column.NoMatch:
		return onError
	case l.settings.NoMatch == toErrorOutput:
		return flow.Redirect
	}
	return flow.Fail
}

// withdraw takes rows out of the matches, and returns the returned columns without them.
func (p *prober) withdraw(dropped []int32) *column.Batch {
	p.kept = p.kept[:0]
	for i, row := range p.matches {
		if len(dropped) > 0 && dropped[0] == row {
			dropped = dropped[1:]
			continue
		}
		p.matches[len(p.kept)] = row
		p.kept = append(p.kept, int32(i))
	}
	p.returned.Origins = column.Resize(p.returned.Origins, len(p.matches))
	p.matches = p.matches[:len(p.kept)]
	return p.filters[2].Pick(p.returned, p.kept)
}
