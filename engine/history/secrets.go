package history

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"sluice/engine"
	"sluice/engine/column"
	"sluice/engine/control"
	"sluice/engine/spec"
)

// hidden stands in the history for a secret.
const hidden = "(secret)"

var (
	secretValue = regexp.MustCompile(`(?i)(password|pwd|secret|token|api.?key|accountkey|sig)\s*=|://[^/@\s]*:[^/@\s]+@`)
	// assignment is how the log tells of a variable's new value.
	assignment = regexp.MustCompile(`(?s)^set (.+?) to (.*)`)
)

// shortestSought keeps a secret such as "1" from being blanked out of every message.
const shortestSought = 4

// secrets has the values that no file of the history may hold, by their parameter's name or by $ and their environment variable's.
type secrets map[string]string

// parametersOf returns the values of a document's parameters as text, with the secret ones hidden, and all its secrets.
func parametersOf(document engine.Document) (map[string]string, secrets) {
	context, _ := document.Context(nil)
	texts, found := map[string]string{}, secrets{}
	for name, value := range context.Values {
		if value == nil {
			continue
		}
		text := string(value.AppendText(nil, 0))
		if texts[name] = text; value.Type.Kind == column.Text && (spec.NamesSecret(name) || secretValue.MatchString(text)) {
			texts[name], found[name] = hidden, text
		}
	}
	// A program that a task runs may print a password.
	for _, connection := range context.Declared {
		var settings struct{ PasswordEnv string }
		if json.Unmarshal(connection.Settings, &settings) == nil && settings.PasswordEnv != "" {
			name, _ := context.Values.Expand(settings.PasswordEnv)
			found["$"+name] = os.Getenv(name)
		}
	}
	return texts, found
}

// replacer puts something in the place of each secret, the longest first.
func (s secrets) replacer(with func(name string) string) func(string) string {
	var pairs []string
	for _, name := range slices.SortedFunc(maps.Keys(s), func(a, b string) int { return len(s[b]) - len(s[a]) }) {
		if len(s[name]) >= shortestSought {
			pairs = append(pairs, s[name], with(name))
		}
	}
	return strings.NewReplacer(pairs...).Replace
}

// marker stands for a secret in a journal, from which a resumed run puts its own value back.
func marker(name string) string { return "\x00" + name + "\x00" }

func (s secrets) unmarker() func(string) string {
	var pairs []string
	for name, value := range s {
		pairs = append(pairs, marker(name), value)
	}
	return strings.NewReplacer(pairs...).Replace
}

// Cleansed is the run's Report without its secrets, for a log that is mailed or kept.
func (r *Recording) Cleansed() *control.Report {
	report := r.Report()
	r.secrets.cleanse(report)
	return report
}

// cleanse takes the secrets out of a snapshot.
func (s secrets) cleanse(report *control.Report) {
	hideAssigned := func(problem *spec.Problem) {
		if set := assignment.FindStringSubmatch(problem.Message); set != nil && (spec.NamesSecret(set[1]) || s.mayBeIn(set[2])) {
			problem.Message = "set " + set[1] + " to " + hidden
		}
	}
	for i := range report.Log {
		hideAssigned(&report.Log[i].Problem)
	}
	for i := range report.Problems {
		hideAssigned(&report.Problems[i])
	}
	report.ChangeTexts(s.replacer(func(string) string { return hidden }))
}

// mayBeIn reports whether a value, which the log may have cut short, has the start of a secret.
func (s secrets) mayBeIn(value string) bool {
	for _, secret := range s {
		if len(secret) >= shortestSought && strings.Contains(value, secret[:shortestSought]) {
			return true
		}
	}
	return secretValue.MatchString(value)
}
