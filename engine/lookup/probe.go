package lookup

import (
	"context"
	"fmt"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/key"
)

// prober sorts batches of input rows into matches, misses and errors.
type prober struct {
	*step
	encoder *key.Encoder
	keys    *key.Keys
	// values has the range's input column, in the type it is compared in.
	values    *column.Vector
	converter column.Converter
	misfits   column.Faults
	ordered   []byte
	narrower  narrower
	// returned has the returned columns for the rows in matches.
	returned *column.Batch
	// matches pass on, misses found no row, and several have more than the one row in returned.
	matches, misses, several, kept []int32
	// filters has one for each output, and keptFilter picks from returned.
	filters    [2]column.Filter
	keptFilter column.Filter
	matched    column.Batch
}

func (s *step) newProber() *prober {
	p := &prober{step: s, encoder: key.NewEncoder(s.rules), returned: column.NewBatch(s.returned()), narrower: narrower{plan: s.plan}}
	p.matched.Vectors = make([]*column.Vector, len(s.matched))
	return p
}

// encode takes a batch's keys, which needs no reference. keys are their columns, and value the range's.
func (p *prober) encode(in *column.Batch, keys []int, value int) {
	if p.keys = p.encoder.Encode(in, keys); p.span != nil {
		p.misfits.Reset()
		p.converter.To = column.Column{Type: p.span.compared, Spelling: p.input[p.span.input].Spelling}
		p.values = p.converter.Convert(in.Vectors[value], &p.misfits)
	}
}

func (p *prober) encodeInput(in *column.Batch) {
	if p.span != nil {
		p.encode(in, p.inputKeys, p.span.input)
	} else {
		p.encode(in, p.inputKeys, 0)
	}
}

// settle returns the answer for a row, given that for its key, or nil for a miss.
func (p *prober) settle(answer []byte, row int) []byte {
	switch {
	case answer == nil || answer[0] == tagAbsent:
		return nil
	case p.span == nil:
		return answer
	case p.values.IsNull(row):
		return nil
	}
	p.ordered = key.AppendOrdered(p.ordered[:0], p.values, row)
	return p.narrower.narrow(answer, p.ordered)
}

// probe looks up the batch that was last encoded, and sends each row its way.
func (p *prober) probe(ctx context.Context, finder key.Finder, in *column.Batch, out *flow.Outlet) error {
	p.returned.Reset()
	p.matches, p.misses, p.several = p.matches[:0], p.misses[:0], p.several[:0]
	for start := 0; start < in.Len(); start += key.FindTogether {
		answers, err := finder.Find(p.keys, start)
		if p.span != nil && p.use.memory.Load() > staysWarmBytes {
			warm(answers)
		}
		for i := 0; i < len(answers) && err == nil; i++ {
			if answer := p.settle(answers[i], start+i); answer != nil && answer[0] == tagRow {
				p.pass(answer[1:], start+i)
			} else if answer != nil {
				p.foundOther(answer, in, start+i, &out.Faults)
			} else {
				err = p.missed(ctx, in, start+i, out)
			}
		}
		if err != nil {
			return err
		}
	}
	p.use.rows.Add(int64(in.Len()))
	unmatched := len(p.misses)
	for _, fault := range out.Faults.List {
		if fault.Code != column.NoMatch {
			unmatched++
		}
	}
	p.use.matched.Add(int64(in.Len() - unmatched))
	p.sample.add(in, p.misses)
	dropped, err := out.SettleBy(in, p.action)
	if err != nil {
		return err
	}
	if p.noMatch == flow.Redirect {
		out.Send(noMatchOutput, p.filters[noMatchOutput].Pick(in, p.misses))
	}
	returned := p.returned
	if len(dropped) > 0 {
		returned = p.withdraw(dropped)
	}
	if len(p.several) > 0 {
		return p.multiply(finder, in, returned, out)
	}
	p.send(p.filters[matchOutput].Pick(in, p.matches), returned, out)
	return nil
}

func (p *prober) pass(record []byte, row int) {
	key.ReadRecord(record, p.returned.Vectors)
	p.matches = append(p.matches, int32(row))
}

// passNulls lets a row that is at fault join the matches, until its fault is settled.
func (p *prober) passNulls(row int, code column.Code, message string, faults *column.Faults) {
	for _, v := range p.returned.Vectors {
		v.AppendNull()
	}
	p.matches = append(p.matches, int32(row))
	faults.Add(row, p.input[p.soughtColumns[0]].Name, code, message)
}

func (p *prober) send(passed, returned *column.Batch, out *flow.Outlet) {
	p.matched.Origins = passed.Origins
	copy(p.matched.Vectors, passed.Vectors)
	for i, place := range p.places {
		p.matched.Vectors[place] = returned.Vectors[i]
	}
	out.Send(matchOutput, &p.matched)
}

func (p *prober) describe(in *column.Batch, row int) string {
	return in.DescribeAt(row, p.soughtColumns, p.soughtNames)
}

func (p *prober) missed(ctx context.Context, in *column.Batch, row int, out *flow.Outlet) error {
	p.misses = append(p.misses, int32(row))
	var advice string
	switch {
	case p.noMatch == flow.Redirect:
		return nil
	case p.noMatch == flow.Ignore || p.noMatch == Add && p.hasDefault:
		p.pass(p.defaults, row)
		return nil
	case p.noMatch == Add:
		advice = ", and that key could never match, so it is not added; give the returned columns a default, or let NULLs match"
	case p.noMatch == flow.Fail && len(p.misses) == 1 && !out.Doomed():
		why, err := p.explainOne(ctx, in, row)
		if err != nil {
			return err
		}
		advice = why + "; to let such rows through, redirect or ignore rows with no match"
	}
	p.passNulls(row, column.NoMatch, fmt.Sprintf("%s has no row with %s%s", p.dataset.Label(), p.describe(in, row), advice), &out.Faults)
	return nil
}

// foundOther handles a row whose answer is not one sound row.
func (p *prober) foundOther(answer []byte, in *column.Batch, row int, faults *column.Faults) {
	if rows := list(answer[1:]); answer[0] == tagRows {
		for i := 0; i < rows.len() && answer[0] != tagBad; i++ {
			answer = rows.at(i)
		}
		if answer[0] != tagBad {
			if p.pass(answer[1:], row); rows.len() > 1 {
				p.several = append(p.several, int32(row))
			}
			return
		}
	}
	switch sought := p.describe(in, row); answer[0] {
	case tagAmbiguous:
		both := list(answer[1:])
		p.passNulls(row, column.Ambiguous, fmt.Sprintf("%s has several rows with %s, and they disagree (%s, but also %s); add a key column, or choose the first, the last or all",
			p.dataset.Label(), sought, p.describeRow(both.at(0)), p.describeRow(both.at(1))), faults)
	case tagRefused:
		p.passNulls(row, column.Refused, fmt.Sprintf("%s cannot be added to %s: %s", sought, p.addition.table, messageIn(answer)), faults)
	default:
		p.passNulls(row, column.BadValue, fmt.Sprintf("the row with %s is at fault: %s", sought, messageIn(answer)), faults)
	}
}

// describeRow says what a reference row would return, and where it is if that is known.
func (p *prober) describeRow(whole []byte) string {
	text := "a value at fault"
	if whole[0] == tagRow {
		returned := column.NewBatch(p.plan.returned())
		key.ReadRecord(whole[1:], returned.Vectors)
		text = returned.DescribeAt(0, column.FirstPositions(len(p.places)), p.plan.returned().Names())
	}
	if p.positional {
		text += " in " + p.env.Place(p.readRow(whole).origin)
	}
	return text
}

// action lets the noMatch setting decide about misses, and onError about the rest.
func (p *prober) action(code column.Code, onError string) string {
	switch {
	case code != column.NoMatch || p.noMatch == Add:
		return onError
	case p.noMatch == toErrorOutput:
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
	return p.keptFilter.Pick(p.returned, p.kept)
}
