package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"sluice/project/atomicfile"
	"sluice/project/plaintext"
)

// packageFile is a package that is kept in a file of its own.
type packageFile struct {
	Schema string `json:"$schema,omitempty"`
	Format int    `json:"format"`
	Package
}

// PackageExtension ends the name of a package's own file.
const PackageExtension = ".package.json"

// PathFrom returns where the package's own file is, for a project in that folder.
func (p *Package) PathFrom(folder string) string {
	return atomicfile.Locate(folder, p.File)
}

// Load reads a project file, and the files of its packages and environments.
func Load(path string) (*Project, error) {
	var p Project
	if err := load(path, &p); err != nil {
		return nil, err
	}
	for i, listed := range p.Packages {
		if listed.File == "" {
			continue
		}
		if !bytes.Equal(Compact(listed), Compact(Package{File: listed.File})) {
			return nil, fmt.Errorf(`%s: the package in %s must be listed with "file" alone`, path, listed.File)
		}
		var own packageFile
		if err := load(listed.PathFrom(filepath.Dir(path)), &own); err != nil {
			return nil, err
		}
		own.File = listed.File
		p.Packages[i] = own.Package
		// One file that is listed again and again would otherwise be held as often.
		if own.Name == "" || p.Package(own.Name) != &p.Packages[i] {
			break
		}
	}
	if err := p.checkNames(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := p.loadEnvironments(path); err != nil {
		return nil, err
	}
	return &p, nil
}

func load(path string, target any) error {
	data, err := read(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, atomicfile.Cause(err))
	}
	if err := parse(data, target); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// read stops just past the limit, as the file may be a device that never ends.
func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, mostFileBytes+1))
}

// Save writes the project and the files of its packages and environments. All are on disk before
// any is replaced, and a crash leaves each wholly old or wholly new. It refuses what would not load again.
func (p *Project) Save(path string) error {
	if err := p.checkNames(); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	var files []*atomicfile.File
	stage := func(path string, text []byte) error {
		if len(text) > mostFileBytes {
			return fmt.Errorf("cannot write %s: %w", path, errTooLarge)
		}
		file, err := atomicfile.Create(path)
		if err != nil {
			return err
		}
		twice := slices.ContainsFunc(files, func(other *atomicfile.File) bool { return atomicfile.SamePath(other.Target(), file.Target()) })
		if files = append(files, file); twice {
			return fmt.Errorf("%s is named for two parts of the project; give each its own file", path)
		}
		if _, err := file.Write(text); err != nil {
			return err
		}
		return file.Sync()
	}
	defer func() {
		for _, file := range files {
			file.Discard()
		}
	}()
	for _, pkg := range p.Packages {
		if pkg.File == "" {
			continue
		}
		var stored packageFile
		_ = load(pkg.PathFrom(filepath.Dir(path)), &stored)
		own := packageFile{stored.Schema, Format, pkg}
		own.File = ""
		if err := stage(pkg.PathFrom(filepath.Dir(path)), pretty(own)); err != nil {
			return err
		}
	}
	for _, each := range p.Environments {
		// One that could not be read is left for its author to mend, and one that is unchanged may be another's to write.
		var stored environmentFile
		if each.Unread != "" || load(each.PathBeside(path), &stored) == nil && bytes.Equal(Compact(stored.Overrides), Compact(each.Overrides)) {
			continue
		}
		if err := stage(each.PathBeside(path), pretty(environmentFile{stored.Schema, Format, each.Overrides})); err != nil {
			return err
		}
	}
	err := stage(path, p.Encode())
	for i := 0; i < len(files) && err == nil; i++ {
		err = files[i].Commit()
	}
	return err
}

// Parse reads the text of a project file that holds all its packages.
func Parse(data []byte) (*Project, error) {
	var p Project
	if err := parse(data, &p); err != nil {
		return nil, err
	}
	return &p, p.checkNames()
}

func parse(data []byte, target any) error {
	if len(data) > mostFileBytes {
		return errTooLarge
	}
	data, err := plaintext.Decode(data, plaintext.UTF8)
	if err != nil {
		return fmt.Errorf("%w; save the file as UTF-8", err)
	}
	// The version is read first because a newer file may hold keys unknown here.
	var version struct{ Format int }
	if json.Unmarshal(data, &version) == nil && version.Format > Format {
		return fmt.Errorf("the project has format %d, and this Sluice reads up to format %d; upgrade Sluice", version.Format, Format)
	}
	if err := Decode(data, target); err != nil {
		var located *DecodeError
		if errors.As(err, &located) {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:located.Offset], []byte("\n")), err)
		}
		return err
	}
	if version.Format != Format {
		return fmt.Errorf(`the file must start with "format": %d`, Format)
	}
	return nil
}
