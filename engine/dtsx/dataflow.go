package dtsx

import (
	"cmp"
	"strings"

	"sluice/engine/column"
	"sluice/engine/spec"
	"sluice/project"
)

// pipeline converts one data flow.
type pipeline struct {
	task  *project.Task
	names names
	// feeds has the output that leads to each input, by the input's refId.
	feeds map[string]*element
	wired map[*element]bool
	// read has the lineage ids that some component reads.
	read map[string]bool
	// counted has the variables that a Row Count sets.
	counted map[spec.VariableName]bool
	streams map[*element]stream
	cards   []*card
}

var componentProperty = lazyPattern(`^\[(.*)\]\.\[([^\]]*)\]$`)

func (p *part) dataFlow(t *project.Task) {
	t.Kind, p.shapes[t.Name] = project.DataFlow, map[string]column.Schema{}
	f := &pipeline{task: t, names: names{}, feeds: map[string]*element{}, wired: map[*element]bool{}, read: map[string]bool{},
		counted: map[spec.VariableName]bool{}, streams: map[*element]stream{}}
	data := p.element.data()
	ports := map[string]*element{}
	for e := range data.walk() {
		switch e.name {
		case "inputColumn":
			f.read[e.attr("lineageId")] = true
		case "input", "output":
			ports[e.attr("refId")] = e
		}
	}
	for _, path := range data.all("paths", "path") {
		if from := ports[path.attr("startId")]; from != nil && ports[path.attr("endId")] != nil {
			f.feeds[path.attr("endId")], f.wired[from] = from, true
		} else {
			p.lose("the path %q was dropped, as one of its ends is missing", path.attr("name"))
		}
	}
	steps := map[*element]*step{}
	components := data.all("components", "component")
	for _, e := range components {
		steps[e] = &step{pipeline: f, part: p.newPart(e, spec.Problem{Task: t.Name, Component: f.names.claim(e.attr("name"), "Component")})}
		for property := range p.expressions {
			if match := componentProperty().FindStringSubmatch(property); match != nil && match[1] == e.attr("name") {
				steps[e].expressions[match[2]] = p.take(property)
			}
		}
	}
	var visit func(e *element)
	visit = func(e *element) {
		if s := steps[e]; s != nil {
			delete(steps, e)
			for _, input := range e.all("inputs", "input") {
				if from := f.feeds[input.attr("refId")]; from != nil {
					visit(from.parent.parent)
				}
			}
			s.run()
		}
	}
	for _, e := range components {
		visit(e)
	}
	t.Layout, t.Notes = arrange(f.cards, p.plans.notes[p.element.attr("refId")])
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
