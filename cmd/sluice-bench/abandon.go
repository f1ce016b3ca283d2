package main

import (
	"errors"
	"fmt"
)

var errMissing = errors.New("it needs")

// abandoned carries the error that ends a workload, so that its many steps need not each pass it on.
type abandoned struct{ error }

func must(err error) {
	if err != nil {
		panic(abandoned{err})
	}
}

func need(value, what string) {
	if value == "" {
		must(fmt.Errorf("%w %s", errMissing, what))
	}
}

func attempt(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abandoned:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}
