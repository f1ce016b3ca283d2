package reference

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

//go:embed preface.md
var preface string

// entry is one kind's part of the manual.
type entry struct {
	spec.Kind
	// facts are sentences on its ports, or the like.
	facts []string
}

type chapter struct {
	title string
	// noun tells its entries from those of the same title in other chapters.
	noun    string
	entries []entry
}

func chapters() []chapter {
	all := []chapter{
		flow.Sources:      {title: "Sources", noun: "source"},
		flow.Transforms:   {title: "Transformations", noun: "transformation"},
		flow.Destinations: {title: "Destinations", noun: "destination"},
	}
	for _, kind := range engine.Kinds.Components {
		all[kind.Role].entries = append(all[kind.Role].entries, entry{kind.Kind, ports(kind)})
	}
	tasks, connections := chapter{title: "Tasks", noun: "task"}, chapter{title: "Connections", noun: "connection"}
	for _, kind := range control.Kinds {
		var facts []string
		if kind.Container {
			facts = []string{"It is a [container](control-flow.md), so it holds `tasks`"}
		}
		tasks.entries = append(tasks.entries, entry{kind.Kind, facts})
	}
	for _, kind := range engine.Kinds.Connections {
		var facts []string
		if kind.Extensions != nil {
			facts = []string{"Usual files: " + codes(kind.Extensions)}
		}
		connections.entries = append(connections.entries, entry{kind.Kind, facts})
	}
	return append(all, tasks, connections)
}

// Manual returns the page of the manual that lists every kind, as Markdown.
func Manual() []byte {
	var contents, body strings.Builder
	for _, chapter := range chapters() {
		fmt.Fprintf(&body, "\n## %s\n", chapter.title)
		var links []string
		for _, entry := range chapter.entries {
			heading := entry.Title
			if entry.Hidden && !strings.Contains(strings.ToLower(heading), chapter.noun) {
				heading += " " + chapter.noun
			}
			links = append(links, fmt.Sprintf("[%s](#%s)", entry.Title, strings.ToLower(strings.ReplaceAll(heading, " ", "-"))))
			fmt.Fprintf(&body, "\n### %s\n\n", heading)
			entry.write(&body)
		}
		fmt.Fprintf(&contents, "- **%s:** %s\n", chapter.title, strings.Join(links, ", "))
	}
	return []byte(strings.Replace(preface, "CONTENTS\n", contents.String(), 1) + body.String())
}

func (e entry) write(page *strings.Builder) {
	if fmt.Fprintf(page, "%s: %s\n", code(e.Name), escape(e.Help)); e.Hidden {
		e.facts = append(e.facts, "Only an [import](importing.md#placeholders) makes it")
	}
	if e.facts != nil {
		fmt.Fprintf(page, "\n%s.\n", strings.Join(e.facts, ". "))
	}
	if settings := e.Settings(); settings != nil {
		page.WriteString("\n| Setting | Type | Default | Meaning |\n|---|---|---|---|\n")
		writeSettings(page, "", settings)
	} else {
		page.WriteString("\nIt has no settings.\n")
	}
}

func ports(kind *flow.Kind) (facts []string) {
	names := func(ports flow.Ports) (names []string) {
		for _, port := range ports {
			names = append(names, port.Name)
		}
		return names
	}
	if kind.ManyInputs {
		facts = append(facts, "Inputs: any number")
	} else if kind.Inputs != nil {
		facts = append(facts, "Inputs: "+codes(names(kind.Inputs)))
	}
	outputs := codes(names(kind.Outputs))
	if kind.NamedOutputs != nil {
		outputs = strings.TrimSuffix("those that its settings name, then "+outputs, ", then ")
	}
	return append(facts, "Outputs: "+cmp.Or(outputs, "none"))
}

func writeSettings(page *strings.Builder, prefix string, settings []spec.Setting) {
	for _, setting := range settings {
		key, initial, text := prefix+setting.Key, "", escape(setting.Help())
		if setting.Label() != "" {
			text = strings.TrimSuffix("*"+escape(setting.Label())+"* · "+text, " · ")
		}
		if required(setting) {
			initial = "required"
		} else if setting.Default() != "" {
			initial = code(setting.Default())
		}
		for _, choice := range setting.Choices() {
			text += "<br>" + code(choice.Value) + " — " + escape(choice.Label)
		}
		cells := []string{code(key), typeName(setting), initial, text}
		for _, cell := range cells {
			fmt.Fprintf(page, "| %s ", strings.ReplaceAll(cell, "|", `\|`))
		}
		if page.WriteString("|\n"); setting.List {
			key += "[]"
		}
		writeSettings(page, key+".", membersOf(setting))
	}
}

func typeName(setting spec.Setting) string {
	name := cmp.Or(scalars[setting.Type].name, "text")
	switch {
	case membersOf(setting) != nil && setting.List:
		return "list"
	case membersOf(setting) != nil:
		return "group"
	case setting.Choices() != nil:
		name = "choice"
	case setting.Needs() != "":
		var kinds []string
		for _, kind := range engine.Kinds.Connections {
			if slices.Contains(kind.Offers, setting.Needs()) {
				kinds = append(kinds, kind.Name)
			}
		}
		name += ": " + codes(kinds)
	}
	if setting.List {
		return "list of " + name
	}
	return name
}

func code(text string) string { return "`" + text + "`" }

func codes(texts []string) string {
	marked := make([]string, len(texts))
	for i, text := range texts {
		marked[i] = code(text)
	}
	return strings.Join(marked, ", ")
}

// escape keeps Markdown from taking the signs in a help text for its own.
var escape = strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`, "$", `\$`).Replace
