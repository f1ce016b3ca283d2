package reference

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the generated files under docs")

func TestDocsAreCurrent(t *testing.T) {
	generated := map[string][]byte{"components.md": Manual()}
	for _, file := range Files {
		generated["schema/"+file+".schema.json"] = schemaText(t, file)
	}
	for name, want := range generated {
		path := filepath.Join("..", "..", "docs", name)
		if *update {
			if err := os.WriteFile(path, want, 0o666); err != nil {
				t.Fatal(err)
			}
		} else if got, _ := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("docs/%s is out of date; run make docs", name)
		}
	}
}

func TestEveryKindAndSettingIsExplained(t *testing.T) {
	for _, row := range regexp.MustCompile(`(?m)^.*(\|  \||: )$`).FindAll(Manual(), -1) {
		t.Errorf("it needs a label or help: %s", row)
	}
}

func TestEveryKindHasAHeadingOfItsOwn(t *testing.T) {
	seen := map[string]bool{}
	for _, link := range regexp.MustCompile(`\]\(#.*?\)`).FindAllString(string(Manual()), -1) {
		if seen[link] {
			t.Errorf("two kinds are at %s", link)
		}
		seen[link] = true
	}
}
