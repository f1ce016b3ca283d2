package project

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// EnvironmentExtension ends the name of an environment's file.
const EnvironmentExtension = ".env.json"

// NoEnvironment is what users choose to get the project's own settings. No environment may be called that.
const NoEnvironment = "none"

// Environment is a named set of parameter values and connection settings. The project's file lists only its name.
type Environment struct {
	Name string `json:"name"`
	Overrides
	// Unread, if set, is why its file could not be read. That stops only the runs that choose it.
	Unread string `json:"unread,omitempty"`
}

// Overrides is what an environment's own file holds.
type Overrides struct {
	Parameters map[string]Literal `json:"parameters,omitempty"`
	// Connections has an entry for each that may be used. An empty one means the project's own settings.
	Connections map[string]Members `json:"connections,omitempty"`
}

// SetParameter gives a parameter its value.
func (o *Overrides) SetParameter(name string, value Literal) {
	if o.Parameters == nil {
		o.Parameters = map[string]Literal{}
	}
	o.Parameters[name] = value
}

// SetConnection lists a connection, with the settings that differ from the project's, if any.
func (o *Overrides) SetConnection(name string, settings Members) {
	if o.Connections == nil {
		o.Connections = map[string]Members{}
	}
	if o.Connections[name] = settings; settings == nil {
		o.Connections[name] = Members{}
	}
}

type environmentFile struct {
	Schema string `json:"$schema,omitempty"`
	Format int    `json:"format"`
	Overrides
}

// Members is some settings, by key. Laid over others, a null takes its key away.
type Members map[string]json.RawMessage

var null = json.RawMessage("null")

// MembersOf splits settings by key. It returns none if they are no object.
func MembersOf(settings json.RawMessage) Members {
	members := Members{}
	if json.Unmarshal(settings, &members) != nil || members == nil {
		return Members{}
	}
	return members
}

// Over returns the settings with these in the place of their own.
func (m Members) Over(settings json.RawMessage) json.RawMessage {
	// Settings that are at fault stay as they are, for the error to be told.
	if len(m) == 0 || len(settings) > 0 && Decode(settings, new(Members)) != nil {
		return settings
	}
	merged := MembersOf(settings)
	for key, value := range m {
		if merged[key] = value; bytes.Equal(value, null) {
			delete(merged, key)
		}
	}
	return Compact(merged)
}

// Difference returns what must be laid over one set of settings to get another.
func Difference(from, to json.RawMessage) Members {
	before, changed := MembersOf(from), MembersOf(to)
	for key, value := range before {
		if now, kept := changed[key]; !kept {
			changed[key] = null
		} else if bytes.Equal(Compact(value), Compact(now)) {
			delete(changed, key)
		}
	}
	return changed
}

// Keys lists the keys in order.
func (m Members) Keys() []string { return slices.Sorted(maps.Keys(m)) }

// Environment returns the environment of that name, or nil.
func (p *Project) Environment(name string) *Environment { return find(p.Environments, name) }

func (e Environment) name() string { return e.Name }

// PathBeside returns where the environment's file is, for the project file at path.
func (e *Environment) PathBeside(path string) string {
	stem, usual := strings.CutSuffix(path, Extension)
	if !usual {
		stem = strings.TrimSuffix(path, filepath.Ext(path))
	}
	return stem + "." + e.Name + EnvironmentExtension
}

var environmentName = regexp.MustCompile(`^[\pL\pN][\pL\pN_-]*$`)

// CheckEnvironmentName says why a name cannot stand beside the others, in a file's name and after --env.
func CheckEnvironmentName(name string, others []string) error {
	switch {
	case !environmentName.MatchString(name):
		return fmt.Errorf("an environment's name is letters, digits, - and _, so %q will not do", name)
	case strings.EqualFold(name, NoEnvironment):
		return fmt.Errorf("an environment cannot be named %q, which stands for the project's own settings", name)
	case slices.ContainsFunc(others, func(other string) bool { return strings.EqualFold(name, other) }):
		return fmt.Errorf("there is already an environment named %q", name)
	}
	return nil
}

func (p *Project) checkEnvironments() error {
	names := Names(p.Environments)
	for i, listed := range p.Environments {
		if err := CheckEnvironmentName(listed.Name, names[:i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *Project) loadEnvironments(path string) error {
	for i := range p.Environments {
		listed := &p.Environments[i]
		if listed.Parameters != nil || listed.Connections != nil || listed.Unread != "" {
			return fmt.Errorf(`%s: an environment is listed with "name" alone; the rest belongs in %s`, path, listed.PathBeside(path))
		}
		var own environmentFile
		if err := load(listed.PathBeside(path), &own); err != nil {
			listed.Unread = err.Error()
		} else {
			listed.Overrides = own.Overrides
		}
	}
	return nil
}
