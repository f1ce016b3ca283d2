package control

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sluice/engine/spec"
)

// restoreTotals brings back a resumed loop's running totals as they last were, also in a pass that
// was left half done. The passes ahead of that one would otherwise add to a total that lacks its share.
func (l *leader) restoreTotals() error {
	loop := l.earlier()
	if loop == nil {
		return nil
	}
	for _, s := range l.run.options.past().order {
		if s.Event != wasDone || s.Package != l.pkg.Name || !s.isInside(loop) || !s.outer.isOpen() {
			continue
		}
		totals := maps.Clone(s.Values)
		maps.DeleteFunc(totals, func(_ string, value StoredValue) bool { return !value.Running })
		if err := l.restore(totals, s.position); err != nil {
			return err
		}
	}
	return nil
}

// passes returns a function that gives a Foreach Loop's passes in turn, and how many they are. A pass is
// known by its item and not by its number, since the items of passes that were done may be gone.
func (l *leader) passes(count int, at func(int) *pass) (next func() (*pass, error), total int) {
	if l.run.options.Journal != nil {
		at = keyed(at)
	}
	if before := l.earlier(); before != nil {
		all := l.continuing(before, count, at)
		count, at = len(all), func(i int) *pass { return all[i] }
	}
	taken := 0
	return func() (*pass, error) {
		if taken++; taken > count {
			return nil, nil
		}
		return at(taken - 1), nil
	}, count
}

// keyed gives each pass a key from its values, or its file's name, and from how many before it had the same. It must be called in order.
func keyed(at func(int) *pass) func(int) *pass {
	seen := map[[12]byte]int{}
	return func(i int) *pass {
		p := at(i)
		identity := []string{p.item}
		for _, name := range slices.Sorted(maps.Keys(p.values)) {
			identity = append(identity, fmt.Sprintf("%t %q", p.values[name].IsNull(0), p.values[name].String(0)))
		}
		sum := sha256.Sum256([]byte(strings.Join(identity, "\x00")))
		short := [12]byte(sum[:12])
		seen[short]++
		p.key = fmt.Sprintf("%x.%d", short, seen[short])
		return p
	}
}

// continuing orders the passes of a resumed loop: those that were done, so that their variables
// come back first, then those that were left half done and whose items are gone, and then the rest.
func (l *leader) continuing(before *pastStep, count int, at func(int) *pass) (all []*pass) {
	current, listed := make([]*pass, count), map[string]bool{}
	for i := range current {
		current[i] = at(i)
		listed[current[i].key] = true
	}
	earlier := slices.SortedFunc(slices.Values(before.passes), func(a, b *pastStep) int { return a.position - b.position })
	var orphans []*pass
	done := map[string]bool{}
	for _, s := range earlier {
		p := recalled(*s.start)
		switch {
		case s.Event == wasDone:
			all, done[p.key] = append(all, p), true
			for path, stamp := range s.start.Files {
				if hasChanged(path, stamp) {
					l.log(spec.Warning, "", path+" has changed since its pass was done, and is left for a run from the start")
				}
			}
		case listed[p.key]:
		case s.wroteInside:
			orphans = append(orphans, p)
		default:
			l.inform("the pass for %s had changed nothing, and is left out now that its item is gone", p.item)
		}
	}
	return slices.Concat(all, orphans, slices.DeleteFunc(current, func(p *pass) bool { return done[p.key] }))
}

// recalled returns the pass that an entry describes.
func recalled(start Entry) *pass {
	p := &pass{item: start.Item, key: start.Step[strings.LastIndexByte(start.Step, '/')+1:]}
	p.values, p.err = start.Values.values()
	for path := range start.Files {
		p.file = path
	}
	return p
}

// lastingPasses returns the loop's passes. If its query has written, as one does that claims work
// from a queue, it would not give them again, so the journal takes them all.
func (l *foreach) lastingPasses(in *leader) (count int, at func(int) *pass) {
	var all []Entry
	switch before := in.earlier(); {
	case before != nil && before.list != nil:
		all = before.list.Passes
	case in.step.intended:
		for i := range l.count {
			p := l.pass(i)
			if all = append(all, Entry{Item: p.item, Values: store(p.values)}); p.err != nil {
				all[i].Doubt = p.err.Error()
			}
		}
	default:
		return l.count, l.pass
	}
	in.write(listed, func(entry *Entry) { entry.Passes = all })
	return len(all), func(i int) *pass {
		p := recalled(all[i])
		if all[i].Doubt != "" {
			p.err = errors.New(all[i].Doubt)
		}
		return p
	}
}
