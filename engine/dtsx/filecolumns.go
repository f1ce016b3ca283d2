package dtsx

import (
	"slices"
	"strings"

	"sluice/engine/column"
	"sluice/engine/connect/filecolumn"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// fileColumns adds a component for each input column that names files.
func (s *step) fileColumns(add func(in *stream, e *element, files filecolumn.Files, handling flow.ErrorHandling) (*flow.Kind, any)) {
	in := s.input()
	folder := spec.FilePath(embed(s.pathReference("", Folder, s.place.Component)))
	for _, e := range s.inputColumns() {
		if !strings.HasSuffix(e.property("FileDataColumnID"), "]}") {
			continue
		}
		rows := in
		kind, settings := add(&rows, e, filecolumn.Files{Folder: folder, Path: s.origin(in, e).input()}, s.handling(disposition(e, "error")))
		if s.own >= 0 && disposition(e, "error") == flow.Redirect {
			s.refuse("it redirects the errors of several files")
		}
		rows.from, rows.output = s.rewrite("", kind, settings, in), ""
		in = rows
	}
	if s.outputs[s.output()] = in; s.own < 0 {
		s.refuse("it has no columns")
	}
	s.ask("the paths in its rows must be this system's, and lie inside the folder %s", folder)
}

func (s *step) importColumn() {
	s.fileColumns(func(in *stream, e *element, files filecolumn.Files, handling flow.ErrorHandling) (*flow.Kind, any) {
		columns := columnsOf(s.output())
		content := nth(columns, slices.IndexFunc(columns, func(c *element) bool { return c.attr("lineageId") == lineage(e.property("FileDataColumnID")) }))
		if content == nil || typeOf(content).Kind != column.Bytes {
			s.refuse("it reads files as text, and Sluice's reads bytes")
			return filecolumn.ImportKind, &filecolumn.ImportSettings{}
		}
		return filecolumn.ImportKind, &filecolumn.ImportSettings{Files: files, As: s.addField(in, content).name, ErrorHandling: handling}
	})
}

func (s *step) exportColumn() {
	s.fileColumns(func(in *stream, e *element, files filecolumn.Files, handling flow.ErrorHandling) (*flow.Kind, any) {
		id := lineage(e.property("FileDataColumnID"))
		if i := slices.IndexFunc(s.inputColumns(), func(c *element) bool { return c.attr("refId") == id }); i >= 0 {
			id = s.inputColumns()[i].attr("lineageId")
		}
		content, ifExists := s.field(in, id), flow.Fail
		if isTrue(e.property("ForceTruncate")) {
			ifExists = filecolumn.Overwrite
		} else if isTrue(e.property("AllowAppend")) {
			ifExists = filecolumn.Append
		}
		if content.typ.Kind == column.Text {
			s.ask("it now writes text as UTF-8, without a byte order mark")
		}
		return filecolumn.ExportKind, &filecolumn.ExportSettings{Files: files, Input: content.input(), IfExists: ifExists, ErrorHandling: handling}
	})
}
