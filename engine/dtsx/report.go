package dtsx

import (
	"fmt"
	"slices"

	"sluice/engine/spec"
	"sluice/project"
	"sluice/project/atomicfile"
)

// Note is the severity of a difference from SSIS that needs no decision. An error is something that
// was left as a placeholder, dropped or does not check, and a warning needs a decision.
const Note spec.Severity = "note"

// Report says what an import did.
type Report struct {
	Packages []*PackageReport `json:"packages"`
	// Places are the parameters that name files and servers.
	Places []*Place `json:"places"`
	// Problems are those of no one package.
	Problems []spec.Problem `json:"problems"`
}

// PackageReport says what became of one .dtsx file.
type PackageReport struct {
	// File is its path from the folder or archive that was imported.
	File string `json:"file"`
	// Package is its name in the project, or empty if it was refused.
	Package string `json:"package,omitempty"`
	// Converted is set if none of its problems is an error.
	Converted bool           `json:"converted"`
	Problems  []spec.Problem `json:"problems"`
	Parts     []Part         `json:"parts,omitempty"`

	listed map[spec.Problem]bool
}

// Part is a task, component or connection of the original, and the kind that it became.
type Part struct {
	Task       string `json:"task,omitempty"`
	Component  string `json:"component,omitempty"`
	Connection string `json:"connection,omitempty"`
	Was        string `json:"was"`
	Kind       string `json:"kind"`
}

func (r *PackageReport) add(problem spec.Problem) {
	if problem.Package = r.Package; !r.listed[problem] {
		r.listed[problem], r.Problems = true, append(r.Problems, problem)
	}
}

// finish puts the gravest problems first.
func (r *PackageReport) finish() {
	order := []spec.Severity{spec.Error, spec.Warning, Note}
	slices.SortStableFunc(r.Problems, func(a, b spec.Problem) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) })
	r.Converted = !spec.HasErrors(r.Problems)
}

// Outcome says in a few words how the package fared.
func (r *PackageReport) Outcome() string {
	switch {
	case r.Package == "":
		return "refused"
	case !r.Converted:
		return "needs work"
	case slices.ContainsFunc(r.Problems, func(p spec.Problem) bool { return p.Severity == spec.Warning }):
		return "converted, with decisions to make"
	}
	return "converted"
}

// Summary says how many packages converted.
func (r *Report) Summary() string {
	converted := 0
	for _, p := range r.Packages {
		if p.Converted {
			converted++
		}
	}
	if len(r.Packages) == 1 {
		return []string{"The package did not convert whole.", "The package converted whole."}[converted]
	}
	return fmt.Sprintf("%d of %d packages converted whole.", converted, len(r.Packages))
}

// Save writes the report as JSON.
func (r *Report) Save(path string) error {
	return atomicfile.Write(path, project.Indented(r))
}
