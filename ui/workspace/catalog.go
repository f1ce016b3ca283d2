package workspace

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Catalog answers planning at once, from what it remembers, and finds out the
// rest in the background. It looks at nothing until Refresh is first called, so
// that opening a project runs nothing, and at no server until that is allowed too.
type Catalog struct {
	background  Runner
	cacheFolder string
	// projectPath is the project that the answers are remembered for, if it has a file.
	projectPath string
	// answers are by the digest of their subject's key.
	answers map[string]*answer
	// round is nil until Refresh. Cancelling it drops the questions under way.
	round       context.Context
	cancelRound context.CancelFunc
	waiting     int
	listeners   []*func()
	// allowed has the places on servers that may be asked, unless allowsAll is set.
	allowed   map[string]bool
	allowsAll bool
	// checking is set while Check has the project planned, which is when SQL that acts may be tried.
	checking bool
	// withheld is set if a question of this round was not put for want of either.
	withheld bool
	// turns has, by place, a slot for each question that may be under way in this round.
	turns map[string]chan struct{}
}

// mostAtOnce keeps a project of many tables from using up a server's connections.
const mostAtOnce = 4

type answer struct {
	// shape is the last one that was found, if found is set. It outlasts a failure to look again.
	shape spec.Shape
	found bool
	err   error
	// former is the columns that were known before it was first looked at again.
	former column.Schema
	// wanted is set once planning needs the subject in this round, and asked once it is looked at.
	wanted, asked bool
}

func newCatalog(background Runner, cacheFolder string) *Catalog {
	return &Catalog{background: background, cacheFolder: cacheFolder, allowed: map[string]bool{}}
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:32] }

// Shape implements spec.Catalog.
func (c *Catalog) Shape(subject spec.Subject) (spec.Shape, error) {
	known := c.answer(subject)
	if known.err != nil {
		return spec.Shape{}, known.err
	}
	return known.shape, nil
}

// lastKnown is a catalog that answers from memory where looking again has failed, and then calls stale.
func (c *Catalog) lastKnown(stale func()) spec.Catalog {
	return spec.CatalogFunc(func(subject spec.Subject) (spec.Shape, error) {
		if known := c.answer(subject); known.found && known.err != nil {
			stale()
			return known.shape, nil
		}
		return c.Shape(subject)
	})
}

func (c *Catalog) answer(subject spec.Subject) *answer {
	key := digest(subject.Key())
	known := c.answers[key]
	if known == nil {
		known = &answer{err: spec.ErrUnknown}
		c.answers[key] = known
	}
	known.wanted = true
	switch place := subject.Place(); {
	case c.round == nil || known.asked:
	case !c.Allows(place):
		c.withheld = true
	case spec.OnServer(place) && Acts(subject) && !c.checking:
		// A server may have to run such SQL to tell its columns.
		c.withheld = c.withheld || !known.found
	default:
		c.ask(subject, known)
	}
	return known
}

func (c *Catalog) ask(subject spec.Subject, into *answer) {
	round, turns := c.round, c.turns[subject.Place()]
	if turns == nil {
		turns = make(chan struct{}, mostAtOnce)
		c.turns[subject.Place()] = turns
	}
	into.asked = true
	c.waiting++
	c.background(func() func() {
		var shape spec.Shape
		turns <- struct{}{}
		err := flow.Guard(func() (err error) { shape, err = subject.Describe(round); return err })
		<-turns
		return func() {
			if round.Err() != nil {
				return
			}
			if into.err = err; err == nil {
				if into.former == nil {
					into.former = into.shape.Columns
				}
				into.shape, into.found = shape, true
			}
			c.waiting--
			if c.notify(); c.waiting == 0 {
				c.store()
			}
		}
	})
}

// Awake reports whether the catalog has been let look at all the tables and files that it was asked about.
func (c *Catalog) Awake() bool { return c.round != nil && !c.withheld }

// Busy reports whether any question is still to be answered.
func (c *Catalog) Busy() bool { return c.waiting > 0 }

// Refresh lets the catalog look at tables and files, and has it look again at those it knows.
func (c *Catalog) Refresh() {
	c.endRound()
	c.round, c.cancelRound = context.WithCancel(context.Background())
	c.turns, c.withheld = map[string]chan struct{}{}, false
	for _, known := range c.answers {
		known.wanted, known.asked = false, false
	}
	c.notify()
}

func (c *Catalog) endRound() {
	if c.round != nil {
		c.cancelRound()
	}
	c.round, c.waiting = nil, 0
}

// Subscribe has listener called whenever an answer may have changed, until it is cancelled.
func (c *Catalog) Subscribe(listener func()) (cancel func()) {
	c.listeners = append(c.listeners, &listener)
	return func() {
		c.listeners = slices.DeleteFunc(slices.Clone(c.listeners), func(l *func()) bool { return l == &listener })
	}
}

func (c *Catalog) notify() {
	for _, listener := range c.listeners {
		(*listener)()
	}
}
