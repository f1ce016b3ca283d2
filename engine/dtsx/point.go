package dtsx

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/project"
)

// suggest notes the files that have the only such name among those given, which are by their names in lower case.
func (r *Result) suggest(files map[string][]string) {
	for _, place := range r.Report.Places {
		if found := files[strings.ToLower(baseName(place.Original))]; place.Kind == File && len(found) == 1 {
			place.Found = found[0]
		}
	}
}

// Search returns a path in a folder for each parameter that names a file or folder: the nearest that has the
// original's name, in any case and at any depth. A file that is not there, as one yet to be written, goes in the folder itself.
func (r *Report) Search(ctx context.Context, folder string) map[string]string {
	files, paths := openFolder(ctx, folder, true).data, map[string]string{}
	for _, place := range r.Places {
		name := baseName(place.Original)
		switch {
		case place.Original == "":
		case place.Kind == File:
			paths[place.Parameter] = cmp.Or(nth(files[strings.ToLower(name)], 0), filepath.Join(folder, name))
		case place.Kind == Folder && strings.EqualFold(name, filepath.Base(folder)):
			paths[place.Parameter] = folder
		case place.Kind == Folder:
			paths[place.Parameter] = cmp.Or(nth(files[strings.ToLower(name)+"/"], 0), filepath.Join(folder, name))
		}
	}
	return paths
}

// Point gives parameters new defaults, by name. A login that gets a user stops being Windows' signed-in one, unless its authenticator is given too.
func (r *Result) Point(values map[string]string) error {
	names := project.Names(r.Project.Parameters)
	set := func(name, text string) error {
		i := slices.Index(names, name)
		if i < 0 {
			return fmt.Errorf("the project has no parameter %q%s", name, project.Suggest(name, names))
		}
		t, _ := column.ParseType(r.Project.Parameters[i].Type)
		if _, err := column.ParseValue(text, t); err != nil {
			return fmt.Errorf("the parameter %s: %w", name, err)
		}
		r.Project.Parameters[i].Default = &project.Literal{Text: text}
		return nil
	}
	var err error
	for _, place := range r.Report.Places {
		if place.Authenticator != "" && values[place.Parameter] != "" {
			err = cmp.Or(err, set(place.Authenticator, ""))
		}
	}
	for name, text := range values {
		err = cmp.Or(err, set(name, text))
	}
	return err
}
