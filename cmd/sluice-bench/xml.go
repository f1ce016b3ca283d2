package main

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"os"

	"sluice/engine/connect/xmlfile"
	"sluice/engine/spec"
)

const xmlFile = "sales.xml"

// xmlRead has Sluice read typed values and spell them, where the scripts copy raw text.
func (b *bench) xmlRead() contest {
	rows := sales("elements.csv", b.scaled(1_000_000), 1000)
	b.generate(rows)
	b.write(xmlFile, asXML(b.path(rows.name)))
	source := &xmlfile.Settings{Path: xmlFile, Element: "sale"}
	for _, f := range rows.columns {
		source.Columns = append(source.Columns, xmlfile.Column{Name: f.name, Type: spec.TypeName(f.kind)})
	}
	s := newSketch().after("", "", "xml-source", source)
	peer := func(name, module, rowsFound string) entry {
		script := fmt.Sprintf(`import csv, %s as tree
source = %q
with open(%q, 'w', newline='') as file:
    out = csv.writer(file, lineterminator='\n')
    out.writerow(%s)
    for _, element in %s:
        out.writerow([child.text for child in element])
        element.clear()
`, module, xmlFile, matchFile, pythonList(rows.names()...), rowsFound)
		return entry{name: name, command: []string{b.python, b.write("bench-"+name+".py", script)}}
	}
	return contest{reset: b.removing(matchFile), outcome: b.digesting(matchFile), entries: []entry{
		b.entryFor(s.toFile(s.last, "", "flat-file", matchFile)),
		peer("lxml", "lxml.etree", "tree.iterparse(source, tag='sale')"),
		peer("ElementTree", "xml.etree.ElementTree", "(end for end in tree.iterparse(source) if end[1].tag == 'sale')"),
	}}
}

// asXML spells a CSV file with an element for each row, and a child for each field.
func asXML(path string) string {
	content, err := os.ReadFile(path)
	must(err)
	records, err := csv.NewReader(bytes.NewReader(content)).ReadAll()
	must(err)
	out := bytes.NewBufferString("<sales>\n")
	for _, record := range records[1:] {
		out.WriteString("  <sale>")
		for i, name := range records[0] {
			out.WriteString("<" + name + ">")
			must(xml.EscapeText(out, []byte(record[i])))
			out.WriteString("</" + name + ">")
		}
		out.WriteString("</sale>\n")
	}
	return out.String() + "</sales>\n"
}
