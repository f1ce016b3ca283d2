// Package flatfile reads and writes delimited and fixed-width text files. Reading
// cuts a file into blocks at record ends, in one goroutine, and parses the blocks in many.
package flatfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/encoding"

	"sluice/engine/column"
	"sluice/engine/connect/heading"
	"sluice/engine/flow"
	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/project"
	"sluice/project/plaintext"
)

// Settings configures a flat file connection. What is left out is worked out from the file.
type Settings struct {
	Path          spec.FilePath `json:"path,omitempty" label:"File" missing:"choose the file" help:"A name with * or ? reads every file that matches."`
	Format        string        `json:"format,omitempty" label:"Format" default:"delimited" choices:"delimited=Delimited: a separator stands between fields|fixed-width=Fixed width: every field has its width|ragged-right=Ragged right: the last field runs to the line's end"`
	Fields        []Field       `json:"fields,omitempty" label:"Fields" help:"The fields of a fixed-width or ragged-right file, from left to right."`
	Names         []string      `json:"names,omitempty" label:"Column names" missing:"a column has no name" help:"One to a line. They name the fields by position, whatever the header says."`
	Separator     string        `json:"separator,omitempty" label:"Separator" help:"Any text, or \\t for a tab. If empty, a comma, semicolon, tab or bar is detected, and commas are written."`
	Header        spec.Bool     `json:"header,omitempty" label:"The first row holds the column names" default:"true"`
	Encoding      string        `json:"encoding,omitempty" label:"Encoding" default:"UTF-8" help:"An IANA name such as windows-1252 or UTF-16LE. A byte order mark in the file overrides it."`
	Quote         string        `json:"quote,omitempty" label:"Quote" default:"\"" choices:"\"=Double quote|'=Single quote|none=None" advanced:"true"`
	Spaces        string        `json:"spaces,omitempty" label:"Spaces around fields" default:"auto" choices:"auto=Drop them if the header and most fields have them|keep=Keep them|trim=Drop them" advanced:"true" help:"As in a file that has a space after each comma. Spaces inside quotes are always kept."`
	SkipLines     spec.Count    `json:"skipLines,omitempty" label:"Lines to skip" advanced:"true" help:"The lines above the table. If empty, a title above the header is detected."`
	DecimalMark   string        `json:"decimalMark,omitempty" label:"Decimal mark" default:"auto" choices:"auto=Detect; write a point|.=Point: 1,234.5|,=Comma: 1.234,5" advanced:"true"`
	DateOrder     string        `json:"dateOrder,omitempty" label:"Date order" default:"auto" choices:"auto=Detect|dmy=Day first: 25/05/2026|mdy=Month first: 05/25/2026" advanced:"true" help:"Dates that start with the year need no setting, and dates are always written that way."`
	NullText      string        `json:"nullText,omitempty" label:"Text for NULL" advanced:"true" help:"A field that is just this, without quotes, is NULL, as an empty field always is."`
	PadShortRows  spec.Bool     `json:"padShortRows,omitempty" label:"Fill rows that have too few fields with NULL" advanced:"true"`
	KeepLongRows  spec.Bool     `json:"keepLongRows,omitempty" label:"Leave surplus fields in the last column, with their separators" advanced:"true"`
	KeepEmptyRows spec.Bool     `json:"keepEmptyRows,omitempty" label:"Read rows whose fields are all empty, as rows of NULLs" advanced:"true"`
	LineEnd       string        `json:"lineEnd,omitempty" label:"Line end" default:"lf" choices:"lf=LF (Linux and macOS)|crlf=CR LF (Windows)|none=None: fixed-width records, read and written end to end" advanced:"true"`
	BOM           spec.Bool     `json:"bom,omitempty" label:"Start UTF-8 files with a byte order mark, as Excel expects" advanced:"true"`
}

// The values of the format setting.
const (
	Delimited   = "delimited"
	FixedWidth  = "fixed-width"
	RaggedRight = "ragged-right"
)

// The values of the spaces setting, besides the default.
const (
	KeepSpaces = "keep"
	TrimSpaces = "trim"
)

// Applies reports whether the setting with that key has any effect in the chosen format.
func (s *Settings) Applies(key string) bool {
	switch key {
	case "separator", "quote", "spaces", "names", "keepLongRows":
		return s.Format != FixedWidth && s.Format != RaggedRight
	case "fields":
		return s.Format != Delimited && s.Format != ""
	case "padShortRows":
		return s.Format != RaggedRight
	}
	return true
}

// ConnectionKind is the flat file connection.
var ConnectionKind = flow.DefineConnection(flow.ConnectionKind{
	Kind:       spec.Kind{Name: "flat-file", Title: "Flat File", Icon: "file", Help: "A delimited text file, such as CSV, or one of fixed-width fields."},
	Offers:     []spec.Offer{spec.Rows, spec.FlatFile},
	Extensions: []string{".csv", ".txt", ".tsv", ".dat"},
}, newFile)

// File is a flat file: the connection, and the dataset of its rows.
type File struct {
	settings *Settings
	path     string
	// mask is nil unless the file name holds * or ?.
	mask *regexp.Regexp
	// ruler is nil for a delimited file.
	ruler    *ruler
	encoding encoding.Encoding
	// separator is empty, and parts of format are zero, where they are to be detected.
	separator string
	quote     byte
	format    column.Format
	request   flow.Request
	// within, if set, may have newer content than the disk.
	within *scope.Scope
}

// seenIn returns the file as earlier tasks of the same transaction have left it.
func (f *File) seenIn(within *scope.Scope) *File {
	seen := *f
	seen.within = within
	return &seen
}

// content is where the file's bytes are.
func (f *File) content() string { return f.within.Content(f.path) }

const tabSpelling = `\t`

func newFile(s *Settings) (flow.Connection, error) {
	if len(s.Names) > heading.MostColumns || len(s.Fields) > heading.MostColumns {
		return nil, fmt.Errorf("a file may have up to %s columns", humanize.Comma(heading.MostColumns))
	}
	ruler, err := newRuler(s)
	if err != nil {
		return nil, err
	}
	f := &File{settings: s, path: string(s.Path), mask: MaskOf(filepath.Base(string(s.Path))), ruler: ruler}
	if ruler == nil {
		f.separator = strings.ReplaceAll(s.Separator, tabSpelling, "\t")
		if len(s.Quote) == 1 {
			f.quote = s.Quote[0]
		}
	}
	for i, name := range s.Names {
		if column.UnusedName(name, s.Names[:i]) != name {
			return nil, fmt.Errorf("two columns are named %q; give one another name", name)
		}
	}
	if s.Spaces == TrimSpaces && strings.Contains(f.separator, " ") {
		return nil, errors.New("spaces cannot be both dropped and part of the separator; take them out of the separator")
	}
	f.format = column.NamedFormat(s.DecimalMark, s.DateOrder)
	if strings.ContainsAny(f.separator, "\r\n") || f.quote != 0 && strings.IndexByte(f.separator, f.quote) >= 0 {
		return nil, errors.New("the separator cannot hold a line break or the quote")
	}
	f.encoding, err = plaintext.EncodingNamed(s.Encoding)
	return f, err
}

// Summary implements flow.Connection.
func (f *File) Summary() string { return f.Label() }

// Test implements flow.Connection.
func (f *File) Test(context.Context) (string, error) {
	t, count, err := f.openFirst()
	if err != nil {
		return "", err
	}
	defer t.Close()
	arrangement := "separated by " + column.Quote(t.separator)
	if f.ruler != nil {
		arrangement = "in fixed positions"
	}
	finding := fmt.Sprintf("%s has %s, %s.", t.file.Label(), english.Plural(len(t.names), "column", ""), arrangement)
	if f.mask != nil {
		finding = fmt.Sprintf("%s matches %s. %s", f.Label(), english.Plural(count, "file", ""), finding)
	}
	return finding, nil
}

// Dataset implements flow.Connection.
func (f *File) Dataset(request flow.Request) (flow.Dataset, error) {
	if request.Table != "" || request.Query != "" {
		return nil, errors.New("a flat file has no tables and takes no query; remove that setting")
	}
	dataset := *f
	dataset.request = request
	return &dataset, nil
}

// Label implements flow.Dataset.
func (f *File) Label() string { return filepath.Base(f.path) }

// Place implements spec.Subject.
func (f *File) Place() string { return filepath.Clean(f.path) }

// Key implements spec.Subject.
func (f *File) Key() string {
	return fmt.Sprintf("file %s %q %t %t %t", project.Compact(f.settings), f.request.Expected, f.request.Complete, f.request.Writing, f.request.Declared != nil)
}

// Describe implements spec.Subject. Every column of a file is text.
func (f *File) Describe(ctx context.Context) (spec.Shape, error) {
	f = f.seenIn(scope.From(ctx))
	t, _, err := f.openFirst()
	if err != nil {
		return spec.Shape{}, err
	}
	defer t.Close()
	shape := spec.Shape{Columns: t.columns(), Rows: f.estimateRows(t)}
	return shape, f.findSpellings(ctx, t, shape.Columns)
}

// estimateRows takes all lines to be as long as those at the start of the first file.
func (f *File) estimateRows(first *table) int64 {
	files, _ := f.matches()
	var size int64
	for _, file := range files {
		if info, err := os.Stat(file.content()); err == nil {
			size += info.Size()
		}
	}
	lines := int64(bytes.Count(first.pending, []byte{first.newline}))
	return max(size*lines/int64(max(len(first.pending), 1)), 1)
}

// RawColumns implements flow.Dataset. A record that is at fault may have no columns to speak of.
func (f *File) RawColumns(column.Schema) column.Schema { return column.Schema{{Name: "Record"}} }
