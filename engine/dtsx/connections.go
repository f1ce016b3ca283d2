package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/connect/cache"
	"sluice/engine/connect/flatfile"
	"sluice/engine/connect/placeholder"
	"sluice/engine/connect/sqlite"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

// connection is a converted connection manager.
type connection struct {
	name     spec.ConnectionName
	kind     *flow.ConnectionKind
	settings any
	manager  *element
	// fields names the columns of a flat file.
	fields []string
}

// manager returns the connection manager that a GUID, refId or name stands for, or nil.
func (k *pkg) manager(reference string) *element {
	id := strings.TrimSuffix(strings.TrimSuffix(reference, ":external"), ":invalid")
	managers := slices.Concat(k.root.all("ConnectionManagers", "ConnectionManager"), k.folder.connections)
	return nth(managers, slices.IndexFunc(managers, func(e *element) bool {
		name := e.attr("ObjectName")
		return id != "" && (strings.EqualFold(id, e.attr("DTSID")) || id == e.attr("refId") || id == name || e.parent == nil && id == "Project.ConnectionManagers["+name+"]")
	}))
}

var managerName = lazyPattern(`ConnectionManagers\[(.*)\]$`)

// connect returns the connection that the first sound one of some references stands for. If none
// is sound, it makes one of the kind that the part most likely needs, for the user to point somewhere.
func (p *part) connect(likely *flow.ConnectionKind, references ...string) *connection {
	name := ""
	for _, reference := range references {
		if manager := p.manager(reference); manager != nil {
			return p.convertManager(manager)
		}
		name = cmp.Or(name, nth(managerName().FindStringSubmatch(reference), 1), p.referenceNames()[strings.TrimSuffix(reference, ":external")])
	}
	id := nth(references, 0)
	if id == "" {
		p.refuse("it has no connection")
		return &connection{kind: likely}
	}
	id, _, _ = strings.Cut(id, ":")
	name = cmp.Or(name, "Missing "+strings.Trim(id[:min(len(id), 9)], "{"))
	q := p.newPart(nil, spec.Problem{Connection: name})
	c := &connection{kind: likely, settings: q.standIn(likely, name)}
	if c.settings == nil {
		q.refuse("its connection manager is in neither the package nor a .conmgr file beside it")
	} else {
		q.ask("its connection manager is in neither the package nor a .conmgr file beside it, so it is taken for a %s connection whose parameters have no values yet", likely.Title)
	}
	return q.register(c, name, "connection manager")
}

// referenceNames has the names of the project's connection managers by GUID, as far as the data flows tell.
func (k *pkg) referenceNames() map[string]string {
	if k.externalNames == nil {
		k.externalNames = map[string]string{}
		for e := range k.root.walk() {
			if id, external := strings.CutSuffix(e.attr("connectionManagerID"), ":external"); external {
				k.externalNames[id] = nth(managerName().FindStringSubmatch(e.attr("connectionManagerRefId")), 1)
			}
		}
	}
	return k.externalNames
}

func (k *pkg) convertManager(manager *element) *connection {
	if k.managers[manager] != nil {
		return k.managers[manager]
	}
	name := manager.attr("ObjectName")
	p, c := k.newPart(manager, spec.Problem{Connection: printable(name)}), &connection{manager: manager}
	was, _, _ := strings.Cut(manager.attr("CreationName"), ":")
	switch was {
	case "FLATFILE", "MULTIFLATFILE":
		c.kind, c.settings = flatfile.ConnectionKind, p.flatFile(name)
	case "CACHE":
		c.kind, c.settings = cache.ConnectionKind, p.cache(name)
	case "OLEDB", "ADO.NET", "ADO", "ODBC", "EXCEL":
		c.kind, c.settings = p.database(name)
	case "SMTP":
		c.kind, c.settings = p.mailServer()
	default:
		p.refuse("Sluice has no such kind of connection")
	}
	p.refuseOtherExpressions()
	k.folder.used[manager], k.managers[manager] = true, p.register(c, name, printable(was)+" connection")
	return c
}

// register adds a connection to the project, unless another package has brought the same one.
func (p *part) register(c *connection, name, was string) *connection {
	if p.refusal != "" {
		c.kind, c.settings = placeholder.Connection, new(p.original(was, p.element))
	}
	settings := spec.Encode(c.settings)
	key := name + "\x00" + c.kind.Name + string(settings)
	if p.made[key] == "" {
		if p.connections.has(name) {
			name += " (" + p.result.Name + ")"
		}
		p.made[key] = p.connections.claim(name, "Connection")
		p.Project.Connections = append(p.Project.Connections, project.Connection{Name: p.made[key], Kind: c.kind.Name, Settings: settings})
	}
	if c.name = spec.ConnectionName(p.made[key]); !p.used[p.made[key]] {
		p.used[p.made[key]], p.place.Connection = true, p.made[key]
		p.became(was, c.kind.Name)
	}
	return c
}

// checkDialect reports SQL that was written for Access, unless it only reads a table.
func (p *part) checkDialect(c *connection, selection flow.Selection) {
	if c.kind == sqlite.ConnectionKind && selection.Table == "" && !wholeSheet().MatchString(string(selection.Query)) {
		p.lose("its SQL was written for Access, and now goes to SQLite as it is")
	}
}
