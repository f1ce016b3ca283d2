package filecolumn

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/project/atomicfile"
)

// ExportSettings configures an Export Column.
type ExportSettings struct {
	Files
	Input    spec.InputColumn `json:"input,omitempty" label:"Column to write" missing:"choose the column to write" help:"Bytes are written as they are, and text as UTF-8. A row with NULL here or in its path writes nothing."`
	IfExists string           `json:"ifExists,omitempty" label:"If the file exists" default:"fail" choices:"fail=It is a row error|overwrite=Overwrite it|append=Append to it" help:"That goes for the file of an earlier row too."`
	flow.ErrorHandling
}

// The values of the ifExists setting, besides flow.Fail.
const (
	Overwrite = "overwrite"
	Append    = "append"
)

// ExportKind is the Export Column.
var ExportKind = flow.Define(flow.Kind{
	Kind: spec.Kind{Name: "export-column", Title: "Export Column", Icon: "file", Help: "Writes a column to the file that each row names, and passes the rows on.", Aliases: []string{"blob", "picture"}},
	Role: flow.Transforms, Outputs: flow.Ports{flow.OutputPort, flow.ErrorPort},
}, func(p *flow.Planner, s *ExportSettings) flow.Plan {
	path, content := s.plan(p), p.InputColumn("input", s.Input)
	if content >= 0 && !p.Input[content].Type.Variable() {
		p.Errorf("input", "%s is %s; convert it to text or bytes first", s.Input, p.Input[content].Type)
	}
	folder := filepath.Clean(string(s.Folder))
	var summary string
	if s.Input != "" && s.Path != "" {
		summary = string(s.Input) + " to " + string(s.Path)
	}
	return flow.Plan{
		Summary: summary, Outputs: []flow.Output{p.Unchanged()},
		// Several may write to one folder.
		Use: flow.Use{Place: folder, Access: flow.Replace}, Extends: true, Part: string(s.Path),
		OpenStep: func(_ context.Context, env *flow.Env) (flow.Step, error) {
			env.Declare(countFiles)
			return flow.InOrder((&exporter{ExportSettings: s, env: env, path: path, content: content}).apply), nil
		},
	}
})

const countFiles = "files written"

var errExists = rowFault{errors.New("the file exists")}

type exporter struct {
	*ExportSettings
	env           *flow.Env
	path, content int
	filter        column.Filter
	kept          []int32
}

func (e *exporter) apply(ctx context.Context, in *column.Batch, out *flow.Outlet) error {
	paths, contents := in.Vectors[e.path], in.Vectors[e.content]
	for row := 0; row < in.Len() && ctx.Err() == nil; row++ {
		if paths.IsNull(row) || contents.IsNull(row) {
			continue
		}
		if err := e.write(paths.Bytes(row), contents.Bytes(row)); err != nil {
			if !e.belongsToRow(err) {
				return err
			}
			if out.Faults.Add(row, "", column.Refused, fmt.Sprintf("%s is not written: %v", paths.Describe(row), err)); e.OnError == flow.Fail {
				break
			}
		}
	}
	dropped, err := out.Settle(in)
	e.kept = column.Except(e.kept[:0], in.Len(), dropped)
	out.Send(0, e.filter.Pick(in, e.kept))
	return errors.Join(err, ctx.Err())
}

// export is a file's content so far, which a later row of the same exporter may replace.
type export struct {
	*atomicfile.File
	by *exporter
}

// write stages a file, which takes its place when the data flow commits.
func (e *exporter) write(written, content []byte) error {
	path, err := e.locate(written)
	if err != nil {
		return err
	}
	first := false
	shared, err := e.env.Scope().Share(path, func() (scope.File, error) {
		first = true
		file, err := e.stage(path, e.env.Scope().Content(path), content)
		return &export{file, e}, err
	})
	if err != nil {
		return err
	}
	if !first {
		earlier, ok := shared.(*export)
		if !ok || earlier.by != e {
			return rowFault{errors.New("another component of the data flow writes it too")}
		}
		file, err := e.stage(path, earlier.Path(), content)
		if err != nil {
			return err
		}
		file.Supersedes(earlier.File)
		earlier.Discard()
		earlier.File = file
	}
	e.env.Count(countFiles, 1)
	return nil
}

// stage returns the new content of a file, whose content so far is at earlier.
func (e *exporter) stage(path, earlier string, content []byte) (_ *atomicfile.File, err error) {
	// This comes before the look at what is there, so that a change after that look is noticed.
	file, err := e.env.Scope().Create(path)
	if err != nil {
		// That the file cannot be replaced does not matter if it is not to be.
		if info, _ := os.Stat(earlier); info != nil && info.Mode().IsRegular() && e.IfExists == flow.Fail {
			return nil, errExists
		}
		return nil, err
	}
	defer func() {
		if err != nil {
			file.Discard()
		}
	}()
	if e.IfExists != Overwrite {
		file.Extends()
		if err := e.keep(earlier, file); err != nil {
			return nil, err
		}
	}
	if _, err := file.Write(content); err != nil {
		return nil, err
	}
	// That also closes it, so there can be more files than descriptors.
	return file, file.Sync()
}

// keep copies what a file has so far, if it exists and may be appended to.
func (e *exporter) keep(earlier string, into io.Writer) error {
	if _, err := os.Stat(earlier); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if e.IfExists != Append {
		return errExists
	}
	kept, err := os.Open(earlier)
	if err != nil {
		return err
	}
	defer func() { _ = kept.Close() }()
	_, err = io.Copy(into, kept)
	return err
}
