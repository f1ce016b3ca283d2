package atomicfile_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"sluice/project/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file has %q, want %q (%v)", got, want, err)
	}
}

// stage returns a file that holds "old", and a replacement that holds "new".
func stage(t *testing.T) (string, *atomicfile.File) {
	path := filepath.Join(t.TempDir(), "a.txt")
	must(t, os.WriteFile(path, []byte("old"), 0o600))
	staged, err := atomicfile.Create(path)
	must(t, err)
	t.Cleanup(staged.Discard)
	_, err = staged.Write([]byte("new"))
	must(t, err)
	return path, staged
}

func TestTheTargetChangesOnlyAtTheCommit(t *testing.T) {
	path, staged := stage(t)
	must(t, staged.Sync())
	expect(t, path, "old")
	must(t, staged.Commit())
	staged.Discard()
	expect(t, path, "new")
}

func TestDiscardingLeavesNoTrace(t *testing.T) {
	path, staged := stage(t)
	staged.Discard()
	expect(t, path, "old")
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder has %v", entries)
	}
}

func TestExtendingDoesNotLoseAnotherProgramsChange(t *testing.T) {
	path, staged := stage(t)
	staged.Extends()
	must(t, os.WriteFile(path, []byte("old and more"), 0o600))
	if staged.Sync() == nil {
		t.Error("the change went unnoticed")
	}
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither by default")
	}
	path, _ := stage(t)
	link := path + ".link"
	must(t, os.Symlink(path, link))
	must(t, atomicfile.Write(link, []byte("through the link")))
	expect(t, path, "through the link")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestALinkToAFileThatIsGoneIsKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no links by default")
	}
	t.Chdir(t.TempDir())
	must(t, os.MkdirAll("deep/outbox", 0o777))
	// The .. starts from where the folder really is.
	must(t, os.Symlink("deep/outbox", "outbox"))
	must(t, os.Symlink("../a.txt", "outbox/near"))
	must(t, os.Symlink("outbox/near", "far"))
	must(t, atomicfile.Write("far", []byte("through the links")))
	expect(t, "deep/a.txt", "through the links")

	must(t, os.Symlink("circle", "circle"))
	if err := atomicfile.Write("circle", nil); err == nil {
		t.Error("a link to itself was replaced")
	}
}

func TestASweepTakesOnlyWhatTheDeadHaveLeft(t *testing.T) {
	path, live := stage(t)
	folder := filepath.Dir(path)
	dead, others := []string{".sluice-by-DEAD.tmp", ".sluice-by-DEAD-1.tmp"}, []string{".sluice-UNLOCKED-1.tmp", ".sluice-by-me.csv", "by-DEAD-1.tmp"}
	for _, name := range append(others, dead...) {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(name), 0o600))
	}
	atomicfile.Sweep(folder)
	must(t, live.Sync())
	must(t, live.Commit())
	expect(t, path, "new")
	for _, name := range others {
		expect(t, filepath.Join(folder, name), name)
	}
	if entries, _ := os.ReadDir(folder); len(entries) != len(others)+1 {
		t.Errorf("the folder has %v", entries)
	}
}

func TestATurnDoesNotWaitForItselfInAFolderOfTwoNames(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no links by default")
	}
	path, first := stage(t)
	folder, renamed := filepath.Dir(path), filepath.Join(t.TempDir(), "renamed")
	must(t, os.Rename(folder, renamed))
	must(t, os.Symlink(renamed, folder))
	second, err := atomicfile.Create(filepath.Join(renamed, "b.txt"))
	must(t, err)
	defer second.Discard()
	first.Extends()
	second.Extends()
	// Only a wait heeds the context.
	ctx, stop := context.WithCancel(t.Context())
	stop()
	release, err := atomicfile.TakeTurn(ctx, []*atomicfile.File{first, second})
	must(t, err)
	release()
}
