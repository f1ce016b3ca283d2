package project

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Compact returns value as JSON without spaces, leaving <, > and & readable.
// It is for the types of this module, which always encode.
func Compact(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("project: cannot encode %T: %v", value, err))
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n"))
}

// Indented is Compact with a line for each value, and a line end.
func Indented(value any) []byte {
	var text bytes.Buffer
	// What Compact gives is valid.
	_ = json.Indent(&text, Compact(value), "", "  ")
	return append(text.Bytes(), '\n')
}

// Encode returns the text of the project's file, in which what has a file of its own is only named.
func (p *Project) Encode() []byte {
	listed := *p
	listed.Packages = slices.Clone(p.Packages)
	for i, pkg := range listed.Packages {
		if pkg.File != "" {
			listed.Packages[i] = Package{File: pkg.File}
		}
	}
	listed.Environments = nil
	for _, each := range p.Environments {
		listed.Environments = append(listed.Environments, Environment{Name: each.Name})
	}
	return pretty(listed)
}

// pretty gives an object or list of plain values one line, so that a column or path is one line of a diff.
func pretty(value any) []byte {
	decoder := json.NewDecoder(bytes.NewReader(Compact(value)))
	decoder.UseNumber()
	text, _ := layOut(decoder, "")
	return []byte(text + "\n")
}

const longestOneLiner = 100

// layOut formats the next value of valid JSON, and says whether it is a scalar.
func layOut(decoder *json.Decoder, indent string) (text string, scalar bool) {
	token, _ := decoder.Token()
	opener, nested := token.(json.Delim)
	if !nested {
		return string(Compact(token)), true
	}
	inner := indent + "  "
	var items []string
	flat := true
	for decoder.More() {
		key := ""
		if opener == '{' {
			key, _ = layOut(decoder, inner)
			key += ": "
		}
		value, scalar := layOut(decoder, inner)
		items = append(items, key+value)
		flat = flat && scalar
	}
	closer, _ := decoder.Token()
	if line := strings.Join(items, ", "); flat && len(line) <= longestOneLiner {
		return fmt.Sprintf("%s%s%s", opener, line, closer), false
	}
	return fmt.Sprintf("%s\n%s%s\n%s%s", opener, inner, strings.Join(items, ",\n"+inner), indent, closer), false
}
