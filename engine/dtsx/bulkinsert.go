package dtsx

import (
	"cmp"
	"fmt"
	"strings"

	"sluice/engine/connect/sqlserver"
	"sluice/engine/control"
	"sluice/engine/spec"
	"sluice/project"
)

var terminatorNames = strings.NewReplacer("{CR}", `\r`, "{LF}", `\n`, "Comma {,}", ",", "Semicolon {;}", ";", "Colon {:}", ":", "Vertical Bar {|}", "|", "Tab {t}", `\t`, "Tab", `\t`, "'", "''")

// bulkInsert writes a BULK INSERT statement, so the server reads the file, as it did for SSIS.
func (p *part) bulkInsert(t *project.Task) {
	data := p.element.data()
	options := []string{
		"FIELDTERMINATOR = '" + terminatorNames.Replace(cmp.Or(data.attr("FieldTerminator"), "Tab")) + "'",
		// T-SQL reads \n as CR LF, and needs a line feed alone in hex.
		"ROWTERMINATOR = '" + strings.NewReplacer(`\r\n`, `\n`, `\n`, "0x0a").Replace(terminatorNames.Replace(cmp.Or(data.attr("RowTerminator"), "{CR}{LF}"))) + "'",
		"CODEPAGE = '" + terminatorNames.Replace(cmp.Or(data.attr("CodePage"), "RAW")) + "'",
		// Left unsaid, the server would skip up to ten bad rows and succeed.
		fmt.Sprintf("MAXERRORS = %d", number(data.attr("MaximumErrors"))),
	}
	for _, attribute := range cmp.Or(data, p.element).attributes {
		switch name, value := attribute.Name.Local, attribute.Value; name {
		case "FirstRow", "LastRow", "BatchSize":
			options = append(options, fmt.Sprintf("%s = %d", strings.ToUpper(name), number(value)))
		case "KeepNulls", "KeepIdentity", "FireTriggers", "TableLock":
			if isTrue(value) {
				options = append(options, strings.ToUpper(strings.NewReplacer("Fire", "Fire_", "Table", "Tab").Replace(name)))
			}
		case "FormatFile", "UseFormatFile", "DataFileType":
			p.refuse("it has a format file or a data file type")
		}
	}
	if !strings.EqualFold(data.attr("CheckConstraints"), "false") {
		options = append(options, "CHECK_CONSTRAINTS")
	}
	path := p.filePath(data.attr("SourceConnectionName"), File)
	p.ask("it became a BULK INSERT statement, so its file must be where the server can read it, as in SSIS")
	define(t, control.ExecuteSQL, &control.ExecuteSQLSettings{
		Connection: p.connect(sqlserver.ConnectionKind, data.attr("DestinationConnectionName")).name,
		SQLExpression: spec.Expression(quote("BULK INSERT "+data.attr("DestinationTableName")+" FROM '") + ` + REPLACE(` + path + `, "'", "''") + ` +
			quote("' WITH ("+strings.Join(options, ", ")+")")),
	})
}
