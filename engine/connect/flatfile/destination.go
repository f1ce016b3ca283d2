package flatfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// DestinationSettings configures a Flat File destination.
type DestinationSettings struct {
	Connection spec.ConnectionName `json:"connection,omitempty" label:"Connection" needs:"flat file" missing:"choose the flat file connection to write"`
	Mode       string              `json:"mode,omitempty" label:"If the file exists" default:"overwrite" choices:"overwrite=Overwrite it|append=Append to it" help:"Appended rows follow the file's own header, separator and decimal mark. Their encoding is that of its byte order mark, or else the connection's. Either way the file changes all at once, when the data flow ends."`
	Columns    []flow.Mapping      `json:"columns,omitempty" label:"Columns" help:"Left out, every input column is written under its own name."`
	Quoting    string              `json:"quoting,omitempty" label:"Put in quotes" default:"needed" choices:"needed=The values that need it|always=Every field|never=Nothing, even if the file may not read back the same"`
	flow.Keeping
	flow.ErrorHandling
}

// DestinationKind is the Flat File destination.
var DestinationKind = flow.Define(flow.Kind{
	Kind: spec.Kind{
		Name: "flat-file-destination", Title: "Flat File Destination", Icon: "file",
		Help:    "Writes rows to a delimited or fixed-width text file.",
		Aliases: []string{"csv", "tsv", "text", "delimited", "fixed width", "ragged right", "export"},
	},
	Role:    flow.Destinations,
	Outputs: []flow.Port{flow.ErrorPort},
}, planDestination)

func planDestination(p *flow.Planner, s *DestinationSettings) flow.Plan {
	mapped := p.Mappings(s.Columns)
	f, ok := p.Connection().(*File)
	if !ok {
		return flow.Plan{}
	}
	f.checkWritable(p, mapped)
	if s.Quoting == QuoteAlways && f.quote == 0 {
		p.Errorf("quoting", "%s has no quote to put fields in; choose one in the connection", f.Label())
	}
	appends, summary, replaces := s.Mode == "append", f.Label(), f.Place()
	var appending *flow.Appending
	if appends {
		summary, replaces, appending = summary+" · append", "", p.AppendingAsIs("", mapped)
	}
	return flow.Plan{
		Summary:  summary,
		Extends:  appends,
		Keeps:    s.KeepRows.On(),
		Replaces: replaces,
		Appends:  appending,
		Use:      flow.Use{Place: f.Place(), Access: flow.Replace},
		OpenStep: func(ctx context.Context, env *flow.Env) (flow.Step, error) {
			return f.seenIn(env.Scope()).create(ctx, env, p.Input, mapped, appends, s.Quoting)
		},
	}
}

// checkWritable reports what would stop any rows from being written.
func (f *File) checkWritable(p *flow.Planner, mapped []flow.Mapped) {
	if f.mask != nil {
		p.Errorf("connection", "%s is a mask, which can only be read; name one file, without * or ?", f.Label())
	}
	if _, err := f.inNamedOrder(mapped); err != nil {
		p.Errorf("columns", "%v", err)
	}
	if f.ruler == nil || !f.settings.Header.On() {
		return
	}
	if _, err := f.ruler.header(); err != nil {
		p.Errorf("connection", "%v", err)
	}
}

// create stages the file's new content, up to where the rows start.
func (f *File) create(ctx context.Context, env *flow.Env, input column.Schema, mapped []flow.Mapped, appends bool, quoting string) (*writer, error) {
	staged, err := env.Scope().Create(f.path)
	if err != nil {
		return nil, err
	}
	env.Scope().Stage(staged)
	env.Declare(countWritten)
	w := &writer{
		file: f, env: env, staged: staged, input: input, encoding: f.encoding, mark: f.format.Mark, quoting: quoting,
		syntax:  syntax{separator: []byte(cmp.Or(f.separator, ",")), quote: f.quote, padded: f.settings.Spaces == TrimSpaces},
		lineEnd: map[string]string{"lf": "\n", "crlf": "\r\n"}[f.settings.LineEnd],
	}
	if mapped, err = f.inNamedOrder(mapped); err != nil {
		return nil, err
	}
	var columns column.Schema
	for _, m := range mapped {
		w.fields, columns = append(w.fields, m.Input), append(columns, column.Column{Name: m.Target})
		if m.Input != noInput {
			columns[len(columns)-1].Type = input[m.Input].Type
		}
	}
	if appends {
		staged.Extends()
		if _, err := os.Stat(f.content()); !errors.Is(err, fs.ErrNotExist) {
			if err := w.extend(ctx, columns); !errors.Is(err, errEmpty) {
				return w, err
			}
		}
	}
	return w, w.begin(columns.Names())
}

// begin writes the start of a new file.
func (w *writer) begin(names []string) error {
	var start []byte
	switch name, _ := ianaindex.IANA.Name(w.encoding); name {
	case "UTF-16":
		// This encoding would write a mark before every batch.
		w.encoding, start = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), []byte(utf8BOM)
	case "UTF-16LE", "UTF-16BE":
		start = []byte(utf8BOM)
	case "UTF-8":
		if w.file.settings.BOM.On() {
			start = []byte(utf8BOM)
		}
	}
	w.prepare()
	if w.file.settings.Header.On() {
		header, err := w.header(names)
		if err != nil {
			return err
		}
		start = append(append(start, header...), w.lineEnd...)
	}
	return w.writeText(start)
}

// header returns the line of column names, without its end.
func (w *writer) header(names []string) ([]byte, error) {
	if w.file.ruler != nil {
		return w.file.ruler.header()
	}
	// Spaces around the names would make a reader drop those around the values.
	spelling := *w
	spelling.padded = w.padded || w.quote != 0
	var line []byte
	for i, name := range names {
		if i > 0 {
			line = append(line, w.separator...)
		}
		var ok bool
		if line, ok = spelling.quoteIfNeeded(append(line, name...), len(line)); !ok {
			return nil, fmt.Errorf("the column name %q %s", name, needsQuotes)
		}
	}
	return line, nil
}
