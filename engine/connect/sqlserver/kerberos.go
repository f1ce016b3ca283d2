package sqlserver

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/go-krb5/krb5/client"
	krbconfig "github.com/go-krb5/krb5/config"
	"github.com/go-krb5/krb5/credentials"
	"github.com/go-krb5/krb5/keytab"
	"github.com/go-krb5/krb5/spnego"
	"github.com/microsoft/go-mssqldb/integratedauth"
	"github.com/microsoft/go-mssqldb/msdsn"

	"sluice/engine/connect/server"
)

// kerberosLogin takes the place of the driver's, which cuts the last letter off
// a short host name, and logs in with anyone's ticket when a user is named.
type kerberosLogin struct {
	// principal is who logs in, and service the name that the server has in Kerberos.
	principal, service string
	client             *client.Client
}

func newKerberos(config msdsn.Config) (integratedauth.IntegratedAuthenticator, error) {
	path := cmp.Or(config.Parameters["krb5-configfile"], os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf")
	realms, err := krbconfig.Load(path)
	if err != nil {
		return nil, server.Diagnosef("Kerberos's configuration cannot be read; mend it, or name another file (krb5-configfile in the URL): %v", err)
	}
	// Active Directory's tickets are too big for UDP.
	realms.LibDefaults.UDPPreferenceLimit = 1
	realms.LibDefaults.DNSLookupKDC = config.Parameters["krb5-dnslookupkdc"] != "false"
	login := &kerberosLogin{service: config.ServerSPN}
	if config.Parameters[msdsn.ServerSpn] == "" {
		login.service = canonicalService(login.service, net.LookupCNAME)
	}
	if login.client, err = kerberosClient(config, realms); err != nil {
		return nil, err
	}
	login.principal = login.client.Credentials.UserName() + "@" + login.client.Credentials.Realm()
	return login, nil
}

// canonicalService replaces an alias in MSSQLSvc/host:port, since a service is registered under its host's own name.
func canonicalService(service string, lookUp func(host string) (string, error)) string {
	class, address, _ := strings.Cut(service, "/")
	host, port, err := net.SplitHostPort(address)
	if err == nil {
		host, err = lookUp(strings.ToLower(host))
	}
	if err != nil {
		return service
	}
	return class + "/" + net.JoinHostPort(strings.TrimSuffix(host, "."), port)
}

// kerberosClient takes the password, or else a keytab that was named, the user's ticket, or the default keytab.
func kerberosClient(config msdsn.Config, realms *krbconfig.Config) (*client.Client, error) {
	user, realm, _ := strings.Cut(config.User, "@")
	if realm = cmp.Or(config.Parameters["krb5-realm"], realm, realms.LibDefaults.DefaultRealm); user != "" && realm == "" {
		return nil, server.Diagnosef("Kerberos has no default realm; write the user as %s@REALM", user)
	}
	if user != "" && config.Password != "" {
		return client.NewWithPassword(user, realm, config.Password, realms, client.DisablePAFXFAST(true)), nil
	}
	keys := config.Parameters["krb5-keytabfile"]
	if keys == "" {
		holder, err := ticketHolder(config, realms)
		if err == nil && user != "" && (!strings.EqualFold(holder.Credentials.UserName(), user) || !strings.EqualFold(holder.Credentials.Realm(), realm)) {
			err = server.Diagnosef("the Kerberos ticket is that of %s@%s, not %s@%s; run kinit as that user, or give the password", holder.Credentials.UserName(), holder.Credentials.Realm(), user, realm)
		}
		if keys = defaultKeytab(realms); user == "" || keys == "" || err == nil && holder.Login() == nil {
			return holder, err
		}
	}
	if user == "" {
		return nil, server.Diagnosef("name the user whose key the keytab %s holds", keys)
	}
	table, err := keytab.Load(keys)
	if err != nil {
		return nil, server.Diagnosef("the keytab %s cannot be read: %v", keys, withoutBytes(err))
	}
	return client.NewWithKeytab(user, realm, table, realms, client.DisablePAFXFAST(true)), nil
}

// withoutBytes hides why a keytab cannot be parsed, since the library quotes its keys.
func withoutBytes(err error) any {
	if _, unopened := errors.AsType[*fs.PathError](err); unopened {
		return errors.Unwrap(err)
	}
	return "it is not a keytab"
}

func defaultKeytab(realms *krbconfig.Config) string {
	for _, name := range []string{os.Getenv("KRB5_KTNAME"), realms.LibDefaults.DefaultClientKeytabName, realms.LibDefaults.DefaultKeytabName} {
		path := strings.TrimPrefix(name, "FILE:")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// ticketHolder returns a client with the ticket that kinit left in a file.
func ticketHolder(config msdsn.Config, realms *krbconfig.Config) (*client.Client, error) {
	path := cmp.Or(config.Parameters["krb5-credcachefile"], strings.TrimPrefix(os.Getenv("KRB5CCNAME"), "FILE:"), fmt.Sprintf("/tmp/krb5cc_%d", os.Getuid()))
	if store, _, _ := strings.Cut(path, ":"); slices.Contains([]string{"KEYRING", "KCM", "DIR", "API", "MSLSA", "MEMORY"}, store) {
		return nil, server.Diagnosef("Kerberos tickets can be read only from a file, and yours are in %s; set KRB5CCNAME to a file and run kinit again", path)
	}
	if tickets, err := credentials.LoadCCache(path); err == nil {
		if holder, err := client.NewFromCCache(tickets, realms, client.DisablePAFXFAST(true)); err == nil {
			return holder, nil
		}
	}
	return nil, server.Diagnosef("there is no Kerberos ticket in %s; run kinit, or give a user with a password or keytab", path)
}

// InitialBytes gets a ticket for the server.
func (k *kerberosLogin) InitialBytes() ([]byte, error) {
	if err := k.client.Login(); err != nil {
		return nil, k.explain(err)
	}
	token, err := spnego.SPNEGOClient(k.client, k.service).InitSecContext()
	if err != nil {
		return nil, k.explain(err)
	}
	return token.Marshal()
}

// NextBytes has nothing to add: the server's verdict follows its token.
func (*kerberosLogin) NextBytes([]byte) ([]byte, error) { return nil, nil }

// Free forgets the tickets.
func (k *kerberosLogin) Free() { k.client.Destroy() }

// explain reads an error's text, because the library passes on no more than that.
func (k *kerberosLogin) explain(err error) error {
	text, realm := err.Error(), k.client.Credentials.Realm()
	has := func(signs ...string) bool {
		return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(text, sign) })
	}
	switch {
	case has("KDC_ERR_PREAUTH_FAILED", "password/keytab incorrect"):
		return server.Diagnosef("Kerberos refused the login of %s; check the password or keytab", k.principal)
	case has("KDC_ERR_C_PRINCIPAL_UNKNOWN"):
		return server.Diagnosef("Kerberos knows no user %s; check the name", k.principal)
	case has("KDC_ERR_CLIENT_REVOKED", "KDC_ERR_KEY_EXPIRED"):
		return server.Diagnosef("the account %s is locked or disabled, or its password has expired", k.principal)
	case has("KDC_ERR_S_PRINCIPAL_UNKNOWN"):
		return server.Diagnosef("Kerberos knows no service %s; connect by the server's full name, or give the name that it is registered under (serverspn in the URL)", k.service)
	case has("KRB_AP_ERR_SKEW", "clock skew"):
		return server.Diagnosef("this computer's clock is too far from that of the Kerberos server; set it right")
	case has("no valid existing session", "KRB_AP_ERR_TKT_EXPIRED"):
		return server.Diagnosef("the Kerberos ticket of %s has expired; run kinit again", k.principal)
	case has("matching key not found"):
		return server.Diagnosef("the keytab has no key for %s", k.principal)
	case has("Networking_Error", "defined KDCs"):
		return server.Diagnosef("no Kerberos server of the realm %s can be reached; check the realm, which is usually in capitals, its kdc in krb5.conf, and the network or VPN", realm)
	}
	return server.Diagnosef("the Kerberos login of %s failed: %s", k.principal, text)
}
