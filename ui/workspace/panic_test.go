package workspace

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"sluice/engine"
	"sluice/engine/enginetest"
	"sluice/engine/flow"
	"sluice/engine/history"
	"sluice/engine/spec"
	"sluice/project"
)

// eventLoop stands for the window's: work runs in goroutines of its own, with nothing around it to catch a panic.
type eventLoop struct {
	pending int
	applies chan func()
}

func (l *eventLoop) run(work func() func()) {
	l.pending++
	go func() { l.applies <- work() }()
}

func (l *eventLoop) drain() {
	for ; l.pending > 0; l.pending-- {
		(<-l.applies)()
	}
}

func TestAPanicInAComponentLeavesTheWorkspaceAndItsUnsavedWork(t *testing.T) {
	t.Setenv(history.FolderVariable, t.TempDir())
	var armed atomic.Value
	enginetest.SetTraps(t, func(phase string) {
		if phase == armed.Load() {
			panic("sprung in " + phase)
		}
	})
	for _, phase := range enginetest.Phases {
		t.Run(phase, func(t *testing.T) {
			f, loop := enginetest.New(t), &eventLoop{applies: make(chan func())}
			f.Write("out.csv", "k\n0\n")
			w := New(loop.run, f.Root, t.TempDir())
			armed.Store(phase)
			w.Edit(func(d *Draft) {
				*d.Project = *f.Flow(`Source trap-source
Trap trap
Out flat-file-destination {"connection": "out.csv", "mode": "append"}
Source -> Trap -> Out`).Project
			})
			unsaved := string(project.Compact(w.Project().Packages))
			expectReport := func(where, said string) {
				t.Helper()
				if !strings.Contains(said, "please report it: sprung in "+phase) {
					t.Errorf("%s says %q", where, said)
				}
			}

			w.Check()
			loop.drain()
			if phase == "plan" || phase == "describe" {
				expectReport("the check", enginetest.Problems(w.Problems(), spec.Error))
			} else if phase != "sync" {
				live := w.NewLive()
				live.Follow("Trap")
				loop.drain()
				said := fmt.Sprint(live.Err)
				if live.Trial != nil {
					said = fmt.Sprintf("%+v", *live.Trial)
				}
				expectReport("the preview", said)
			}

			w.Start(engine.Options{}, nil)
			loop.drain()
			expectReport("the run", enginetest.Problems(w.Report().Problems, spec.Error))
			if w.Report().Status != flow.Failed || f.Read("out.csv") != "k\n0\n" || !w.Modified() || !w.CanUndo() {
				t.Fatalf("the run %s, and left %q", w.Report().Status, f.Files())
			}

			w.Save(f.Path("kept"+project.Extension), false, func(err error) {
				if err != nil || string(project.Compact(f.Project(f.Read("kept"+project.Extension)).Project.Packages)) != unsaved {
					t.Errorf("the work was not saved as it stood: %v", err)
				}
			})
			loop.drain()
			armed.Store("")
			w.Start(engine.Options{}, nil)
			if loop.drain(); w.Report().Status != flow.Done || f.Read("out.csv") != "k\n0\n1\n" {
				t.Errorf("the next run %s, and left %q", w.Report().Status, f.Read("out.csv"))
			}
		})
	}
}
