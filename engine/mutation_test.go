package engine_test

import (
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"sluice/engine/enginetest"
	"sluice/project"
)

var mutants = flag.Int("mutants", 1500, "how many damaged projects to check")

var flowSection = regexp.MustCompile(`(?s)\n-- flow --\n(.*?)\n-- `)

// A fuzzer's changes to bytes seldom get past the JSON, so this moves whole values among the projects of the cases.
func TestAProjectWithAnyValuesInAnyPlacesIsCheckedWithoutAFault(t *testing.T) {
	f := enginetest.New(t)
	cases, _ := filepath.Glob("testdata/*/*.txt")
	var projects [][]byte
	byKey, keys := map[string][]any{}, []string{}
	for _, path := range cases {
		text, err := os.ReadFile(path)
		if sketch := flowSection.FindSubmatch(text); err == nil && sketch != nil {
			projects = append(projects, project.Compact(f.Flow(string(sketch[1])).Project))
			_, objects := objectsOf(t, projects[len(projects)-1])
			for _, object := range objects {
				for _, key := range slices.Sorted(maps.Keys(object)) {
					byKey[key], keys = append(byKey[key], object[key]), append(keys, key)
				}
			}
		}
	}
	odd := []any{nil, "", " ", "${", "${nothing}", "0", -1, 1e18, "9223372036854775807", "\x00", []any{}, []any{map[string]any{}}, []any{""}, map[string]any{}}
	random := rand.New(rand.NewPCG(1, 2))
	for range *mutants {
		root, objects := objectsOf(t, projects[random.IntN(len(projects))])
		for range 1 + random.IntN(3) {
			object := objects[random.IntN(len(objects))]
			own := append(slices.Sorted(maps.Keys(object)), keys[random.IntN(len(keys))])
			key := own[random.IntN(len(own))]
			list, _ := object[key].([]any)
			switch choice := random.IntN(6); {
			case choice == 0:
				delete(object, key)
			case choice == 1:
				object[key] = odd[random.IntN(len(odd))]
			case choice == 2 && len(list) > 0:
				object[key] = append(slices.Clone(list), list[random.IntN(len(list))])[random.IntN(2):]
			case choice == 3:
				// A value from the same project can name its components and columns.
				if value, has := objects[random.IntN(len(objects))][key].(string); has {
					object[key] = value
				}
			default:
				object[key] = byKey[key][random.IntN(len(byKey[key]))]
			}
		}
		if parsed, err := project.Parse(project.Compact(root)); err == nil {
			checkAnyProject(t, parsed)
		}
	}
}

// objectsOf returns the value of some JSON, and all the objects in that.
func objectsOf(t *testing.T, text []byte) (root any, objects []map[string]any) {
	if err := json.Unmarshal(text, &root); err != nil {
		t.Fatal(err)
	}
	for pending := []any{root}; len(pending) > 0; pending = pending[1:] {
		switch value := pending[0].(type) {
		case []any:
			pending = append(pending, value...)
		case map[string]any:
			objects = append(objects, value)
			for _, key := range slices.Sorted(maps.Keys(value)) {
				pending = append(pending, value[key])
			}
		}
	}
	return root, objects
}
