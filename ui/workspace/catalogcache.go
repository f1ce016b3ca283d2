package workspace

import (
	"encoding/json"
	"os"
	"path/filepath"

	"sluice/engine/spec"
	"sluice/project"
	"sluice/project/atomicfile"
)

func (c *Catalog) fileFor(projectPath string) string {
	return filepath.Join(c.cacheFolder, "catalog", digest(projectPath)+".json")
}

// load reads what was remembered for a project. Nothing is lost if it cannot: the catalog asks again.
func (c *Catalog) load(projectPath string) (remembered map[string]spec.Shape) {
	if text, err := os.ReadFile(c.fileFor(projectPath)); err != nil || json.Unmarshal(text, &remembered) != nil {
		return nil
	}
	return remembered
}

// restore starts over for another project.
func (c *Catalog) restore(projectPath string, remembered map[string]spec.Shape) {
	c.endRound()
	c.projectPath, c.answers = projectPath, map[string]*answer{}
	c.allowed, c.allowsAll = map[string]bool{}, false
	for key, shape := range remembered {
		if len(shape.Traits) == 0 || len(shape.Traits) == len(shape.Columns) {
			c.answers[key] = &answer{shape: shape, found: true}
		}
	}
}

// keepFor remembers the answers under the project's new path.
func (c *Catalog) keepFor(projectPath string) {
	c.projectPath = projectPath
	c.store()
}

func (c *Catalog) store() {
	if c.projectPath == "" || c.round == nil {
		return
	}
	shapes := map[string]spec.Shape{}
	for key, known := range c.answers {
		if known.wanted && known.found {
			shapes[key] = known.shape
		}
	}
	file := c.fileFor(c.projectPath)
	c.background(func() func() {
		if os.MkdirAll(filepath.Dir(file), 0o700) == nil {
			_ = atomicfile.Write(file, project.Compact(shapes))
		}
		return func() {}
	})
}
