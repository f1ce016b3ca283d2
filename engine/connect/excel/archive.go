package excel

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"sluice/engine/scope"
)

// A small zip can unpack to any size, so each part has a limit. Package zip
// fails a part that is longer than it declares.
const (
	mostStreamedBytes = 8 << 30
	mostHeldBytes     = 1 << 30
	mostDecodedBytes  = 128 << 20
)

// archive is an open workbook: a zip of XML parts.
type archive struct {
	file  *scope.Reader
	label string
	// parts has the zip's entries by partKey.
	parts map[string]*zip.File

	sheets []sheet
	// areas are the Excel tables, then the named ranges.
	areas                   []area
	calendar                calendar
	stringsPart, stylesPart string
	// strings is nil until they are needed.
	strings *sharedStrings
}

// sheet is a worksheet. Chart sheets have no cells, and are left out.
type sheet struct {
	name, part string
	hidden     bool
}

// openArchive opens a workbook as the tasks before the scope's have left it. The scope may be nil.
func openArchive(in *scope.Scope, name string) (*archive, error) {
	file, size, err := in.Open(name)
	if err != nil {
		return nil, err
	}
	a := &archive{file: file, label: filepath.Base(name), parts: map[string]*zip.File{}}
	if err = a.unzip(size); err == nil {
		err = a.readWorkbook()
	}
	if err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// Close ends reading, which has nothing to lose.
func (a *archive) Close() { _ = a.file.Close() }

func (a *archive) unzip(size int64) error {
	zipped, err := zip.NewReader(a.file, size)
	if err != nil {
		return a.whyNoZip()
	}
	for _, entry := range zipped.File {
		a.parts[partKey(entry.Name)] = entry
	}
	return nil
}

func (a *archive) whyNoZip() error {
	start := make([]byte, 4)
	_, _ = a.file.ReadAt(start, 0)
	switch {
	// Both kinds are compound files.
	case bytes.Equal(start, []byte("\xd0\xcf\x11\xe0")):
		return fmt.Errorf("%s is an old .xls workbook or has a password; open it in Excel and save it as .xlsx without a password", a.label)
	case bytes.HasPrefix(start, []byte("PK")):
		return a.damaged(errors.New("it is cut short"))
	}
	return a.otherFormat()
}

func (a *archive) otherFormat() error {
	return fmt.Errorf("%s is not an .xlsx workbook; save it as one, or use a flat file connection if it is text", a.label)
}

func (a *archive) damaged(cause error) error {
	return fmt.Errorf("%s is damaged: %w; get another copy, or have Excel repair it", a.label, cause)
}

// partKey evens out the ways in which programs spell a part's name.
func partKey(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

func (a *archive) open(part string, limit uint64) (io.ReadCloser, error) {
	entry := a.parts[partKey(part)]
	if entry == nil {
		return nil, a.damaged(fmt.Errorf("it lacks %s", part))
	}
	if entry.UncompressedSize64 > limit {
		return nil, fmt.Errorf("%s is too large: %s unpacks to more than %s; split it, or save it as CSV", a.label, part, humanize.IBytes(limit))
	}
	content, err := entry.Open()
	if err != nil {
		return nil, a.damaged(err)
	}
	return content, nil
}

// decode reads one of the small parts whole.
func (a *archive) decode(part string, into any) error {
	content, err := a.open(part, mostDecodedBytes)
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	text, err := io.ReadAll(content)
	if err == nil {
		err = xml.Unmarshal(text, into)
	}
	if err != nil {
		return a.damaged(fmt.Errorf("%s: %w", part, err))
	}
	return nil
}

// relation is a link from one part to another.
type relation struct {
	ID string `xml:"Id,attr"`
	// Type is cut to its last word, which the strict and the usual format share.
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func relationsPart(part string) string {
	folder, name := path.Split(part)
	return folder + "_rels/" + name + ".rels"
}

// relations returns a part's links, with their targets named from the zip's root.
func (a *archive) relations(part string) ([]relation, error) {
	if a.parts[partKey(relationsPart(part))] == nil {
		return nil, nil
	}
	var list struct{ Relationship []relation }
	err := a.decode(relationsPart(part), &list)
	for i := range list.Relationship {
		r := &list.Relationship[i]
		target, rooted := strings.CutPrefix(r.Target, "/")
		if !rooted {
			target = path.Join(path.Dir(part), target)
		}
		r.Type, r.Target = path.Base(r.Type), target
	}
	return list.Relationship, err
}

func targetOf(relations []relation, kind string) string {
	for _, r := range relations {
		if r.Type == kind {
			return r.Target
		}
	}
	return ""
}

type workbookXML struct {
	Properties struct {
		Date1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Sheets []struct {
		Name     string `xml:"name,attr"`
		State    string `xml:"state,attr"`
		Relation string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
	Names []definedName `xml:"definedNames>definedName"`
}

func (a *archive) readWorkbook() error {
	relations, err := a.relations("")
	if err != nil {
		return err
	}
	part := targetOf(relations, "officeDocument")
	if path.Ext(part) != ".xml" {
		return a.otherFormat()
	}
	var book workbookXML
	if err := a.decode(part, &book); err != nil {
		return err
	}
	if relations, err = a.relations(part); err != nil {
		return err
	}
	a.calendar = calendar{from1904: book.Properties.Date1904}
	a.stringsPart, a.stylesPart = targetOf(relations, "sharedStrings"), targetOf(relations, "styles")
	for _, s := range book.Sheets {
		for _, r := range relations {
			if r.ID == s.Relation && r.Type == "worksheet" {
				a.sheets = append(a.sheets, sheet{s.Name, r.Target, s.State != "" && s.State != "visible"})
			}
		}
	}
	if len(a.sheets) == 0 {
		return a.otherFormat()
	}
	for _, s := range a.sheets {
		if err := a.addTables(s); err != nil {
			return err
		}
	}
	a.addNamedRanges(book)
	return nil
}
