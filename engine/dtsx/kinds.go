package dtsx

import (
	"cmp"
	"strings"

	"sluice/engine/control"
	"sluice/project"
)

// taskKind returns the name for people of a type of task, and what fills in its kind and settings.
func taskKind(class string) (title string, convert func(*part, *project.Task)) {
	switch strings.ToUpper(class) {
	case "PIPELINE":
		return "Data Flow Task", (*part).dataFlow
	case "STOCK:SEQUENCE":
		return "Sequence Container", func(_ *part, t *project.Task) { t.Kind = control.Sequence.Name }
	case "STOCK:FORLOOP":
		return "For Loop Container", (*part).forLoop
	case "STOCK:FOREACHLOOP":
		return "Foreach Loop Container", (*part).foreachLoop
	case "EXECUTESQLTASK":
		return "Execute SQL Task", (*part).executeSQL
	case "DBMAINTENANCETSQLEXECUTETASK":
		return "Execute T-SQL Statement Task", (*part).executeSQL
	case "BULKINSERTTASK":
		return "Bulk Insert Task", (*part).bulkInsert
	case "EXECUTEPACKAGETASK":
		return "Execute Package Task", (*part).executePackage
	case "EXPRESSIONTASK":
		return "Expression Task", (*part).expressionTask
	case "FILESYSTEMTASK":
		return "File System Task", (*part).fileSystem
	case "SENDMAILTASK":
		return "Send Mail Task", (*part).sendMail
	case "EXECUTEPROCESS":
		return "Execute Process Task", (*part).executeProcess
	case "SCRIPTTASK":
		return "Script Task", func(p *part, _ *project.Task) { p.refuse(noScripts) }
	}
	return spaced(class), func(p *part, _ *project.Task) { p.refuse("Sluice has no such kind of task") }
}

const noScripts = "Sluice runs no C# or Visual Basic"

var wordStart = lazyPattern(`(\p{Ll})(\p{Lu})`)

func spaced(name string) string {
	return cmp.Or(wordStart().ReplaceAllString(name, "$1 $2"), "unknown")
}

// className returns the name of a task's or enumerator's type as format 8 has it, without Microsoft's prefix.
func className(e *element) string {
	name, _, _ := strings.Cut(cmp.Or(e.attr("ExecutableType"), e.attr("CreationName")), ",")
	if e.first("ObjectData", "pipeline") != nil {
		return "Pipeline"
	} else if e.first("ObjectData", "ExecutePackageTask") != nil {
		return "ExecutePackageTask"
	}
	return lastWord(name)
}

// lastWord returns the end of a dotted name, without a version number.
func lastWord(name string) string {
	words := strings.Split(name, ".")
	if len(words) > 1 && number(words[len(words)-1]) > 0 {
		words = words[:len(words)-1]
	}
	return printable(words[len(words)-1])
}

// classes has the names of format 8 for the class ids of format 6.
var classes = map[string]string{
	"5B201335": "Aggregate", "4FCE8297": "Lineage", "BF818E79": "Cache", "C86C867A": "CharacterMap", "7F88F654": "ConditionalSplit",
	"62B1106C": "DataConvert", "49928E82": "DerivedColumn", "8C084929": "ExcelSource", "A9823821": "Extractor", "8DA75FED": "FlatFileDestination",
	"D23FD76B": "FlatFileSource", "9053CAE0": "Inserter", "671046B0": "Lookup", "36E0E750": "Merge", "14D43A4F": "MergeJoin", "EC139FBC": "Multicast",
	"93FFEC66": "OLEDBCommand", "4ADA7EAA": "OLEDBDestination", "165A526D": "OLEDBSource", "05322586": "PctSampling", "C457FD7E": "RecordsetDestination",
	"E2697D8C": "RowCount", "284A868A": "RowSampling", "F452EAF3": "SQLServerDestination", "25BBB0C5": "SCD", "5B1A3FF5": "Sort", "B594E9A8": "UnionAll",
}

func componentClass(e *element) string {
	id, _, _ := strings.Cut(cmp.Or(e.property("UserComponentTypeName"), e.attr("componentClassID")), ",")
	switch {
	case e.first("properties") != nil && e.property("ScriptLanguage") != "":
		return "ScriptComponentHost"
	case strings.HasPrefix(id, "{"):
		// Microsoft's own say what they are ahead of its name, in the language of the author's designer.
		title, rest, _ := strings.Cut(e.attr("contactInfo"), ";")
		if !strings.HasPrefix(strings.TrimSpace(rest), "Microsoft") {
			title = "Custom Component"
		}
		return cmp.Or(classes[strings.ToUpper(id[1:min(len(id), 9)])], printable(title))
	case strings.HasPrefix(id, "Microsoft.") || strings.Contains(id, "SSISODBC") || strings.HasPrefix(id, "DTSAdapter.") || strings.HasPrefix(id, "DTSTransform."):
		return lastWord(id)
	}
	return lastWord(id) + " (custom)"
}

// componentKind returns the name for people of a class of component, and what converts it.
func componentKind(class string) (title string, convert func(*step)) {
	kinds := map[string]struct {
		title   string
		convert func(*step)
	}{
		"oledbsource": {"OLE DB Source", (*step).tableSource}, "datareadersourceadapter": {"ADO NET Source", (*step).tableSource},
		"ssisodbcsrc": {"ODBC Source", (*step).tableSource}, "excelsource": {"Excel Source", (*step).tableSource},
		"flatfilesource": {"Flat File Source", (*step).fileSource}, "flatfiledestination": {"Flat File Destination", (*step).fileDestination},
		"oledbdestination": {"OLE DB Destination", (*step).tableDestination}, "adonetdestination": {"ADO NET Destination", (*step).tableDestination},
		"ssisodbcdst": {"ODBC Destination", (*step).tableDestination}, "exceldestination": {"Excel Destination", (*step).tableDestination},
		"sqlserverdestination": {"SQL Server Destination", (*step).tableDestination}, "oledbcommand": {"OLE DB Command", (*step).command},
		"lookup": {"Lookup", (*step).lookup}, "cache": {"Cache Transform", (*step).cacheTransform}, "scd": {"Slowly Changing Dimension", (*step).dimension},
		"derivedcolumn": {"Derived Column", (*step).derivedColumn}, "dataconvert": {"Data Conversion", (*step).dataConversion},
		"lineage": {"Audit", (*step).audit}, "copymap": {"Copy Column", (*step).copyColumn}, "charactermap": {"Character Map", (*step).characterMap},
		"conditionalsplit": {"Conditional Split", (*step).conditionalSplit}, "multicast": {"Multicast", (*step).multicast},
		"unionall": {"Union All", (*step).unionAll}, "merge": {"Merge", (*step).merge}, "mergejoin": {"Merge Join", (*step).mergeJoin},
		"sort": {"Sort", (*step).sort}, "aggregate": {"Aggregate", (*step).aggregate}, "rowcount": {"Row Count", (*step).rowCount},
		"pctsampling": {"Percentage Sampling", (*step).percentageSampling}, "rowsampling": {"Row Sampling", (*step).rowSampling},
		"scriptcomponenthost": {"Script Component", func(s *step) { s.refuse(noScripts) }},
		"inserter":            {"Import Column", (*step).importColumn}, "extractor": {"Export Column", (*step).exportColumn}, "bdd": {"Balanced Data Distributor", (*step).distributor},
		"xmlsourceadapter": {"XML Source", (*step).xmlSource}, "recordsetdestination": {"Recordset Destination", (*step).recordset},
		"pivot": {"Pivot", (*step).pivot}, "unpivot": {"Unpivot", (*step).unpivot},
		"datareaderdestinationadapter": {"DataReader Destination", (*step).dataReader},
	}
	if kind, known := kinds[strings.ToLower(strings.ReplaceAll(class, " ", ""))]; known {
		return kind.title, kind.convert
	}
	return spaced(class), func(s *step) { s.refuse("Sluice has no such kind of component") }
}
