package workspace

import (
	"encoding/json"
	"slices"

	"sluice/engine"
	"sluice/project"
)

// ConnectionEdit changes a connection as the draft's environment has it.
type ConnectionEdit struct {
	// Opened is the connection as it was, in that environment.
	Opened project.Connection

	draft *Draft
	// own and overrides are the project's and the environment's settings as they were.
	own       json.RawMessage
	overrides project.Members
	listed    bool
}

// EditConnection starts to change a connection of the draft.
func (d *Draft) EditConnection(name string) *ConnectionEdit {
	e := &ConnectionEdit{Opened: *d.Project.Connection(name), draft: d}
	e.own = e.Opened.Settings
	if chosen := d.WritableEnvironment(); chosen != nil {
		e.overrides, e.listed = chosen.Connections[name]
		e.Opened.Settings = e.overrides.Over(e.own)
	}
	return e
}

// WritableEnvironment returns the one that the draft is seen in, or nil if there is none whose file could take a change.
func (d *Draft) WritableEnvironment() *project.Environment {
	if chosen := d.Project.Environment(d.Environment); chosen != nil && chosen.Unread == "" {
		return chosen
	}
	return nil
}

// Scope says, in a sentence, where the changes go. It is empty if that is just the project.
func (e *ConnectionEdit) Scope() string {
	switch {
	case e.draft.WritableEnvironment() == nil || len(e.own) == 0 && !e.draft.OnlyEnvironment:
		return ""
	case e.draft.OnlyEnvironment:
		return "Changes hold only in the environment " + e.draft.Environment + "."
	}
	return "The file or server, and what " + e.draft.Environment + " already sets, change only in that environment; the rest changes in all."
}

// Store gives the connection new settings, and returns it as the environment now has it.
func (e *ConnectionEdit) Store(settings json.RawMessage) project.Connection {
	declared, chosen := e.draft.Project.Connection(e.Opened.Name), e.draft.WritableEnvironment()
	stored := project.Connection{Name: declared.Name, Kind: declared.Kind, Settings: settings}
	if chosen == nil {
		declared.Settings = settings
		return stored
	}
	// A new connection has no settings of its own yet, and gets these.
	isNew := len(e.own) == 0 && len(e.overrides) == 0 && !e.draft.OnlyEnvironment
	shared, overrides := project.Members{}, project.Members{}
	for key, value := range project.Difference(e.own, settings) {
		if _, overridden := e.overrides[key]; !isNew && (overridden || e.draft.OnlyEnvironment || key == "passwordEnv" || slices.Contains(engine.PlaceKeys, key)) {
			overrides[key] = value
		} else {
			shared[key] = value
		}
	}
	// What the environment spells out stays its own, even where the project says the same.
	for key, value := range project.MembersOf(settings) {
		if _, overridden := e.overrides[key]; overridden {
			overrides[key] = value
		}
	}
	if declared.Settings = shared.Over(e.own); len(shared) > 0 {
		declared.Settings = plainSettings(*declared)
	}
	// Only a choice of its place lists a connection, which a change of separator is not.
	if delete(chosen.Connections, declared.Name); e.listed || isNew || e.draft.OnlyEnvironment || len(overrides) > 0 {
		chosen.SetConnection(declared.Name, overrides)
	}
	return stored
}
