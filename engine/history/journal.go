package history

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"sluice/engine/control"
	"sluice/project/atomicfile"
)

// line is one line of a journal, which has a head, and then for each run its token, its entries and perhaps its success.
type line struct {
	Head      *head          `json:"head,omitempty"`
	Run       string         `json:"run,omitempty"`
	Entry     *control.Entry `json:"entry,omitempty"`
	Succeeded bool           `json:"succeeded,omitempty"`
}

// head says what was run.
type head struct {
	Format     int               `json:"format"`
	Started    time.Time         `json:"started"`
	Design     design            `json:"design"`
	Parameters map[string]string `json:"parameters"`
	// Given names the parameters that had arguments.
	Given []string `json:"given,omitempty"`
}

const (
	journalFormat    = 1
	journalExtension = ".jsonl"
	lockExtension    = ".lock"
)

// journal is the content of a journal's file.
type journal struct {
	head
	entries []control.Entry
	// token is that of its latest run.
	token     string
	succeeded bool
	// length is that of its whole lines. A run that was cut off may have left part of another.
	length int64
}

// seriesOf returns what the journals' names start with, for one package in one environment.
func seriesOf(run *Run) string {
	return digestOf(fmt.Appendf(nil, "%q %q %q", run.Project, run.Package, run.Environment))
}

// journals returns the paths of a series, the latest first.
func (s *Store) journals(series string) (paths []string) {
	entries, _ := os.ReadDir(s.path(journalFolder))
	for _, entry := range slices.Backward(entries) {
		if name := entry.Name(); strings.HasPrefix(name, series) && strings.HasSuffix(name, journalExtension) {
			paths = append(paths, s.path(journalFolder, name))
		}
	}
	return paths
}

var errDamagedJournal = errors.New("it is damaged")

// readJournal reads a journal, or just its head.
func readJournal(path string, whole bool) (*journal, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	j, reader, torn := new(journal), bufio.NewReader(file), false
	for whole || j.length == 0 {
		text, err := reader.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		var next line
		if json.Unmarshal(text, &next) != nil {
			torn = true
			continue
		} else if torn {
			return nil, errDamagedJournal
		}
		j.add(next)
		j.length += int64(len(text))
	}
	if j.Format > journalFormat {
		return nil, errors.New("a newer version of Sluice has written it")
	} else if j.Format != journalFormat {
		return nil, errDamagedJournal
	}
	return j, nil
}

func (j *journal) add(next line) {
	switch {
	case next.Head != nil:
		j.head = *next.Head
	case next.Entry != nil:
		j.entries = append(j.entries, *next.Entry)
	case next.Run != "":
		j.token = next.Run
	default:
		j.succeeded = next.Succeeded
	}
}

// reopen returns the journal's file, ready for more lines.
func (j *journal) reopen(path string) (*os.File, error) {
	if err := os.Truncate(path, j.length); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
}

func removeJournal(path string) error {
	_ = os.Remove(path + lockExtension)
	return os.Remove(path)
}

// supersede removes the journals that a new run with some parameters makes worthless: to go on from
// them would repeat its work. It also removes the old ones of every series.
func (s *Store) supersede(series string, parameters map[string]string) {
	removed := false
	for _, path := range s.journals(series) {
		j, err := readJournal(path, false)
		if (errors.Is(err, errDamagedJournal) || err == nil && maps.Equal(j.Parameters, parameters)) && !isHeld(path+lockExtension) {
			removed = removeJournal(path) == nil || removed
		}
	}
	entries, _ := os.ReadDir(s.path(journalFolder))
	for _, entry := range entries {
		if path := s.path(journalFolder, entry.Name()); strings.HasSuffix(path, journalExtension) && s.isOld(entry) && !isHeld(path+lockExtension) {
			_ = removeJournal(path)
		}
	}
	if removed {
		atomicfile.SyncFolder(s.path(journalFolder))
	}
}
