package control

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/flatfile"
	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/project/atomicfile"
)

func (l *foreach) planFiles(p *planner, s *ForeachSettings) {
	var parts []func(path string) string
	for _, wanted := range []struct {
		field    string
		variable spec.VariableName
		part     func(path string) string
	}{
		{"pathVariable", s.PathVariable, filepath.Clean},
		{"nameVariable", s.NameVariable, filepath.Base},
		{"stemVariable", s.StemVariable, func(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }},
	} {
		if wanted.variable != "" {
			l.set(p, wanted.field, wanted.variable)
			parts = append(parts, wanted.part)
		}
	}
	if s.Folder == "" && !p.faulty("folder") {
		p.errorf("folder", "choose the folder to look in")
	}
	p.checkParts("folder", string(writtenSettings[ForeachSettings](p).Folder))
	if strings.ContainsAny(s.Mask, `/`+string(filepath.Separator)) {
		p.errorf("mask", "the file names cannot include a folder; put that in the folder setting")
	}
	if spec.HasErrors(p.Problems) {
		return
	}
	if parts == nil {
		p.warnf("pathVariable", "no variable takes the file, so every pass does the same; choose one for its path, name or stem")
	}
	files := s.listing()
	p.Summary = filepath.Join(filepath.Base(files.folder), s.Mask)
	p.read(files.folder)
	l.folder = files.folder
	var paths []string
	l.item = func(i int) (string, []*column.Vector) {
		var texts []*column.Vector
		for _, part := range parts {
			texts = append(texts, textValue(part(filepath.Join(files.folder, paths[i]))))
		}
		return paths[i], texts
	}
	p.foresee = func() (first firstPass) {
		shape, err := p.Catalog.Shape(files)
		if !errors.Is(err, errNoMatch) {
			p.mismatch("folder", files.folder, err)
		}
		if paths = []string{shape.First}; shape.First == "" {
			paths[0] = spec.StandIn(s.Mask)
			first.imagined = filepath.Join(files.folder, paths[0])
		}
		first.values = l.pass(0).values
		return first
	}
	p.review = func(inside footprint) {
		found := listing{spec.PlaceIn(p.Catalog, files.folder), files.mask, files.subfolders, files.ignoreCase}
		current := spec.PlaceIn(p.Catalog, filepath.Join(files.folder, paths[0]))
		if i := slices.IndexFunc(inside.changes, func(place string) bool { return place != current && found.mayHave(place) }); i >= 0 {
			p.warnf("folder", "its tasks write to %s, where the next run of the loop would find their files; write outside the folder", inside.changes[i])
		}
	}
	p.run = func(ctx context.Context, w *work) (err error) {
		paths, err = s.Files(ctx)
		if l.count = len(paths); l.count == 0 && err == nil {
			w.log(spec.Warning, "", fmt.Sprintf("no file in %s matches %s", files.folder, files.mask))
		}
		return err
	}
}

// listing is the files in a folder whose names match a mask.
type listing struct {
	folder, mask           string
	subfolders, ignoreCase bool
}

func (s *ForeachSettings) listing() listing {
	return listing{filepath.Clean(string(s.Folder)), s.Mask, s.Subfolders.On(), s.IgnoreCase.On()}
}

// Files returns the files that a loop with these resolved settings would now go through, by their paths from its folder.
func (s *ForeachSettings) Files(ctx context.Context) ([]string, error) {
	return s.listing().list(ctx, "")
}

// errNoMatch is an error so that the designer goes on with the file that it remembers, once all have been archived.
var errNoMatch = errors.New("no file matches")

// Place implements spec.Subject.
func (l listing) Place() string { return l.folder }

// Key implements spec.Subject.
func (l listing) Key() string {
	return fmt.Sprintf("files %q %q %t %t", l.folder, l.mask, l.subfolders, l.ignoreCase)
}

// Describe implements spec.Subject.
func (l listing) Describe(ctx context.Context) (spec.Shape, error) {
	paths, err := l.list(ctx, "")
	if len(paths) == 0 {
		return spec.Shape{}, cmp.Or(err, errNoMatch)
	}
	return spec.Shape{First: paths[0]}, nil
}

// list returns the paths, from l.folder, of the files in one of its subfolders: its own by name, and then those of each folder in it.
func (l listing) list(ctx context.Context, subfolder string) (paths []string, err error) {
	folder := filepath.Join(l.folder, subfolder)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("cannot look in %s: %w", folder, atomicfile.Cause(err))
	}
	// Earlier tasks of a transaction have files that are not yet in their places.
	names, matches := scope.From(ctx).StagedIn(folder), l.matcher()
	var deeper []string
	for _, entry := range entries {
		switch {
		case entry.IsDir() && l.subfolders:
			found, err := l.list(ctx, filepath.Join(subfolder, entry.Name()))
			if err != nil {
				return nil, err
			}
			deeper = append(deeper, found...)
		case entry.Type().IsRegular() || isFile(filepath.Join(folder, entry.Name())):
			names = append(names, entry.Name())
		}
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if matches(name) && !atomicfile.IsStaged(name) {
			paths = append(paths, filepath.Join(subfolder, name))
		}
	}
	return append(paths, deeper...), ctx.Err()
}

func (l listing) matcher() func(name string) bool {
	if l.ignoreCase {
		matches := listing{mask: strings.ToLower(l.mask)}.matcher()
		return func(name string) bool { return matches(strings.ToLower(name)) }
	}
	if mask := flatfile.MaskOf(l.mask); mask != nil {
		return mask.MatchString
	}
	return func(name string) bool { return name == l.mask }
}

// mayHave reports whether the listing would have a file at a place, or those in a folder there. A name with no extension is taken for a folder's.
func (l listing) mayHave(place string) bool {
	below := place != l.folder && covers(l.folder, place)
	if filepath.Ext(place) == "" {
		return below && l.subfolders
	}
	return below && (l.subfolders || filepath.Dir(place) == l.folder) && l.matcher()(filepath.Base(place))
}

// isFile follows a link. One to a folder is passed over, since it could lead in a circle.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
