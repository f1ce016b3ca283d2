//go:build unix && !linux

package atomicfile

import "os"

// keepACL leaves all to the mode: reading an ACL here takes the C library.
func keepACL(*os.File, string, bool) (none bool) { return true }

func isMounted(string) bool { return false }
