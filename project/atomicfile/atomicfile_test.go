package atomicfile_test

import (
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
