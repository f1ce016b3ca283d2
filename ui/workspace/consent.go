package workspace

import (
	"sluice/engine/connect/sqldb"
	"sluice/engine/flow"
	"sluice/engine/spec"
)

// Allows reports whether the user has let the designer look at a place.
func (c *Catalog) Allows(place string) bool {
	return !spec.OnServer(place) || c.allowsAll || c.allowed[place]
}

// Allow lets the catalog ask the server at a place, because the user has turned to it.
func (c *Catalog) Allow(place string) {
	if spec.OnServer(place) && !c.allowed[place] {
		c.allowed[place], c.withheld = true, false
		c.notify()
	}
}

// allowNoMore narrows leave to look at every server to those looked at so far, since one that comes from the clipboard is as unasked for as an opened project's.
func (c *Catalog) allowNoMore() {
	if c.allowsAll {
		for place := range c.turns {
			c.allowed[place] = true
		}
	}
	c.allowsAll = false
}

// Withheld lists the servers that some components use, and that the user has not turned to yet.
func (c *Catalog) Withheld(nodes []*flow.Node) (places []string) {
	for _, node := range nodes {
		if database, ok := node.Connection.(*sqldb.Database); ok && !c.Allows(database.Place()) {
			places = append(places, database.Place())
		}
	}
	return places
}

// RefreshFor is Refresh for a user who has asked about some components, and so about their servers.
func (c *Catalog) RefreshFor(nodes []*flow.Node) {
	for _, place := range c.Withheld(nodes) {
		c.allowed[place] = true
	}
	c.Refresh()
}

// refreshAll is Refresh for a user who has asked about the whole project, its servers too.
func (c *Catalog) refreshAll() {
	c.allowsAll = true
	c.Refresh()
}

// Acts reports whether looking at something may change data or call a procedure, and so waits to be asked for each time.
func Acts(subject spec.Subject) bool {
	acting, ok := subject.(flow.Acting)
	return ok && acting.Acts()
}

// Try looks at a subject once, even if it acts, because the user has asked for that.
func (c *Catalog) Try(subject spec.Subject) {
	if known := c.answer(subject); c.round != nil && !known.asked {
		c.ask(subject, known)
	}
}
