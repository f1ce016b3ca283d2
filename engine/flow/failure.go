package flow

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// ComponentError is the failure of one component.
type ComponentError struct {
	Component string
	Err       error
}

func (e *ComponentError) Error() string { return e.Component + ": " + e.Err.Error() }

func (e *ComponentError) Unwrap() error { return e.Err }

// blame lays an error at this component's door, unless it lies at another's.
func (e *Env) blame(err error) error {
	var blamed *ComponentError
	if err == nil || errors.As(err, &blamed) {
		return err
	}
	return &ComponentError{e.node.Name, WithEvidence(err, e.node.Plan.SQL, "")}
}

// Guard calls work and turns a panic into an error, so that a bug fails one run and not the program.
func Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("this is a fault in Sluice itself; please report it: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
