package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/project/atomicfile"
)

// Catalog answers planning at once, from what it remembers, and finds out the
// rest in the background. It looks at nothing until Refresh is first called, so
// that opening a project runs nothing.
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
}

type answer struct {
	shape spec.Shape
	err   error
	// asked is set once the subject has been asked about in this round.
	asked bool
}

func newCatalog(background Runner, cacheFolder string) *Catalog {
	return &Catalog{background: background, cacheFolder: cacheFolder}
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:32] }

// Shape implements spec.Catalog.
func (c *Catalog) Shape(subject spec.Subject) (spec.Shape, error) {
	key := digest(subject.Key())
	known := c.answers[key]
	if known == nil {
		known = &answer{err: spec.ErrUnknown}
		c.answers[key] = known
	}
	if c.round != nil && !known.asked {
		c.ask(subject, known)
	}
	return known.shape, known.err
}

func (c *Catalog) ask(subject spec.Subject, into *answer) {
	round := c.round
	into.asked = true
	c.waiting++
	c.background(func() func() {
		var shape spec.Shape
		err := flow.Guard(func() (err error) { shape, err = subject.Describe(round); return err })
		return func() {
			if round.Err() != nil {
				return
			}
			into.shape, into.err = shape, err
			c.waiting--
			if c.notify(); c.waiting == 0 {
				c.store()
			}
		}
	})
}

// Awake reports whether the catalog has been let look at tables and files.
func (c *Catalog) Awake() bool { return c.round != nil }

// Busy reports whether any question is still to be answered.
func (c *Catalog) Busy() bool { return c.waiting > 0 }

// Refresh lets the catalog look at tables and files, and has it look again at those it knows.
func (c *Catalog) Refresh() {
	c.endRound()
	c.round, c.cancelRound = context.WithCancel(context.Background())
	for _, known := range c.answers {
		known.asked = false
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

func (c *Catalog) fileFor(projectPath string) string {
	return filepath.Join(c.cacheFolder, "catalog", digest(projectPath)+".json")
}

// load reads what was remembered for a project. Nothing is lost if it cannot: the catalog asks again.
func (c *Catalog) load(projectPath string) (remembered map[string]spec.Shape) {
	if text, err := os.ReadFile(c.fileFor(projectPath)); err != nil || json.Unmarshal(text, &remembered) != nil {
		return nil
	}
	return remembered
}

// restore starts over for another project.
func (c *Catalog) restore(projectPath string, remembered map[string]spec.Shape) {
	c.endRound()
	c.projectPath, c.answers = projectPath, map[string]*answer{}
	for key, shape := range remembered {
		if len(shape.Traits) == 0 || len(shape.Traits) == len(shape.Columns) {
			c.answers[key] = &answer{shape: shape}
		}
	}
}

// keepFor remembers the answers under the project's new path.
func (c *Catalog) keepFor(projectPath string) {
	c.projectPath = projectPath
	c.store()
}

func (c *Catalog) store() {
	if c.projectPath == "" || c.round == nil {
		return
	}
	shapes := map[string]spec.Shape{}
	for key, known := range c.answers {
		if known.asked && known.err == nil {
			shapes[key] = known.shape
		}
	}
	file := c.fileFor(c.projectPath)
	c.background(func() func() {
		if os.MkdirAll(filepath.Dir(file), 0o700) == nil {
			_ = atomicfile.Write(file, project.Compact(shapes))
		}
		return func() {}
	})
}
