// Package flatfile reads and writes delimited text files. Reading cuts a file
// into blocks at record ends, in one goroutine, and parses the blocks in many.
package flatfile

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/text/encoding"

	"sluice/engine/column"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// Settings configures a flat file connection. What is left out is worked out from the file.
type Settings struct {
	Path          spec.FilePath `json:"path,omitempty" label:"File" missing:"choose the file"`
	Separator     string        `json:"separator,omitempty" label:"Separator" help:"Any text, or \\t for a tab. If empty, a comma, semicolon, tab or bar is detected, and commas are written."`
	Header        spec.Bool     `json:"header,omitempty" label:"The first row holds the column names" default:"true"`
	Encoding      string        `json:"encoding,omitempty" label:"Encoding" default:"UTF-8" help:"An IANA name such as windows-1252 or UTF-16LE. A byte order mark in the file overrides it."`
	Quote         string        `json:"quote,omitempty" label:"Quote" default:"\"" choices:"\"=Double quote|'=Single quote|none=None" advanced:"true"`
	SkipLines     spec.Count    `json:"skipLines,omitempty" label:"Lines to skip" advanced:"true" help:"The lines above the table. If empty, a title above the header is detected."`
	DecimalMark   string        `json:"decimalMark,omitempty" label:"Decimal mark" default:"auto" choices:"auto=Detect; write a point|.=Point: 1,234.5|,=Comma: 1.234,5" advanced:"true"`
	DateOrder     string        `json:"dateOrder,omitempty" label:"Date order" default:"auto" choices:"auto=Detect|dmy=Day first: 25/05/2026|mdy=Month first: 05/25/2026" advanced:"true" help:"Dates that start with the year need no setting, and dates are always written that way."`
	NullText      string        `json:"nullText,omitempty" label:"Text for NULL" advanced:"true" help:"A field that is just this, without quotes, is NULL, as an empty field always is."`
	PadShortRows  spec.Bool     `json:"padShortRows,omitempty" label:"Fill rows that have too few fields with NULL" advanced:"true"`
	KeepEmptyRows spec.Bool     `json:"keepEmptyRows,omitempty" label:"Read rows that hold only separators, as rows of NULLs" advanced:"true"`
	LineEnd       string        `json:"lineEnd,omitempty" label:"Line end to write" default:"lf" choices:"lf=LF (Linux and macOS)|crlf=CR LF (Windows)" advanced:"true"`
	BOM           spec.Bool     `json:"bom,omitempty" label:"Start UTF-8 files with a byte order mark, as Excel expects" advanced:"true"`
}

// ConnectionKind is the flat file connection.
var ConnectionKind = flow.DefineConnection(flow.ConnectionKind{
	Kind:       spec.Kind{Name: "flat-file", Title: "Flat File", Icon: "file", Help: "A delimited text file, such as CSV."},
	Offers:     []spec.Offer{spec.Rows, spec.FlatFile},
	Extensions: []string{".csv", ".txt", ".tsv", ".dat"},
}, newFile)

// File is a flat file: the connection, and the dataset of its rows.
type File struct {
	settings *Settings
	path     string
	encoding encoding.Encoding
	// separator is empty, and parts of format are zero, where they are to be detected.
	separator string
	quote     byte
	format    column.Format
	request   flow.Request
}

const tabSpelling = `\t`

func newFile(s *Settings) (flow.Connection, error) {
	f := &File{settings: s, path: string(s.Path), separator: strings.ReplaceAll(s.Separator, tabSpelling, "\t")}
	if len(s.Quote) == 1 {
		f.quote = s.Quote[0]
	}
	if len(s.DecimalMark) == 1 {
		f.format.Mark = s.DecimalMark[0]
	}
	f.format.Order = dateOrders[s.DateOrder]
	if strings.ContainsAny(f.separator, "\r\n") || f.quote != 0 && strings.IndexByte(f.separator, f.quote) >= 0 {
		return nil, errors.New("the separator cannot hold a line break or the quote")
	}
	var err error
	f.encoding, err = encodingNamed(s.Encoding)
	return f, err
}

var dateOrders = map[string]column.DateOrder{"dmy": column.DayFirst, "mdy": column.MonthFirst}

// Summary implements flow.Connection.
func (f *File) Summary() string { return f.Label() }

// Test implements flow.Connection.
func (f *File) Test(context.Context) (string, error) {
	t, err := f.open()
	if err != nil {
		return "", err
	}
	defer t.Close()
	return fmt.Sprintf("%s has %s, separated by %s.", f.Label(), english.Plural(len(t.names), "column", ""), column.Quote(t.separator)), nil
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
	return fmt.Sprintf("file %s %q %t", project.Compact(f.settings), f.request.Expected, f.request.Complete)
}

// Describe implements spec.Subject. Every column of a file is text.
func (f *File) Describe(context.Context) (spec.Shape, error) {
	t, err := f.open()
	if err != nil {
		return spec.Shape{}, err
	}
	defer t.Close()
	return spec.Shape{Columns: t.columns()}, nil
}

// RawColumns implements flow.Dataset. A record that is at fault may have no columns to speak of.
func (f *File) RawColumns(column.Schema) column.Schema { return column.Schema{{Name: "Record"}} }
