package dtsx

import (
	"regexp"
	"strings"

	"sluice/engine/spec"
)

// removed stands where a password was. It is no valid SQL, so a statement that needs the password fails.
const removed = "<password removed>"

// addressKey is a key that marks a text as a connection string.
const addressKey = `\s*(data source|server|host|provider|dsn|driver|user id|uid|initial catalog|database|accountname)\s*=`

var (
	notSecret = lazyPattern(`(?i)(path|file|folder|query|sql|table|column|url|uri|endpoint|delimiters?|defaultcredentials)$`)
	// hintsAtSecret spares most texts the slower patterns.
	hintsAtSecret    = []string{"passw", "pwd", "key=", "://", "secret", "token=", "sig=", " -p", " /p"}
	connectionString = lazyPattern(`(?i)(^|["'])` + addressKey + `[^;]*;|;` + addressKey)
	secretPair       = lazyPattern(`(?i)((?:^|[;"'])\s*(?:[\w ]+:database )?(?:password|pwd|accountkey)\s*=\s*)(?:\\"[^"]*\\"|"(?:[^"\s+]|"")(?:[^"]|"")*"|` +
		// In an expression, a quote that is followed by + ends the string, and what it opened is filled from elsewhere.
		`'(?:[^'"]|"\s*[^\s+'])*"?'|\{(?:[^}"]|"\s*[^\s+}]|\}\})*"?\}|[\\'{]*[^;"\r\n\\'{][^;"\r\n]*)`)
	secretInSQL   = lazyPattern(`(?i)((?:\b(?:with|by)\s+password|\bold_password|@\w*password|[\s,]secret)\s*=\s*)N?'(?:[^'"]|'')+'`)
	secretInURL   = lazyPattern(`(\w://[^\s:/@"]+:)[^\s/@"]+@`)
	secretInQuery = lazyPattern(`(?i)([?&](?:amp;)?\w*(?:password|pwd|secret|token|api_?key|sig)=)[^&\s"'<\\]+`)
	secretInCode  = lazyPattern(`(?i)((?:passw|pwd|secret|api_?key)\w*"?(?:\]\.Value| As String)?\s*[=:,]\s*@?|Credential\(\s*[^,()]+,\s*)"[^"\r\n]+"`)
	// secretInCommand finds the password in a command line of SQL Server's tools.
	secretInCommand = lazyPattern(`((?:\b(?i:sqlcmd|bcp|osql)\b|(?:^|[\s"])[-/]U[ "]+)[^\r\n]*?\s[-/]P(?:assword)? *)(?:\\"[^"]+\\"|"[^"\s+][^"\s]*"|[^\s'"\\]+)`)
)

func namesSecret(name string) bool { return spec.NamesSecret(name) && !notSecret().MatchString(name) }

// removeSecrets empties whatever is marked or named as a secret, before anything else sees the document.
func removeSecrets(root *element) {
	// A document repeats a few names very often.
	known := map[string]bool{}
	isSecret := func(name string) bool {
		if _, seen := known[name]; !seen {
			known[name] = namesSecret(name)
		}
		return known[name]
	}
	for e := range root.walk() {
		named := e.name != "PropertyExpression" && (isSecret(e.attr("name")+e.attr("Name")) || isSecret(e.name))
		if isTrue(e.attr("Sensitive")) || e.name == "EncryptedData" {
			e.children, e.content = nil, ""
		} else if named || e.name == "BinaryItem" {
			e.content = ""
		}
		e.content = withoutPasswords(e.content)
		for i := range e.attributes {
			attribute := &e.attributes[i]
			if name := attribute.Name.Local; isSecret(name) {
				attribute.Value = ""
			} else if !strings.HasSuffix(name, "Id") {
				attribute.Value = withoutPasswords(attribute.Value)
			}
		}
	}
}

// withoutPasswords takes them out of connection strings, URLs, command lines and the SQL that makes logins.
func withoutPasswords(text string) string {
	lower := strings.ToLower(text)
	for _, hint := range hintsAtSecret {
		if strings.Contains(lower, hint) {
			if connectionString().MatchString(text) {
				text = secretPair().ReplaceAllString(text, "${1}"+removed)
			}
			for _, pattern := range []*regexp.Regexp{secretInQuery(), secretInSQL(), secretInCommand()} {
				text = pattern.ReplaceAllString(text, "${1}"+removed)
			}
			return secretInURL().ReplaceAllString(text, "${1}"+removed+"@")
		}
	}
	return text
}

// reportRemoved says so if a password was taken out of a text that the result uses.
func (p *part) reportRemoved(text, what string) {
	if strings.Contains(text, removed) {
		p.ask("a password was taken out of %s, at %s", what, removed)
	}
}

// passwordParameter declares one with no value, to stand where a password was.
func (p *part) passwordParameter(what string) string {
	name := p.addParameter(p.place.Task+"_password", nil, "")
	p.ask("%s looked like a password, so it is now the parameter %s, which has no value", what, name)
	return name
}
