package flow

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
)

// CacheUse is how a component has held its reference.
type CacheUse struct {
	// Mode is the one that it ended in: full, partial or none.
	Mode        string `json:"mode"`
	MemoryBytes int64  `json:"memoryBytes"`
	DiskBytes   int64  `json:"diskBytes,omitempty"`
	// Rows is the input rows so far. Of those, Matched found a row, and Hits needed no key to be fetched.
	Rows    int64 `json:"rows"`
	Matched int64 `json:"matched"`
	Hits    int64 `json:"hits"`
}

// Gist returns the use in a few words, as in "partial, 99% hits".
func (c *CacheUse) Gist() string {
	switch {
	case c.DiskBytes > 0:
		return "full cache on disk"
	case c.Mode == "full":
		return "full cache"
	case c.Mode == "none":
		return "no cache"
	}
	return fmt.Sprintf("%s, %s hits", c.Mode, Percent(c.Hits, c.Rows))
}

// String returns all of it, as in "partial, 99% hits, 1.2 MB in memory, 95% matched".
func (c *CacheUse) String() string {
	parts := []string{c.Gist(), humanize.Bytes(uint64(c.MemoryBytes)) + " in memory"}
	if c.DiskBytes > 0 {
		parts = append(parts, humanize.Bytes(uint64(c.DiskBytes))+" on disk")
	}
	if c.Rows > 0 {
		parts = append(parts, Percent(c.Matched, c.Rows)+" matched")
	}
	return strings.Join(parts, ", ")
}
