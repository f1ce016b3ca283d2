package sqlserver

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/microsoft/go-mssqldb/integratedauth"
	driverntlm "github.com/microsoft/go-mssqldb/integratedauth/ntlm"
	"github.com/microsoft/go-mssqldb/msdsn"

	"sluice/engine/connect/server"
)

var errNoDomain = errors.New(`write a Windows user as DOMAIN\user`)

// ntlmV2 is the driver's NTLM, held to version 2. The driver would answer in
// version 1 to any server that asks, and a password is easily recovered from that.
type ntlmV2 struct{ *driverntlm.Auth }

func newNTLM(config msdsn.Config) (integratedauth.IntegratedAuthenticator, error) {
	domain, user, found := strings.Cut(config.User, `\`)
	if !found {
		// The driver tries NTLM for a SQL Server login too, and goes on after an error.
		return nil, errNoDomain
	}
	return ntlmV2{&driverntlm.Auth{Domain: domain, UserName: user, Password: config.Password, Workstation: config.Workstation}}, nil
}

// InitialBytes also asks for the server's name, without which some servers leave out what version 2 needs.
func (n ntlmV2) InitialBytes() ([]byte, error) {
	const flagsAt, requestTarget = 12, 0x04
	message, err := n.Auth.InitialBytes()
	if err == nil {
		message[flagsAt] |= requestTarget
	}
	return message, err
}

// NextBytes answers the server's challenge.
func (n ntlmV2) NextBytes(challenge []byte) ([]byte, error) {
	const flagsAt, extendedSecurity, targetInfo = 20, 0x080000, 0x800000
	const needed = extendedSecurity | targetInfo
	if len(challenge) >= flagsAt+4 && binary.LittleEndian.Uint32(challenge[flagsAt:])&needed != needed {
		return nil, server.Diagnosef("the server asks for NTLM version 1, which gives the password away; have it take NTLMv2, or use Kerberos")
	}
	return n.Auth.NextBytes(challenge)
}
