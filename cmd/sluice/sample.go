package main

import (
	"context"
	"errors"

	"sluice/samples"
)

func (c console) sample(ctx context.Context, args []string) int {
	flags := c.flags("sample")
	if err := flags.Parse(args); err != nil {
		return c.refuse(err)
	}
	switch flags.NArg() {
	case 0:
		var rows [][]string
		for _, sample := range samples.List() {
			rows = append(rows, []string{sample.Name, sample.Description})
		}
		writeTable(c.out, rows, -1)
	case 2:
		path, err := samples.SetUp(ctx, flags.Arg(0), flags.Arg(1))
		if err != nil {
			return c.refuse(err)
		}
		write(c.out, "%s\n", path)
	default:
		return c.refuse(errors.New("sample takes a name and a folder, or nothing to list the samples"))
	}
	return exitSucceeded
}
