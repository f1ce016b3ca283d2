package excel

import (
	"bytes"
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
)

// mostHeldCells is about what mostHeldBytes of dense XML has. excelize also holds each gap to the left of a cell.
const mostHeldCells = 32 << 20

// vet reads a sheet by the source's rules before excelize does, which drops a row that is out of place and has no
// limits. It also numbers any rows that are not, over which excelize would take quadratic time.
func (b *stagedBook) vet(ctx context.Context, s sheet) error {
	stored, _ := b.file.Pkg.Load(s.part)
	content, _ := stored.([]byte)
	// The area has no cells, so no values are read.
	r := &rowReader{archive: b.old, area: area{sheet: s}, xml: newScanner(bytes.NewReader(content))}
	var numbered []byte
	for copied, cells := 0, 0; ; {
		if !r.seekRow() {
			if numbered != nil && r.xml.Err == nil {
				b.file.Pkg.Store(s.part, append(numbered, content[copied:]...))
			}
			return r.fault()
		}
		tagEnd := int(r.xml.Offset())
		hasNumber, width := r.readRow(new(row))
		if !hasNumber {
			at := len(bytes.TrimRight(content[:tagEnd], "/>"))
			numbered, copied = fmt.Appendf(append(numbered, content[copied:at]...), ` r="%d"`, r.at), at
		}
		if cells += width; cells > mostHeldCells {
			return fmt.Errorf("the sheet %s spans more than the limit of %s cells to append to; delete its unused columns, or write another sheet", s.name, humanize.Comma(mostHeldCells))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}
