package process

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// family is a program with all that it starts: a job object.
type family struct{ job windows.Handle }

func start(cmd *exec.Cmd) (f family, err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if isBatch(cmd.Path) {
		if cmd.SysProcAttr.CmdLine, err = batchLine(cmd.Path, cmd.Args[1:]); err != nil {
			return f, err
		}
		system, err := windows.GetSystemDirectory()
		if err != nil {
			return f, err
		}
		cmd.Path = filepath.Join(system, "cmd.exe")
	}
	if f.job, err = windows.CreateJobObject(nil, nil); err != nil {
		return f, err
	}
	// A killed run's handles are closed for it.
	f.limit(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE)
	cmd.Cancel = func() error {
		f.kill()
		return cmd.Process.Kill()
	}
	if err := cmd.Start(); err != nil {
		f.release()
		return f, err
	}
	// This fails if the program has already ended.
	_ = cmd.Process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(f.job, windows.Handle(handle)) })
	return f, nil
}

func (f family) kill() { _ = windows.TerminateJobObject(f.job, 1) }

// release lets what the program has left running go on.
func (f family) release() {
	f.limit(0)
	_ = windows.CloseHandle(f.job)
}

func (f family) limit(flags uint32) {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = flags
	// The call takes the address as a number, so the stack must not move under it.
	var pinner runtime.Pinner
	pinner.Pin(&limits)
	defer pinner.Unpin()
	_, _ = windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
}
