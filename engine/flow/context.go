package flow

import (
	"errors"
	"fmt"
	"slices"

	"sluice/engine/spec"
	"sluice/project"
)

// Kinds is all that a data flow can be made of.
type Kinds struct {
	Components  []*Kind
	Connections []*ConnectionKind
}

// Component returns the kind of component with that name.
func (k Kinds) Component(name string) (*Kind, error) {
	return spec.FindKind("component", k.Components, name)
}

// Connection returns the kind of connection with that name.
func (k Kinds) Connection(name string) (*ConnectionKind, error) {
	return spec.FindKind("connection", k.Connections, name)
}

// Context is what a task is planned in.
type Context struct {
	Kinds Kinds
	// Declared are the project's connections, as the environment has them.
	Declared []project.Connection
	// Environment names the chosen one, if any. Barred says, by connection, why it must not be used there.
	Environment string
	Barred      map[string]string
	Values      spec.Values
	// Variables names those of the values that a task may set.
	Variables []string
	// Folder is where relative paths start.
	Folder  string
	Catalog spec.Catalog
	// Unsettled lists the places that earlier tasks may yet create or change.
	Unsettled []string
	// Made has the shape of each place that an earlier task fills for this one. Its columns are nil if unknown.
	Made map[string]spec.Shape
}

// Resolve returns the connection that a project declares, or its problems.
func (c *Context) Resolve(declared project.Connection) (connection Connection, problems []spec.Problem) {
	kind, err := c.Kinds.Connection(declared.Kind)
	if reason := c.Barred[declared.Name]; reason != "" {
		err = errors.New(reason)
	}
	if err == nil {
		var settings any
		if settings, problems = kind.Resolve(declared.Settings, c.Values, c.Folder); problems == nil {
			err = Guard(func() (err error) { connection, err = kind.New(settings); return err })
		}
	}
	if err != nil {
		connection, problems = nil, []spec.Problem{{Severity: spec.Error, Message: err.Error()}}
	}
	if named, ok := connection.(NamedConnection); ok {
		named.SetName(declared.Name)
	}
	for i := range problems {
		problems[i].Connection = declared.Name
	}
	return connection, problems
}

// Connect returns the named connection, which must make the offer.
func (c *Context) Connect(name string, needs spec.Offer) (Connection, error) {
	names := project.Names(c.Declared)
	i := slices.Index(names, name)
	if i < 0 {
		return nil, fmt.Errorf("there is no connection %q%s", name, project.Suggest(name, names))
	}
	connection, problems := c.Resolve(c.Declared[i])
	if problems != nil {
		return nil, fmt.Errorf("the connection %q is not ready: %s", name, problems[0].Message)
	}
	if kind, _ := c.Kinds.Connection(c.Declared[i].Kind); !slices.Contains(kind.Offers, needs) {
		return nil, fmt.Errorf("%q is a %s connection; choose a %s connection", name, kind.Title, needs)
	}
	if served, ok := connection.(spec.Served); ok {
		spec.Unify(c.Catalog, served)
	}
	return connection, nil
}
