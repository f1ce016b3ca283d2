package server

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"sluice/engine/spec"
	"sluice/project/atomicfile"
	"sluice/project/plaintext"
)

// fileSuffix ends the name of a variable that holds the path of a password's file.
const fileSuffix = "_FILE"

// namedPassword returns the password that passwordEnv names: from that variable, or else from its file.
func (t *Target) namedPassword() (string, error) {
	if password, found := os.LookupEnv(t.passwordEnv); found {
		return password, nil
	}
	path := t.passwordFile()
	if path == "" {
		return "", fmt.Errorf("the environment variable %s %w; it should hold the password of %q, or %s name a private file that does",
			t.passwordEnv, spec.ErrNoPassword, t.User, t.passwordEnv+fileSuffix)
	}
	password, err := readPassword(path)
	if err != nil {
		return "", fmt.Errorf("cannot take the password of %q from %s: %w", t.User, path, atomicfile.Cause(err))
	}
	return password, nil
}

// passwordFile returns the file that stands in for an unset variable: the one that NAME_FILE names, or systemd's credential NAME.
func (t *Target) passwordFile() string {
	if _, found := os.LookupEnv(t.passwordEnv); found {
		return ""
	}
	if path := os.Getenv(t.passwordEnv + fileSuffix); path != "" {
		return path
	}
	if folder := os.Getenv("CREDENTIALS_DIRECTORY"); folder != "" {
		return filepath.Join(folder, t.passwordEnv)
	}
	return ""
}

func readPassword(path string) (string, error) {
	const mostBytes = 64 << 10
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular() || info.Size() > mostBytes:
		return "", errors.New("it is not a small, plain file")
	// The group may read it: systemd grants access with an ACL, which shows in the group's bits.
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o007 != 0:
		return "", errors.New("it is open to every user; make it private with chmod 600")
	}
	content, err := os.ReadFile(path)
	if err == nil {
		content, err = plaintext.Decode(content, plaintext.UTF8)
	}
	// Editors add a line end.
	password := strings.TrimRight(string(content), "\r\n")
	switch {
	case err != nil:
		return "", err
	case password == "":
		return "", errors.New("it is empty")
	case strings.ContainsAny(password, "\x00\n"):
		return "", errors.New("it must hold one line of UTF-8 text")
	}
	return password, nil
}
