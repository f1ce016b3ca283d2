package editor

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/engine/enginetest"
	"sluice/project"
	"sluice/ui/kit/uitest"
	"sluice/ui/workspace"
)

// desk is a user at an empty window, with a project open. Background work runs after each gesture.
type desk struct {
	*uitest.User
	t     *testing.T
	w     *workspace.Workspace
	queue []func() func()
}

func newUser(t *testing.T) *uitest.User {
	trialDelay = 0
	return uitest.Show(t, 1300, 850, func(fyne.Window) fyne.CanvasObject { return container.NewStack() })
}

func openProject(t *testing.T, user *uitest.User, folder enginetest.Folder, p *project.Project) *desk {
	d := &desk{User: user, t: t}
	d.w = workspace.New(func(work func() func()) { d.queue = append(d.queue, work) }, folder.Root, t.TempDir())
	d.AfterGesture = d.settle
	folder.Write("test.sluice.json", string(p.Encode()))
	d.w.Open(folder.Path("test.sluice.json"), func() bool { return false }, func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	})
	d.settle()
	return d
}

// editIn opens the editor of a component in a data flow, written as for enginetest.Folder.Flow, beside in.csv and a.db.
func editIn(t *testing.T, sketch, name, field string) *desk {
	folder := enginetest.New(t)
	folder.Write("in.csv", "k,note\na,b\n")
	folder.SQL("a.db", "CREATE TABLE r (k TEXT, v TEXT)")
	d := openProject(t, newUser(t), folder, folder.Flow(sketch).Project)
	EditComponent(d.Window(), d.w, name, field)
	d.settle()
	return d
}

func (d *desk) settle() {
	for len(d.queue) > 0 {
		work := d.queue[0]
		d.queue = d.queue[1:]
		work()()
	}
}

// accept presses OK, and compares one of the component's settings.
func (d *desk) accept(name, key, want string) {
	d.t.Helper()
	d.Click("OK")
	if got := string(project.Compact(project.MembersOf(d.w.Task().Component(name).Settings)[key])); got != want {
		d.t.Errorf("%s is %s, want %s", key, got, want)
	}
}
