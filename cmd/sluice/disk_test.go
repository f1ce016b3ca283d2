//go:build linux

package main

import (
	"encoding/hex"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// nearlyFull leaves room for the history.
var nearlyFull = confinement{FileBytes: 256 << 10}

// bulky is a value of which a hundred outgrow that room, even in a zip file, which sees no repeats that far apart.
func bulky() string {
	const longestCell = 32_767
	value := make([]byte, longestCell)
	_, _ = rand.NewChaCha8([32]byte{}).Read(value)
	return hex.EncodeToString(value)[:longestCell]
}

func TestAFullDiskFailsTheRunAndChangesNothing(t *testing.T) {
	for _, target := range localTargets {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			s := loading(t, nil, target)
			before, after := s.contents(), s.supply(100, bulky())
			if printed := s.expect(nearlyFull, exitFailed, s.Path(target)+": ", "run", s.project()); strings.Contains(printed, "arrow") {
				t.Errorf("the error is in a library's words: %s", printed)
			}
			s.holds(before)
			s.succeed(after)
		})
	}
	t.Run("spill", func(t *testing.T) {
		t.Parallel()
		s := loading(t, nil, localTargets...)
		before := s.contents()
		s.supply(100, bulky())
		s.expect(nearlyFull, exitFailed, "cannot keep waiting rows in "+s.temp+": file too large", "run", s.project(), "--memory", "1KiB")
		s.holds(before)
	})
}

func TestAFullDiskForTheHistoryDoesNotFailTheLoad(t *testing.T) {
	t.Parallel()
	s := loading(t, nil, "out/new.csv", "out/log.csv")
	after := s.supply(3, "second")
	s.expect(confinement{FileBytes: 1 << 10}, exitSucceeded, "this run is not in the history", "run", s.project())
	s.holds(after)
	s.succeed(s.supply(3, "third"))
	s.expect(confinement{}, exitSucceeded, "succeeded", "runs")
}

func TestAFolderThatCannotBeWritten(t *testing.T) {
	for closed, want := range map[string]string{
		"out": "out/new.csv: permission denied", "db": "shop.db must be writable, and its folder too", "temp": "outgrow memory",
	} {
		t.Run(closed, func(t *testing.T) {
			t.Parallel()
			s := loading(t, nil, localTargets...)
			before, after := s.contents(), s.supply(300, "second")
			must(t, filepath.WalkDir(filepath.Dir(s.Root), func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o777) }))
			folder := s.Path(closed)
			if closed == "temp" {
				folder = s.temp
			}
			must(t, os.Chmod(folder, 0o555))
			s.expect(confinement{Unprivileged: true}, exitFailed, want, "run", s.project(), "--memory", "1KiB")
			must(t, os.Chmod(folder, 0o777))
			s.holds(before)
			s.succeed(after)
		})
	}
}
