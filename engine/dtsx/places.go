package dtsx

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"sluice/engine/expr"
	"sluice/project"
)

// PlaceKind says what a place's parameter names.
type PlaceKind string

// The kinds of place.
const (
	File     PlaceKind = "file"
	Folder   PlaceKind = "folder"
	Program  PlaceKind = "program"
	Server   PlaceKind = "server"
	Database PlaceKind = "database"
	// Login is a user's name. It is empty for Windows' signed-in user.
	Login PlaceKind = "login"
)

var placeKinds = []PlaceKind{File, Folder, Program, Server, Database, Login}

// Place is a parameter that names something on the author's computer or network.
type Place struct {
	Parameter string    `json:"parameter"`
	Kind      PlaceKind `json:"kind"`
	// Original is what the package named, and at first the parameter's default.
	Original string `json:"original"`
	// Found is the one file of the same name that was met in the imported folder.
	Found string `json:"found,omitempty"`
	// A login has the server that it was for, and the parameters for the URL's authenticator and for passwordEnv.
	Server        string `json:"server,omitempty"`
	Authenticator string `json:"authenticator,omitempty"`
	PasswordEnv   string `json:"passwordEnv,omitempty"`
}

type placeKey struct {
	kind PlaceKind
	text string
}

var (
	windowsPath   = lazyPattern(`^(?:[A-Za-z]:(?:[\\/]|$)|\\\\[^\\\s]+\\)[^\r\n<>|"]*$`)
	notIdentifier = lazyPattern(`[^\pL\pN]+`)
	hasExtension  = lazyPattern(`\.\w{1,9}$`)
)

const separator = string(filepath.Separator)

func baseName(windows string) string { return path.Base(strings.ReplaceAll(windows, `\`, "/")) }

// kindOfPath guesses whether a path is a file's.
func kindOfPath(text string) PlaceKind {
	if hasExtension().MatchString(text) {
		return File
	}
	return Folder
}

// cutSeparator returns a path without the separator at its end, and an expression's text that puts this system's back.
func cutSeparator(text string) (rest, suffix string) {
	if rest = strings.TrimRight(text, `\/`); rest != text && rest != "" {
		return rest, " + " + quote(separator)
	}
	return text, ""
}

// addParameter declares a text parameter under a name like the one wanted.
func (m *importer) addParameter(wanted string, value *project.Literal, description string) string {
	wanted = cmp.Or(strings.Trim(notIdentifier().ReplaceAllString(wanted, "_"), "_"), "value")
	name := m.parameters.claimAmong(wanted, "%s_%d", m.variables)
	m.Project.Parameters = append(m.Project.Parameters, project.Parameter{Name: name, Default: value, Description: description})
	return name
}

// placeFor returns the parameter for a path or server, which all who name the same one share. An empty one has no default.
func (m *importer) placeFor(original string, kind PlaceKind, wanted string) string {
	key := placeKey{kind, strings.ToLower(cmp.Or(original, wanted))}
	if m.places[key] == nil {
		place := &Place{Kind: kind, Original: original}
		var value *project.Literal
		if original != "" {
			value = &project.Literal{Text: original}
		}
		if place.IsPath() && original != "" && !windowsPath().MatchString(original) {
			value.Text = strings.ReplaceAll(original, `\`, "/")
		}
		if !strings.HasSuffix(strings.ToLower(wanted), string(kind)) {
			wanted += "_" + string(kind)
		}
		place.Parameter = m.addParameter(wanted, value, "")
		m.addPlace(key, place)
	}
	return m.places[key].Parameter
}

func (m *importer) addPlace(key placeKey, place *Place) {
	m.places[key], m.Report.Places = place, append(m.Report.Places, place)
}

// pathReference returns an expression for a path, which it makes a parameter.
func (m *importer) pathReference(original string, kind PlaceKind, wanted string) string {
	rest, suffix := cutSeparator(strings.TrimSpace(original))
	return expr.VariableName(m.placeFor(rest, kind, wanted)) + suffix
}

// Describe says what the place was.
func (p *Place) Describe() string {
	switch {
	case p.Kind == Login && p.Original == "" && p.Authenticator != "":
		return "Windows authentication on " + p.Server
	case p.Kind == Login:
		return cmp.Or(printable(p.Original), "the user") + " on " + p.Server
	}
	return cmp.Or(printable(p.Original), "not in the package")
}

// IsPath reports whether the place is on a disk.
func (p *Place) IsPath() bool { return p.Kind == File || p.Kind == Folder || p.Kind == Program }

// Name is the last part of the original path.
func (p *Place) Name() string { return strings.TrimPrefix(baseName(p.Original), ".") }
