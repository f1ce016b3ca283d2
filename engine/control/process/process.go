// Package process runs a program with a list of arguments, never through a shell, and ends it with all that it started.
package process

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"sluice/project/atomicfile"
)

// Command is a program to run.
type Command struct {
	// Program is a path that Find returned.
	Program   string
	Arguments []string
	Folder    string
	// Environment has NAME=value for what is added to this process's own.
	Environment    []string
	Input          []byte
	Output, Errors io.Writer
}

// Outcome is how a program ended by itself.
type Outcome struct {
	Code int
	// Lingers is set if something that it started still had its output open, and was not waited for.
	Lingers bool
}

// grace is how long a program has to end when asked, and its children to let go of its output.
const grace = 2 * time.Second

// Find returns the path of a program. A bare name is looked for on the PATH, and a relative path starts at folder.
func Find(program, folder string) (string, error) {
	isBare, beside := filepath.Base(program) == program, filepath.Join(folder, program)
	if !isBare && !filepath.IsAbs(program) {
		program = beside
	}
	path, err := exec.LookPath(program)
	if err == nil {
		return path, nil
	}
	_, absent := os.Stat(beside)
	switch {
	case isBare && absent == nil:
		return "", fmt.Errorf("there is no program %q on the PATH; write ./%s for the one in the project's folder", program, program)
	case strings.Contains(filepath.Base(program), " ") && !errors.Is(err, os.ErrPermission):
		return "", fmt.Errorf("there is no program %q; give just the program here, and its arguments in their list", program)
	case isBare:
		return "", fmt.Errorf("there is no program %q on the PATH", program)
	}
	return "", fmt.Errorf("cannot run %s: %w", program, atomicfile.Cause(errors.Unwrap(err)))
}

// Run waits for the program. If ctx ends first, it ends the program and its children, and returns ctx's error.
func (c Command) Run(ctx context.Context) (Outcome, error) {
	if info, err := os.Stat(c.Folder); err != nil || !info.IsDir() {
		return Outcome{}, fmt.Errorf("there is no folder %s to run in", c.Folder)
	}
	cmd := exec.CommandContext(ctx, c.Program, c.Arguments...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Folder, c.Output, c.Errors, grace
	cmd.Env, cmd.Stdin = append(cmd.Environ(), c.Environment...), bytes.NewReader(c.Input)
	// On Linux the program dies with the thread that starts it, which another goroutine could otherwise take and end.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	family, err := start(cmd)
	if err != nil {
		return Outcome{}, cmp.Or(ctx.Err(), fmt.Errorf("cannot run %s: %w", c.Program, atomicfile.Cause(err)))
	}
	defer family.release()
	err = cmd.Wait()
	switch state := cmd.ProcessState; {
	case ctx.Err() != nil:
		family.kill()
		return Outcome{}, ctx.Err()
	case state == nil:
		return Outcome{}, err
	case !state.Exited():
		return Outcome{}, fmt.Errorf("%s was ended from outside, or crashed (%s)", filepath.Base(c.Program), state)
	}
	// Windows' codes have 32 bits, and are written with a sign.
	return Outcome{Code: int(int32(cmd.ProcessState.ExitCode())), Lingers: errors.Is(err, exec.ErrWaitDelay)}, nil
}
