package enginetest

import "testing"

// CaseFolder returns a folder with the files and databases that the case at a path starts with.
func CaseFolder(t *testing.T, path string) Folder { return readCase(t, SQLite, path).setUp(t) }
