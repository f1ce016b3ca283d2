package main

import (
	"cmp"
	"context"
	"errors"

	"sluice/engine/reference"
)

func (c console) schema(_ context.Context, args []string) int {
	flags := c.flags("schema")
	if err := flags.Parse(args); err != nil {
		return c.refuse(err)
	} else if flags.NArg() > 1 {
		return c.refuse(errors.New("schema takes one of project, package and environment"))
	}
	text, err := reference.Schema(cmp.Or(flags.Arg(0), reference.Files[0]))
	if err != nil {
		return c.refuse(err)
	}
	write(c.out, "%s", text)
	return exitSucceeded
}
