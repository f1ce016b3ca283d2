package kit

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sluice/ui/kit/uitest"
)

type chooserFixture struct {
	*uitest.User
	t            *testing.T
	root, chosen string
}

// showChooser opens a chooser on a folder with a.csv, notes.txt, .hidden.csv and sub/b.CSV.
func showChooser(t *testing.T, options FileChooser) *chooserFixture {
	f := &chooserFixture{User: emptyWindow(t), t: t, root: t.TempDir()}
	if err := os.Mkdir(filepath.Join(f.root, "sub"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a.csv", "notes.txt", ".hidden.csv", "sub/b.CSV"} {
		if err := os.WriteFile(filepath.Join(f.root, name), []byte("data"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	options.Folder, options.Extensions = filepath.Join(f.root, options.Folder), []string{".csv"}
	options.OnChosen = func(path string) { f.chosen = path }
	if options.Run == nil {
		options.Run = func(work func() func()) { work()() }
	}
	ShowFileChooser(f.Window(), options)
	return f
}

func (f *chooserFixture) expectChosen(name string) {
	f.t.Helper()
	f.Expect("The window")
	if want := filepath.Join(f.root, name); f.chosen != want {
		f.t.Errorf("chose %q, want %q", f.chosen, want)
	}
}

func TestOpenByBrowsing(t *testing.T) {
	f := showChooser(t, FileChooser{Mode: OpenFile, Folder: "long/gone"})
	f.ExpectNo("notes.txt")
	f.Click("Show all files, not only .csv")
	f.Expect("sub a.csv notes.txt")
	f.ExpectNo(".hidden.csv")
	f.DoubleClick("sub")
	f.DoubleClick("b.CSV")
	f.expectChosen("sub/b.CSV")
}

func TestOpenByTyping(t *testing.T) {
	f := showChooser(t, FileChooser{Mode: OpenFile})
	f.Type("absent.csv\n")
	f.Expect("There is no file")
	f.Replace("sub\n")
	f.Expect("b.CSV")
	f.Type(filepath.Join(f.root, "notes.txt") + "\n")
	f.expectChosen("notes.txt")
}

func TestSaveCreatesNothing(t *testing.T) {
	f := showChooser(t, FileChooser{Mode: SaveFile, Name: "offered.csv"})
	f.Type("absent/new\n")
	f.Expect("There is no folder")
	f.Replace("new")
	f.DoubleClick("sub")
	f.Click("Save")
	f.expectChosen("sub/new.csv")
	if _, err := os.Stat(f.chosen); !os.IsNotExist(err) {
		t.Errorf("the file exists: %v", err)
	}
}

func TestSaveAsksBeforeReplacingAndTruncatesNothing(t *testing.T) {
	f := showChooser(t, FileChooser{Mode: SaveFile, ConfirmOverwrite: true})
	f.Type("a\n")
	f.Click("Cancel")
	f.Click("Save")
	f.Click("Replace")
	f.expectChosen("a.csv")
	if content, err := os.ReadFile(f.chosen); string(content) != "data" {
		t.Errorf("the file holds %q: %v", content, err)
	}
}

func TestChooseFolder(t *testing.T) {
	f := showChooser(t, FileChooser{Mode: ChooseFolder, Folder: "sub"})
	f.ExpectNo("b.CSV")
	f.Click("Up")
	f.Click("Choose")
	f.expectChosen("")
}

func TestAnOvertakenListingIsIgnored(t *testing.T) {
	var pending []func()
	f := showChooser(t, FileChooser{Folder: "sub", Run: func(work func() func()) { pending = append(pending, work()) }})
	f.Click("Up")
	for _, apply := range slices.Backward(pending) {
		apply()
	}
	f.Expect("a.csv")
}
