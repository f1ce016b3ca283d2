//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// family is a program with all that it starts: its process group.
type family struct{ cmd *exec.Cmd }

func start(cmd *exec.Cmd) (family, error) {
	f := family{cmd}
	// A session of its own also keeps it from waiting for an answer at the terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithThread(cmd.SysProcAttr)
	cmd.Cancel = func() error { return f.signal(syscall.SIGTERM) }
	return f, cmd.Start()
}

func (f family) signal(signal syscall.Signal) error { return syscall.Kill(-f.cmd.Process.Pid, signal) }

func (f family) kill() { _ = f.signal(syscall.SIGKILL) }

func (family) release() {}
