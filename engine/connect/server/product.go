// Package server is what connections to servers share: their URLs,
// pasted connection strings, passwords, dialling and plain diagnoses. A Product
// supplies what differs between servers.
package server

// Settings configures a connection to a server.
type Settings struct {
	URL         string `json:"url,omitempty" label:"URL" help:"The server, user and options, and any database. Never a password." missing:"name the server"`
	PasswordEnv string `json:"passwordEnv,omitempty" label:"Password variable" help:"The environment variable that holds the password. Without one, the system keyring is asked."`
}

// Product describes the connections to one make of server.
type Product struct {
	Title string
	// Schemes start its URLs. The first is the one that is written.
	Schemes     []string
	DefaultPort string
	// HasInstances is set if a URL's path names an instance. Otherwise it names the database.
	HasInstances bool
	// NoDatabases is set for a server that has none, and so no path in its URL.
	NoDatabases bool
	Parameters  []Parameter
	// TimeoutKey, AuthorityKey and AppKey name the parameters for the seconds that
	// a login may take, the file of trusted authorities and the program's name.
	TimeoutKey, AuthorityKey, AppKey string
	// Methods are the ways to log in, the default first.
	Methods []Method
	// Levels has the parameters that ask for each encryption but Automatic.
	Levels map[Encryption]Options
	// Encryption tells what some options ask for.
	Encryption func(Options) Encryption
	// Translate takes a key of some other driver, folded, if it knows it.
	Translate func(a *Address, key, value string) bool
	// Greets reports whether the first bytes from a server could be this product's.
	Greets func(first []byte) bool
}

// Need says whether a login takes a user or a password.
type Need int

// The needs.
const (
	Never Need = iota
	Optional
	Required
)

// Method is one way to log in.
type Method struct {
	Label string
	// Options are the parameters that select it.
	Options        Options
	User, Password Need
	// UserHint says how the user is written.
	UserHint string
	// Needs names a parameter that it cannot do without, and NeedsLabel is that one's name for people.
	Needs, NeedsLabel string
	// Attended is set if a person must act before the login ends.
	Attended bool
}

// Encryption is how well a connection is protected on the network.
type Encryption int

const (
	// Automatic is Verified, except that a server on this computer may be Plain.
	Automatic Encryption = iota
	// Verified is encrypted, with the certificate and host name checked.
	Verified
	// Unverified is encrypted, perhaps to an impostor.
	Unverified
	// Plain may not be encrypted at all.
	Plain
)

// Method returns the way that an address logs in.
func (p *Product) Method(a Address) Method {
	for _, method := range p.Methods[1:] {
		if a.Options.include(method.Options) {
			return method
		}
	}
	return p.Methods[0]
}

// SetMethod makes an address log in another way.
func (p *Product) SetMethod(a *Address, method Method) {
	for _, other := range p.Methods {
		a.Options.remove(other.Options)
		if other.Needs != method.Needs {
			delete(a.Options, other.Needs)
		}
	}
	a.Options.add(method.Options)
	if method.User == Never {
		a.User = ""
	}
}

// SetEncryption makes an address ask for another encryption.
func (p *Product) SetEncryption(a *Address, level Encryption) {
	for _, options := range p.Levels {
		a.Options.remove(options)
	}
	a.Options.add(p.Levels[level])
	if level == Unverified || level == Plain {
		delete(a.Options, p.AuthorityKey)
	}
}
