package lookup

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"sluice/engine/flow"
	"sluice/engine/key"
	"sluice/engine/spec"
)

// fixFor returns the key rules that would make a finding's rows match, or nil if none would.
func (d *diagnosis) fixFor(f finding) (*flow.Fix, error) {
	fix := new(flow.Fix)
	var labels []string
	add := func(part int, setting string) {
		fix.Rules = append(fix.Rules, flow.KeyRule{Key: part, Setting: setting})
		if label := spec.FieldOf(new(Key), setting).Label(); !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	for part := range d.rules {
		if f.nulls != nil && f.nulls[part] {
			add(part, "nullsMatch")
		}
		for _, each := range flow.Leeways {
			if f.leeway != nil && f.leeway[part]&each.Leeway != 0 {
				add(part, each.Setting)
			}
		}
	}
	if fix.Label = strings.Join(labels, " + "); labels == nil {
		return nil, nil
	}
	if f.clashes {
		fix.Warning = fmt.Sprintf("%s has several rows with that NULL key, which would be several matches.", d.dataset.Label())
	}
	if f.leeway == nil {
		return fix, nil
	}
	pair, complete, err := d.clash(d.in, f.leeway)
	if d.complete = d.complete && complete; pair[1] != nil {
		var where string
		if d.span != nil {
			where = " where their ranges overlap"
		}
		fix.Warning = fmt.Sprintf("%s has both %s and %s, which would then be several matches%s.", d.dataset.Label(), d.describeKey(pair[0]), d.describeKey(pair[1]), where)
	}
	return fix, err
}

// clash returns two of the reference's keys that more leeway would make equal, and whose rows would then be several matches.
func (l *plan) clash(in *reference, leeway []key.Leeway) (pair [2][]byte, complete bool, err error) {
	type met struct {
		start, end int
		answer     uint64
	}
	seed, like, first := maphash.MakeSeed(), newLikeness(l.rules), map[uint64]met{}
	var keys []byte
	err = in.table.Each(func(encoded, answer []byte) bool {
		if answer[0] == tagRow && l.span == nil && l.settings.SeveralMatches != All {
			answer = l.readRow(answer).content
		} else {
			answer = encoded
		}
		form, this := maphash.Bytes(seed, like.formOf(encoded, func(part int) key.Leeway { return leeway[part] }, -1)), maphash.Bytes(seed, answer)
		if other, clashes := first[form]; !clashes {
			first[form], keys = met{len(keys), len(keys) + len(encoded), this}, append(keys, encoded...)
		} else if other.answer != this {
			found := [2][]byte{keys[other.start:other.end], append([]byte{}, encoded...)}
			if slices.SortFunc(found[:], bytes.Compare); pair[1] == nil || slices.CompareFunc(found[:], pair[:], bytes.Compare) < 0 {
				pair = found
			}
		}
		return len(first) < mostCrossChecked
	})
	return pair, len(first) < mostCrossChecked && !in.partial, err
}
