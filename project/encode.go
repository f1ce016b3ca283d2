package project

import (
	"bytes"
	"encoding/json"
	"fmt"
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

// Encode returns the text of the project's file. An object or list of plain
// values takes one line, so that a column or path is one line of a diff.
func (p *Project) Encode() []byte {
	decoder := json.NewDecoder(bytes.NewReader(Compact(p)))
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
