package main

import (
	"sluice/project"
)

// small sets a whole run of six rows against the time that the program takes just to start.
func (b *bench) small() contest {
	need(b.sluice, "the sluice command")
	const sample = "customer-country"
	return contest{
		entries: []entry{
			{name: sluiceName, command: []string{b.sluice, "run", sample + "/" + sample + project.Extension}},
			{name: "sluice --version", command: []string{b.sluice, "--version"}},
		},
		reset: func() {
			b.removing(sample)()
			b.execute(b.sluice, "sample", sample, sample)
		},
		outcome: func() string { return "" },
	}
}
