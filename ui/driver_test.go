package ui

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"sluice/engine/connect/sqlite"
	"sluice/project"
	"sluice/samples"
	"sluice/ui/diagram"
	"sluice/ui/editor/mapper"
	"sluice/ui/kit/uitest"
	"sluice/ui/profile"
)

// driver is a user at the designer. Background work waits in a queue, which
// runs after each gesture, so that every test takes the same course each time.
type driver struct {
	*uitest.User
	t        testing.TB
	designer *Designer
	folder   string
	queue    []func() func()
	// held keeps background work waiting.
	held bool
	// profile is the folder for settings and unsaved work, if the next launch is to have one.
	profile string
}

func newDriver(t testing.TB) *driver {
	d := &driver{t: t, folder: t.TempDir()}
	d.launch(uitest.NewApp(t))
	return d
}

func (d *driver) launch(app fyne.App) {
	d.designer = New(app, Environment{
		Background: func(work func() func()) { d.queue = append(d.queue, work) },
		Folder:     d.folder, CacheFolder: filepath.Join(d.folder, ".cache"), SamplesFolder: filepath.Join(d.folder, "samples"),
		ProfileFolder: d.profile, Settings: profile.Load(d.profile, profile.Settings{}),
	})
	d.designer.Window().Show()
	d.User = uitest.New(d.t, d.designer.Window())
	d.AfterGesture = d.settle
}

func (d *driver) settle() {
	for len(d.queue) > 0 && !d.held {
		d.next()
	}
}

// next does the background work that has waited longest.
func (d *driver) next() {
	work := d.queue[0]
	d.queue = d.queue[1:]
	// Only what belongs to the UI runs on the test's goroutine.
	apply := make(chan func())
	go func() { apply <- work() }()
	(<-apply)()
}

// sampleData sets up a sample's files and database, without its project.
func (d *driver) sampleData(name string) {
	d.t.Helper()
	path, err := samples.SetUp(context.Background(), name, d.folder)
	if err == nil {
		err = os.Remove(path)
	}
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *driver) openSample(name string) {
	d.Menu("File", "Open Sample", name)
	d.folder = d.designer.workspace.Folder()
}

func (d *driver) must(at fyne.Position, ok bool) fyne.Position {
	d.t.Helper()
	if !ok {
		d.t.Fatalf("nothing to aim at; the window shows %q", d.Texts())
	}
	return at
}

func (d *driver) card(name string) fyne.Position {
	d.t.Helper()
	return d.must(d.designer.canvas.NodePosition(name))
}

func (d *driver) arrow(from, port, to string) fyne.Position {
	d.t.Helper()
	return d.must(d.designer.canvas.LabelPosition(diagram.EdgeKey{From: from, Port: port, To: to}))
}

// tool finds a tool in the toolbox, which it unfolds.
func (d *driver) tool(id string) fyne.Position {
	d.t.Helper()
	if i := slices.IndexFunc(d.Texts(), regexp.MustCompile(`^\d+ more$`).MatchString); i >= 0 {
		d.Click(d.Texts()[i])
	}
	return d.Center(d.designer.toolbox.ToolRow(id))
}

// drop drags a tool onto the canvas, to a position in the window, and renames its card.
func (d *driver) drop(tool string, x, y float32, name string) {
	d.t.Helper()
	d.Drag(d.tool(tool), fyne.NewPos(x, y))
	d.Key(fyne.KeyF2)
	d.Type(name + "\n")
}

func (d *driver) wire(from, port, to string) {
	d.t.Helper()
	d.Drag(d.must(d.designer.canvas.PortPosition(from, port)), d.card(to))
}

func (d *driver) edit(name string) { d.DoubleClickAt(d.card(name)) }

func (d *driver) mapper() *mapper.Mapper { return uitest.All[*mapper.Mapper](d.User)[0] }

func (d *driver) link(left, right string) {
	d.t.Helper()
	d.Drag(d.must(d.mapper().RowPosition(mapper.Left, left)), d.must(d.mapper().RowPosition(mapper.Right, right)))
}

func (d *driver) tick(name string) {
	d.t.Helper()
	d.ClickAt(d.must(d.mapper().TickPosition(name)))
}

func (d *driver) node(name string) diagram.Node {
	d.t.Helper()
	for _, node := range d.designer.diagram().Nodes {
		if node.ID == name {
			return node
		}
	}
	d.t.Fatalf("there is no card %q", name)
	return diagram.Node{}
}

func (d *driver) text() string { return string(d.designer.workspace.Project().Encode()) }

func (d *driver) task() *project.Task { return d.designer.workspace.Task() }

func (d *driver) file(name string) string {
	d.t.Helper()
	content, err := os.ReadFile(filepath.Join(d.folder, name))
	if err != nil {
		d.t.Fatal(err)
	}
	return string(content)
}

// query returns a result with a line per row and bars between values.
func (d *driver) query(database, sql string) (text string) {
	d.t.Helper()
	outcome, err := sqlite.Open(filepath.Join(d.folder, database)).Execute(context.Background(), sql, 100)
	if err != nil {
		d.t.Fatal(err)
	}
	for row := 0; outcome.Result != nil && row < outcome.Result.Rows.Len(); row++ {
		for _, v := range outcome.Result.Rows.Vectors {
			text += v.String(row) + "|"
		}
		text = text[:len(text)-1] + "\n"
	}
	return text
}

func (d *driver) equal(what, got, want string) {
	d.t.Helper()
	if got != want {
		d.t.Errorf("%s is\n%s\nwant\n%s", what, got, want)
	}
}
