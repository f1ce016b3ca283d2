package scope_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sluice/engine/scope"
	"sluice/project/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write stages a file as one task of a transaction would.
func write(t *testing.T, transaction *scope.Scope, path, text string, appends bool) {
	t.Helper()
	task := transaction.Nest()
	defer task.Close()
	file, err := atomicfile.Create(path)
	must(t, err)
	if task.Stage(file); appends {
		file.Extends()
		old, err := os.ReadFile(task.Content(path))
		must(t, err)
		text = string(old) + text
	}
	_, err = file.Write([]byte(text))
	must(t, err)
	must(t, task.Commit(t.Context()))
}

func TestAnotherProgramsChangeDuringATransactionIsLostOnlyToAnOverwrite(t *testing.T) {
	for want, firstAppends := range map[string]bool{"theirs": true, "12": false} {
		path := filepath.Join(t.TempDir(), "log.txt")
		must(t, os.WriteFile(path, []byte("0"), 0o666))
		var transaction scope.Scope
		write(t, &transaction, path, "1", firstAppends)
		must(t, os.WriteFile(path, []byte("theirs"), 0o666))
		write(t, &transaction, path, "2", true)
		if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 3 {
			t.Errorf("the folder has %v; want the file, a lock and only its latest content", entries)
		}
		err := transaction.Commit(t.Context())
		transaction.Close()
		refused := err != nil && strings.Contains(err.Error(), "another program changed it")
		if got, _ := os.ReadFile(path); string(got) != want || refused != firstAppends {
			t.Errorf("the file has %q after the error %v; want %q", got, err, want)
		}
	}
}
