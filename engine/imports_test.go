package engine_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers lists the module from the bottom up. A package belongs to the longest
// entry that it is or lies under, and may import only earlier layers and its own entry.
var layers = [][]string{
	{"project"},
	{"engine/column"},
	{"engine/expr", "engine/key", "engine/spill"},
	{"engine/spec"},
	{"engine/scope"},
	{"engine/flow"},
	{"engine/lookup", "engine/transform"},
	{"engine/connect"},
	{"engine/control"},
	{"engine"},
	{"engine/dtsx", "engine/enginetest", "engine/history", "engine/reference", "samples"},
	{"assets"},
	{"ui"},
	{"cmd"},
}

func layerOf(path string) (level int, entry string) {
	for i, layer := range layers {
		for _, name := range layer {
			if strings.HasPrefix(path+"/", "sluice/"+name+"/") && len(name) > len(entry) {
				level, entry = i, name
			}
		}
	}
	return level, entry
}

// listed returns, for the packages that link no GUI library, a field of go list by package.
func listed(t *testing.T, field string) map[string][]string {
	output, err := exec.Command("go", "list", "-f", "{{.ImportPath}} {{join ."+field+` " "}}`,
		"./...", "../project/...", "../samples", "../cmd/sluice").Output()
	if err != nil {
		t.Fatal(err)
	}
	lists := map[string][]string{}
	for line := range strings.Lines(string(output)) {
		words := strings.Fields(line)
		lists[words[0]] = words[1:]
	}
	return lists
}

func TestOnlyTheDesignerLinksFyne(t *testing.T) {
	for pkg, dependencies := range listed(t, "Deps") {
		if slices.ContainsFunc(dependencies, func(path string) bool { return strings.Contains(path, "fyne") }) {
			t.Errorf("%s depends on Fyne", pkg)
		}
	}
}

func TestImportsPointOneWay(t *testing.T) {
	for pkg, imports := range listed(t, "Imports") {
		level, entry := layerOf(pkg)
		if entry == "engine" && pkg != "sluice/engine" {
			t.Errorf("%s has no layer; add it to the list", pkg)
		}
		for _, imported := range imports {
			if theirLevel, theirEntry := layerOf(imported); theirEntry != "" && theirEntry != entry && theirLevel >= level {
				t.Errorf("%s must not import %s", pkg, imported)
			}
		}
	}
}
