package project

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sluice/project/atomicfile"
)

// Load reads a project file.
func Load(path string) (*Project, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, atomicfile.Cause(err))
	}
	p, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// Save writes the project so that a crash leaves the old file or the new one.
func (p *Project) Save(path string) error { return atomicfile.Write(path, p.Encode()) }

// Parse reads the text of a project file.
func Parse(data []byte) (*Project, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) {
		return nil, errors.New("the file is not UTF-8 text; save it as UTF-8")
	}
	// The version is read first because a newer file may hold keys unknown here.
	var version struct{ Format int }
	if json.Unmarshal(data, &version) == nil && version.Format > Format {
		return nil, fmt.Errorf("the project has format %d, and this Sluice reads up to format %d; upgrade Sluice", version.Format, Format)
	}
	var p Project
	if err := Decode(data, &p); err != nil {
		var located *DecodeError
		if errors.As(err, &located) {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:located.Offset], []byte("\n")), err)
		}
		return nil, err
	}
	if p.Format != Format {
		return nil, fmt.Errorf(`a project must start with "format": %d`, Format)
	}
	return &p, p.checkNames()
}

// checkNames refuses what could not be told apart, since things are known by name.
func (p *Project) checkNames() error {
	errs := []error{
		distinct("parameter", p.Parameters, "the project"),
		distinct("connection", p.Connections, "the project"),
		distinct("package", p.Packages, "the project"),
	}
	for _, pkg := range p.Packages {
		errs = append(errs, distinct("task", pkg.Tasks, fmt.Sprintf("package %q", pkg.Name)))
		for _, task := range pkg.Tasks {
			errs = append(errs, distinct("component", task.Components, fmt.Sprintf("task %q", task.Name)))
		}
	}
	return errors.Join(errs...)
}

func distinct[T Named](what string, items []T, place string) error {
	names := Names(items)
	for i, name := range names {
		if strings.TrimSpace(name) == "" {
			return fmt.Errorf("%s %d of %s has no name", what, i+1, place)
		}
		if slices.Contains(names[:i], name) {
			return fmt.Errorf("%s has two %ss named %q; rename one", place, what, name)
		}
	}
	return nil
}
