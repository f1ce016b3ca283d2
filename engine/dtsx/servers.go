package dtsx

import (
	"cmp"
	"slices"
	"strings"

	"sluice/engine/connect/excel"
	"sluice/engine/connect/postgres"
	"sluice/engine/connect/server"
	"sluice/engine/connect/smtp"
	"sluice/engine/connect/sqlite"
	"sluice/engine/connect/sqlserver"
	"sluice/engine/flow"
	"sluice/engine/spec"
	"sluice/project"
)

var (
	pairPattern = lazyPattern(`(?:^|;)\s*([^=;]+?)\s*=\s*(?:"([^"]*)"|'([^']*)'|\{([^}]*)\}|([^;]*))`)
	forSQL      = lazyPattern(`(?i)^(sqloledb|sqlncli|msoledbsql)|sql server|sql native client|sqlclient|^ado\.net:sql$`)
	forAccess   = lazyPattern(`(?i)^microsoft\.(ace|jet)\.`)
	forPostgres = lazyPattern(`(?i)postgres|npgsql|^pgnp`)
)

// pairIn returns the value of the first of some keys that a connection string has.
func pairIn(text string, keys ...string) string {
	for _, match := range pairPattern().FindAllStringSubmatch(text, -1) {
		for _, key := range keys {
			if value := strings.TrimSpace(strings.Join(match[2:], "")); strings.EqualFold(match[1], key) && value != "" {
				return value
			}
		}
	}
	return ""
}

// connectionString returns the manager's, with a hole for each part that an expression gives.
func (p *part) connectionString() *template {
	t := &template{}
	if text := p.take("ConnectionString"); text != "" {
		p.unfold(t, text, func(v *value) bool {
			whole := strings.Contains(v.saved, "=") && !v.assigned
			if whole {
				p.ask("its connection string came from %s; it now has that value in parameters of its own, so change those instead", v.qualified)
			}
			return whole
		}, 0)
		if strings.Contains(t.text, "=") {
			return t
		}
		if v := t.lone(t.text); v == nil || v.assigned {
			p.refuse("its whole connection string is worked out during the run, and Sluice's is a URL")
		} else {
			p.ask("its connection string came from %s, which has no value here; it now has the one that the package was saved with", v.qualified)
		}
	}
	return &template{text: p.element.data().attr("ConnectionString")}
}

// database converts a manager that has a provider or driver, which may also be Excel's.
func (p *part) database(name string) (*flow.ConnectionKind, any) {
	t := p.connectionString()
	if p.take("RetainSameConnection") != "" {
		// Whatever relies on that must go on working.
		p.element.data().set("Retain", "True")
	}
	driver := cmp.Or(pairIn(t.text, "provider", "driver"), p.element.attr("CreationName"))
	switch {
	case strings.Contains(strings.ToLower(pairIn(t.text, "extended properties")), "excel") || p.element.attr("CreationName") == "EXCEL":
		return excel.ConnectionKind, p.workbook(name, t)
	case forSQL().MatchString(driver), driver == "OLEDB":
		return sqlserver.ConnectionKind, p.address(sqlserver.Product, t, name)
	case forPostgres().MatchString(driver):
		return postgres.ConnectionKind, p.address(postgres.Product, t, name)
	case forAccess().MatchString(driver) && slices.Contains([]string{".mdb", ".accdb"}, extension(pairIn(t.text, "data source"))):
		p.ask("Sluice cannot open %s; copy its tables into a SQLite database, and point the connection at that", baseName(pairIn(t.text, "data source")))
		return sqlite.ConnectionKind, &sqlite.Settings{Path: spec.FilePath(embed(p.pathReference("", File, name)))}
	case driver == "ODBC" || strings.Contains(driver, "System.Data.Odbc") || strings.HasPrefix(strings.ToUpper(driver), "MSDASQL"):
		p.refuse("it names an ODBC data source, which tells nothing of its server")
	default:
		p.refuse("Sluice has no driver for %s", strings.SplitN(driver, ",", 2)[0])
	}
	return nil, nil
}

// addressPart returns a part of an address as its URL holds it. Unless a variable gives it, it is the parameter that declare returns.
func (p *part) addressPart(t *template, property, saved string, kind PlaceKind, declare func(string) string) string {
	if text := p.take(property); text != "" {
		t = &template{}
		p.unfold(t, text, func(*value) bool { return false }, 0)
		saved = t.text
	}
	if holePattern().MatchString(saved) {
		t.lone(saved).holds(kind)
		return t.fill(saved)
	}
	return declare(saved)
}

func (p *part) address(product *server.Product, t *template, name string) *server.Settings {
	// The driver's own reading gives the options. A string that names no server has none worth keeping.
	pasted, _ := product.Paste(strings.ReplaceAll(t.text, removed, "x"))
	a := server.Address{Options: server.Options{}.Over(pasted.Options)}
	delete(a.Options, product.AppKey)
	host := pairIn(t.text, "data source", "server", "host", "address", "servername")
	if port := pairIn(t.text, "port"); port != "" {
		host += ":" + port
	}
	if strings.HasPrefix(strings.ToLower(host), "(localdb)") {
		p.ask("Sluice cannot reach LocalDB; point it at a server that listens on TCP")
	}
	a.Host = p.addressPart(t, "ServerName", host, Server, func(host string) string { return "${" + p.serverFor(host, name) + "}" })
	database := pairIn(t.text, "initial catalog", "database")
	a.Database = p.addressPart(t, "InitialCatalog", database, Database, func(database string) string {
		if database == "" && host != "" {
			return ""
		}
		return "${" + p.placeFor(database, Database, cmp.Or(database, name)) + "}"
	})
	p.take("Password")
	user := pairIn(t.text, "user id", "uid", "user", "username")
	if given, isText := nth(tokenize(p.expressions["UserName"]), 0).literal(); isText && len(tokenize(p.expressions["UserName"])) == 1 {
		user, p.expressions["UserName"] = given, ""
	}
	if a.Options["authenticator"] != "" || holePattern().MatchString(user) {
		user = strings.Join(holePattern().FindAllString(user, 1), "")
	}
	if product == sqlserver.Product && user == "" && a.Options["fedauth"] == "" && p.expressions["UserName"] == "" {
		a.Options["authenticator"] = "winsspi"
	}
	login := p.loginFor(cmp.Or(host, name), user, a.Options["authenticator"])
	if a.User = p.addressPart(t, "UserName", user, "", func(string) string { return "${" + login.Parameter + "}" }); login.Authenticator != "" {
		a.Options["authenticator"] = "${" + login.Authenticator + "}"
	} else {
		p.ask("no password is carried over; enter it in the designer, or set the parameter %s to the environment variable that holds it", login.PasswordEnv)
	}
	// A part that is still an expression may hold what a URL would escape.
	parts := strings.NewReplacer("zhost", a.Host, "zuser", a.User, "zbase", a.Database)
	if a.Host, a.User = "zhost", "zuser"; a.Database != "" {
		a.Database = "zbase"
	}
	return &server.Settings{URL: t.fillHoles(parts.Replace(product.Format(a))), PasswordEnv: "${" + login.PasswordEnv + "}"}
}

// serverFor returns the parameter for a server. That of a connection which names none is its own.
func (m *importer) serverFor(host, connection string) string {
	if host == "" {
		return m.placeFor(host, Server, connection)
	}
	return m.placeFor(hostName(host), Server, "server")
}

// hostName spells SQL Server's short names for this computer as any driver knows it.
func hostName(host string) string {
	if host == "." || strings.EqualFold(host, "(local)") {
		return "localhost"
	}
	return host
}

// loginFor returns the parameters by which a user logs in to a server.
func (m *importer) loginFor(host, user, authenticator string) *Place {
	if host = hostName(host); holePattern().MatchString(host) {
		host = "the server that a variable names"
	}
	if holePattern().MatchString(user) {
		user = ""
	}
	key := placeKey{Login, strings.ToLower(host + "\x00" + user + "\x00" + authenticator)}
	if m.places[key] == nil {
		place := &Place{Kind: Login, Original: user, Server: printable(host)}
		place.Parameter = m.addParameter("user", &project.Literal{Text: user}, "The login for "+place.Server)
		if authenticator != "" {
			place.Authenticator = m.addParameter("authenticator", &project.Literal{Text: authenticator}, "Empty for a SQL Server login")
		}
		place.PasswordEnv = m.addParameter("password_env", &project.Literal{}, "The environment variable with the password, or empty for the keyring")
		m.addPlace(key, place)
	}
	return m.places[key]
}

func (p *part) mailServer() (*flow.ConnectionKind, any) {
	t := p.connectionString()
	host := pairIn(t.text, "smtpserver")
	// SSIS knows no other port.
	url := "smtp://" + p.addressPart(t, "SmtpServer", host, Server, func(host string) string { return "${" + p.placeFor(host+":25", Server, "mail_server") + "}" })
	if isTrue(pairIn(t.text, "enablessl")) {
		url += "?encrypt=true"
	} else {
		p.ask("SSIS sent mail unencrypted; Sluice encrypts it, unless the server is on this computer or the connection says otherwise")
	}
	if isTrue(pairIn(t.text, "usewindowsauthentication")) {
		p.ask("it logged in as the Windows user, which Sluice cannot; give the connection a user if the server needs one")
	}
	return smtp.ConnectionKind, &server.Settings{URL: url}
}

// standIn returns the settings for a connection of which only the kind is known, or nil if that is too little.
func (p *part) standIn(kind *flow.ConnectionKind, name string) any {
	switch kind {
	case sqlserver.ConnectionKind:
		return p.address(sqlserver.Product, &template{}, name)
	case excel.ConnectionKind:
		return &excel.Settings{Path: spec.FilePath(embed(p.pathReference("", File, name)))}
	}
	return nil
}
