package ui

import (
	"cmp"
	"errors"

	"github.com/dustin/go-humanize"

	"sluice/ui/kit"
	"sluice/ui/profile"
	"sluice/ui/workspace"
)

// orphan is unsaved work that a crash has left.
type orphan struct {
	profile.Orphan
	workspace.Snapshot
}

func (c *care) findOrphans() {
	c.queue(func() func() {
		var found []orphan
		for _, left := range c.keeper.Orphans() {
			// One that cannot be read may be a newer Sluice's, and is left for that.
			if snapshot, err := workspace.ParseSnapshot(left.Content); err == nil {
				found = append(found, orphan{left, snapshot})
			}
		}
		return func() { c.offer(found) }
	})
}

// offer shows the first of some orphans, and the others in their turn.
func (c *care) offer(orphans []orphan) {
	if len(orphans) == 0 {
		c.dismiss(c.recovery)
		return
	}
	left, next := orphans[0], func() { c.offer(orphans[1:]) }
	settle := func(how func(profile.Orphan) error, title string, then func()) {
		c.queue(func() func() {
			err := how(left.Orphan)
			return func() {
				if err == nil || errors.Is(err, profile.ErrTaken) {
					next()
				}
				if err != nil {
					c.showError(title, err)
				} else {
					then()
				}
			}
		})
	}
	adopt := func() {
		c.leave(func() {
			settle(c.keeper.Adopt, "Cannot recover the changes", func() {
				c.board = nil
				c.workspace.Recover(left.Snapshot)
				c.settled()
			})
		})
	}
	discard := func() {
		kit.ShowQuestion(c.window, "Discard the changes?", "The unsaved changes to "+left.Title()+" will be lost for good.", kit.Answer{Text: "Cancel"},
			kit.Answer{Text: "Discard Changes", Style: kit.Danger, Action: func() { settle(c.keeper.Discard, "Cannot discard the changes", func() {}) }})
	}
	c.announce(c.recovery, kit.Info, "Sluice closed with unsaved changes.", cmp.Or(left.Path, left.Title())+", edited "+humanize.Time(left.Time)+".",
		kit.NewPrimaryButton("Recover", adopt), kit.NewButton("Discard…", discard), kit.NewButton("Later", next))
}
