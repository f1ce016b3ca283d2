//go:build unix && !linux

package process

import "syscall"

// dieWithThread does nothing, as macOS has no way to.
func dieWithThread(*syscall.SysProcAttr) {}
