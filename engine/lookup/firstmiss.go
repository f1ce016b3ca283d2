package lookup

import (
	"context"
	"strings"
	"sync"

	"sluice/engine/column"
)

// earliest is the first row so far that has failed the data flow by missing. Batches fail side by side, and the earliest is reported.
type earliest struct {
	sync.Mutex
	origin *column.Origin
}

// explainOne returns, for the message of a Lookup that fails on a miss, what there is to add about its cause.
func (p *prober) explainOne(ctx context.Context, in *column.Batch, row int) (string, error) {
	one := &sample{columns: p.soughtColumns}
	one.add(in, []int32{int32(row)})
	p.failed.Lock()
	defer p.failed.Unlock()
	if p.failed.origin != nil && *p.failed.origin < in.Origins[row] {
		return "", nil
	}
	p.failed.origin = new(in.Origins[row])
	misses, err := p.diagnose(ctx, one)
	if err != nil {
		return "", err
	}
	p.env.ShowMisses(misses)
	c := misses.Causes[0]
	if c.Cause == causeAbsent {
		return "", nil
	}
	why := ": it " + c.Text
	if near := c.Examples[0].Near; near != "" {
		why += " (nearest: " + near + ")"
	}
	if c.Fix != nil {
		why += ", which " + c.Fix.Settings() + " on the key would mend"
		if c.Fix.Warning != "" {
			why += ", though " + strings.TrimSuffix(c.Fix.Warning, ".")
		}
	}
	return why, nil
}
