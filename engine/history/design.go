package history

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"sluice/engine"
	"sluice/engine/control"
	"sluice/project"
)

// design has a digest of each part of a project that a run rests on, by what a message calls it.
type design map[string]string

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:12])
}

// meaningOf returns a package as JSON, without what cannot change a result.
func meaningOf(p *project.Project, name string) []byte {
	pkg := &(&project.Project{Packages: []project.Package{*p.Package(name)}}).Clone().Packages[0]
	pkg.File = ""
	for i := range pkg.Variables {
		pkg.Variables[i].Description = ""
	}
	pkg.DropLooks()
	for task := range pkg.AllTasks() {
		task.Retry = nil
	}
	return canonical(project.Compact(pkg))
}

// canonical puts the keys of some JSON in order.
func canonical(data []byte) []byte {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(data))
	if decoder.UseNumber(); decoder.Decode(&value) != nil {
		return data
	}
	return project.Compact(value)
}

// designOf covers a package, those that it may run, and the connections that they may use, as the environment has them.
func designOf(document engine.Document, name string) design {
	parts, names := design{}, []string{name}
	var all []byte
	for i := 0; i < len(names); i++ {
		meaning := meaningOf(document.Project, names[i])
		parts["the package "+names[i]], all = digestOf(meaning), append(all, meaning...)
		for task := range document.Project.Package(names[i]).AllTasks() {
			for _, other := range project.Names(document.Project.Packages) {
				if task.Kind == control.ExecutePackage.Name && mayName(canonical(task.Settings), "package", other) && !slices.Contains(names, other) {
					names = append(names, other)
				}
			}
		}
	}
	for _, connection := range document.Connections() {
		if mayName(all, "connection", connection.Name) {
			parts["the connection "+connection.Name] = digestOf(canonical(project.Compact(connection)))
		}
	}
	return parts
}

// mayName reports whether some compact JSON has a name, or takes the value of a key from a ${…}.
func mayName(data []byte, key, name string) bool {
	for _, after := range bytes.Split(data, []byte(`"`+key+`":"`))[1:] {
		if value, _, _ := bytes.Cut(after, []byte(`"`)); bytes.Contains(value, []byte("${")) {
			return true
		}
	}
	return bytes.Contains(data, project.Compact(name))
}

// differences lists the keys that two maps disagree on.
func differences(a, b map[string]string) (keys []string) {
	both := map[string]string{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	for _, key := range slices.Sorted(maps.Keys(both)) {
		if a[key] != b[key] {
			keys = append(keys, key)
		}
	}
	return keys
}
