package excel

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"

	"github.com/xuri/excelize/v2"

	"sluice/engine/scope"
	"sluice/engine/spec"
	"sluice/project/atomicfile"
)

// stagedBook is the future content of a workbook, shared by all the
// destinations of a scope that write its sheets.
type stagedBook struct {
	*atomicfile.File
	// old is the closed workbook as it was found, or an empty one.
	old      *archive
	calendar calendar

	// mu guards the rest, and the streams of the file's sheets.
	mu   sync.Mutex
	file *excelize.File
	// fresh is set while a new workbook has only the sheet that excelize gives it.
	fresh bool
	// removeTemp removes the folder where excelize keeps the streams.
	removeTemp func()
}

// stage returns the scope's one stagedBook for the workbook.
func (w *Workbook) stage(in *scope.Scope) (*stagedBook, error) {
	staged, err := in.Share(spec.Physical(w.Place()), func() (scope.File, error) {
		file, err := in.Create(w.path)
		if err != nil {
			return nil, err
		}
		file.Extends()
		book := &stagedBook{File: file}
		if err := book.load(in, w.path); err != nil {
			book.Discard()
			return nil, err
		}
		return book, nil
	})
	if err != nil {
		return nil, err
	}
	book, ok := staged.(*stagedBook)
	if !ok {
		return nil, fmt.Errorf("%s is also being written as another kind of file", w.Summary())
	}
	return book, nil
}

func (b *stagedBook) load(in *scope.Scope, path string) error {
	temp, remove, err := atomicfile.TempFolder()
	if err != nil {
		return b.failed(err)
	}
	b.removeTemp = remove
	content := in.Content(path)
	if info, err := os.Stat(content); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		b.old, b.file, b.fresh = new(archive), excelize.NewFile(excelize.Options{TmpDir: temp}), true
		// The name decides whether the content is marked as .xlsx or .xlsm.
		b.file.Path = path
		return nil
	}
	if b.old, err = openArchive(in, path); err != nil {
		return err
	}
	defer b.old.Close()
	b.calendar = b.old.calendar
	// Equal limits keep every part in memory. One in a temporary file would be saved beside its replacement.
	b.file, err = excelize.OpenFile(content, excelize.Options{TmpDir: temp, UnzipSizeLimit: mostHeldBytes, UnzipXMLSizeLimit: mostHeldBytes})
	if err == nil {
		b.file.Path = path
	}
	return b.failed(err)
}

func (b *stagedBook) failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", b.Target(), err)
}

// tablesOn lists the Excel tables that a sheet has had so far.
func (b *stagedBook) tablesOn(sheetName string) (names []string) {
	for _, named := range b.old.areas {
		if named.columns != nil && strings.EqualFold(named.sheet.name, sheetName) {
			names = append(names, named.name)
		}
	}
	return names
}

// replaceSheet starts the new content of a sheet, which it adds if need be.
func (b *stagedBook) replaceSheet(name string) (*excelize.StreamWriter, error) {
	var err error
	switch old, exists := b.old.sheetNamed(name); {
	case exists:
		name, err = old.name, b.clear(old)
	case b.fresh:
		b.fresh, err = false, b.file.SetSheetName(b.file.GetSheetName(0), name)
	default:
		_, err = b.file.NewSheet(name)
	}
	if err == nil {
		// A stream would declare the sheet to be one cell, and some readers believe that.
		err = b.file.SetSheetDimension(name, "")
	}
	if err != nil {
		return nil, err
	}
	return b.file.NewStreamWriter(name)
}

const emptySheet = `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData/></worksheet>`

// clear empties a sheet where it stands, so that other sheets' references to it hold.
// A stream alone would leave the old filters, links and hidden columns over the new cells.
func (b *stagedBook) clear(s sheet) error {
	b.file.Pkg.Store(s.part, []byte(emptySheet))
	b.file.Pkg.Delete(relationsPart(s.part))
	// Excel calls a workbook damaged if its calculation chain lists a formula that is gone, and
	// rebuilds a chain that is absent. Clearing a formula makes excelize drop an empty one.
	if b.file.CalcChain != nil {
		b.file.CalcChain.C = nil
	}
	if err := b.file.SetCellFormula(s.name, "A1", ""); err != nil {
		return err
	}
	return b.recalculateOnLoad()
}

// recalculateOnLoad makes Excel work out anew the formulas that may refer to changed cells.
func (b *stagedBook) recalculateOnLoad() error {
	return b.file.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)})
}

// Sync implements scope.File. All the sheets are complete by now.
func (b *stagedBook) Sync() error {
	if b.file != nil {
		if err := b.file.Write(b.File); err != nil {
			return err
		}
		b.release()
	}
	return b.File.Sync()
}

// release frees the cells, and removes the streams' temporary files.
func (b *stagedBook) release() {
	if b.file != nil {
		_ = b.file.Close()
		b.file = nil
	}
	if b.removeTemp != nil {
		b.removeTemp()
		b.removeTemp = nil
	}
}

// Discard implements scope.File.
func (b *stagedBook) Discard() {
	b.release()
	b.File.Discard()
}
