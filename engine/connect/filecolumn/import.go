package filecolumn

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project/atomicfile"
)

// ImportSettings configures an Import Column.
type ImportSettings struct {
	Files
	As string `json:"as,omitempty" label:"New column" default:"Content" help:"It holds the file's bytes, or NULL where the path is NULL."`
	flow.ErrorHandling
}

// ImportKind is the Import Column.
var ImportKind = flow.Define(flow.Kind{
	Kind: spec.Kind{Name: "import-column", Title: "Import Column", Icon: "file", Help: "Adds the bytes of the file that each row names.", Aliases: []string{"blob", "picture"}},
	Role: flow.Transforms, Outputs: flow.Ports{flow.OutputPort, flow.ErrorPort},
}, func(p *flow.Planner, s *ImportSettings) flow.Plan {
	position := s.plan(p)
	if position < 0 {
		return flow.Plan{}
	}
	columns := append(slices.Clone(p.Input), column.Column{Name: s.As, Type: column.Of(column.Bytes)})
	p.Distinct("as", columns)
	return flow.Plan{
		Summary: string(s.Path) + " to " + s.As, Outputs: []flow.Output{p.Changed(columns, nil)}, Use: flow.Use{Place: filepath.Clean(string(s.Folder)), Access: flow.Query},
		OpenStep: func(_ context.Context, env *flow.Env) (flow.Step, error) {
			return flow.PerWorker(func() flow.Parallel { return s.worker(env, position) }), nil
		},
	}
})

// A batch goes on in pieces of about pieceBytes, since its files together may be any size.
const (
	mostBytes  = 64 << 20
	pieceBytes = 8 << 20
)

func (s *ImportSettings) worker(env *flow.Env, position int) flow.Parallel {
	var content column.Vector
	var filter column.Filter
	var piece column.Batch
	var rows []int32
	return func(in *column.Batch, out *flow.Outlet) error {
		flush := func() error {
			picked := filter.Pick(in, rows)
			piece.Origins, piece.Vectors = picked.Origins, append(append(piece.Vectors[:0], picked.Vectors...), &content)
			out.Send(0, &piece)
			return out.Flush()
		}
		for row, paths := 0, in.Vectors[position]; row < in.Len(); {
			content.Reset(column.Of(column.Bytes))
			for rows = rows[:0]; row < in.Len() && len(content.Data) < pieceBytes; row++ {
				data, err := s.read(env, paths, row)
				if err != nil {
					if !s.belongsToRow(err) {
						return fmt.Errorf("cannot read %s in %s: %w", paths.Describe(row), s.Folder, atomicfile.Cause(err))
					}
					out.Faults.Add(row, s.As, column.BadValue, fmt.Sprintf("cannot read %s: %v", paths.Describe(row), atomicfile.Cause(err)))
					if s.OnError != flow.Ignore {
						continue
					}
				}
				if rows = append(rows, int32(row)); data == nil {
					content.AppendNull()
				} else {
					content.AppendBytes(data)
				}
			}
			if len(rows) > 0 {
				if err := flush(); err != nil {
					return err
				}
			}
		}
		_, err := out.Settle(in)
		return err
	}
}

// read returns nil for a NULL path.
func (s *ImportSettings) read(env *flow.Env, paths *column.Vector, row int) ([]byte, error) {
	if paths.IsNull(row) {
		return nil, nil
	}
	path, err := s.locate(paths.Bytes(row))
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(env.Scope().Content(path)); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > mostBytes {
		return nil, rowFault{errors.New("it is not a file of at most " + humanize.IBytes(mostBytes))}
	}
	content, err := env.Scope().ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		// The folder could be searched, so it is this one file that is closed.
		return nil, rowFault{fs.ErrPermission}
	}
	return content, err
}
