package history

import (
	"errors"
	"maps"

	"sluice/engine/control"
	"sluice/project"
)

// asideJournal is the journal of a run of part of a package. That cannot be resumed, but it may do
// work that a failed run has left, which a resume must then not repeat unasked.
func (r *Recording) asideJournal() *control.Journal {
	run, conceal := r.row.Run, r.secrets.replacer(marker)
	return &control.Journal{Write: func(entry control.Entry, durable bool) {
		if !durable {
			return
		}
		// Its variables are not those of the run that failed.
		entry.Values, entry.Fills, entry.Files, entry.Aside = nil, nil, nil, true
		entry.Doubt = "it has been run since, in a run of part of the package (" + run.Extent + ")"
		within(longestSync, func() {
			r.asides.Lock()
			defer r.asides.Unlock()
			for _, path := range r.store.journals(seriesOf(&run)) {
				addAside(path, run.Parameters, entry.WithTexts(conceal))
			}
		})
	}}
}

// addAside adds an entry to a journal that has the parameters and is at rest, or failing that removes the journal.
func addAside(path string, parameters map[string]string, entry control.Entry) {
	held, _ := lock(path + lockExtension)
	if held == nil {
		return
	}
	defer func() { _ = held.Unlock() }()
	j, err := readJournal(path, true)
	if err != nil || j.succeeded || !maps.Equal(j.Parameters, parameters) {
		return
	}
	file, err := j.reopen(path)
	if err == nil {
		_, err = file.Write(append(project.Compact(line{Entry: &entry}), '\n'))
		err = errors.Join(err, file.Sync(), file.Close())
	}
	if err != nil {
		_ = removeJournal(path)
	}
}
