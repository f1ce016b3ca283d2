package engine_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"
)

// limits has the constant behind each row of docs/limits.md, in order, with the folder of its package.
var limits = strings.Fields(`
	../project.mostFileBytes ../project.mostItems ../project.mostNamed ../project.mostComponents ../project.mostNesting
	control.mostCallDepth control.mostCalledTasks flow.mostBytes

	expr.MaxDepth expr.longestText expr.longestRepeat control.mostDerivedBytes column.MaxPrecision
	control.mostRows control.mostRetries control.mostCaptured control.mostMailBytes

	connect/heading.MostColumns connect/flatfile.maxRecord connect/flatfile.headSize
	connect/excel.mostStreamedBytes connect/excel.mostHeldBytes connect/excel.mostDecodedBytes connect/excel.mostTexts
	connect/excel.mostTokenBytes connect/excel.mostRowBytes connect/excel.mostHeldCells
	connect/xmlfile.mostDepth connect/xmlfile.mostValueBytes connect/filecolumn.mostBytes connect/cache.mostHeaderBytes

	dtsx.mostFileBytes dtsx.mostBytes dtsx.mostFiles dtsx.mostElements dtsx.mostDepth dtsx.mostParts`)

// constantOf reads a constant from the source, since few are exported.
func constantOf(t *testing.T, qualified string) (value string) {
	name := filepath.Ext(qualified)[1:]
	paths, _ := filepath.Glob(strings.TrimSuffix(qualified, "."+name) + "/*.go")
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			declared, ok := node.(*ast.ValueSpec)
			if !ok || strings.HasSuffix(path, "_test.go") {
				continue
			}
			if i := slices.IndexFunc(declared.Names, func(each *ast.Ident) bool { return each.Name == name }); i >= 0 {
				evaluated, err := types.Eval(token.NewFileSet(), nil, token.NoPos, types.ExprString(declared.Values[i]))
				if err != nil {
					t.Fatalf("%s: %v", qualified, err)
				}
				return evaluated.Value.ExactString()
			}
		}
	}
	return "not declared"
}

func TestTheManualStatesTheLimitsOfTheCode(t *testing.T) {
	page, err := os.ReadFile("../docs/limits.md")
	rows := regexp.MustCompile(`(?m)^\| (.*) \| (\d.*) \|\r?$`).FindAllStringSubmatch(string(page), -1)
	if err != nil || len(rows) != len(limits) {
		t.Fatalf("the page has %d limits, and the list %d (%v)", len(rows), len(limits), err)
	}
	for i, row := range rows {
		stated, _ := humanize.ParseBytes(row[2])
		if value := constantOf(t, limits[i]); value != strconv.FormatUint(stated, 10) {
			t.Errorf("%s: the page says %s, and %s is %s", row[1], row[2], limits[i], value)
		}
	}
}
