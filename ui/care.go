package ui

import (
	"path/filepath"

	"fyne.io/fyne/v2"

	"sluice/project"
	"sluice/ui/editor"
	"sluice/ui/kit"
	"sluice/ui/profile"
	"sluice/ui/workspace"
)

// care keeps the user's work and settings safe, and has the notices over the toolbar that come of it.
type care struct {
	*Designer
	keeper                    *profile.Keeper
	recovery, changed, failed *kit.Banner
	// chores are the profile's work, which must be done in order. The first is under way.
	chores []func() (apply func())
	// kept is the version of the project that was last looked after.
	kept *project.Project
	// change is the latest found on disk, whether or not its notice still shows.
	change  workspace.DiskChange
	closing bool
}

func newCare(d *Designer) *care {
	banner := func() *kit.Banner { return kit.NewBanner(kit.Warning, "") }
	return &care{Designer: d, keeper: profile.NewKeeper(d.environment.ProfileFolder), recovery: banner(), changed: banner(), failed: banner()}
}

// Tick should be called every few seconds. It keeps a copy of unsaved work, and looks for changes on disk.
func (d *Designer) Tick() {
	if c := d.care; !c.closing {
		if len(c.chores) == 0 {
			c.autosave()
			c.keepWindow()
		}
		d.workspace.LookAtDisk(c.showChange)
	}
}

// queue does some work in the background, after all that was queued before it.
func (c *care) queue(chore func() (apply func())) {
	if c.chores = append(c.chores, chore); len(c.chores) == 1 {
		c.work()
	}
}

func (c *care) work() {
	chore := c.chores[0]
	c.environment.Background(func() func() {
		apply := chore()
		return func() {
			if c.chores = c.chores[1:]; len(c.chores) > 0 {
				c.work()
			}
			apply()
		}
	})
}

func (c *care) announce(banner *kit.Banner, tone kit.Tone, lead, text string, buttons ...*kit.Button) {
	if banner.Visible() || lead+text != "" {
		// Its height depends on its width.
		banner.Resize(fyne.NewSize(c.frame.Size().Width, banner.Size().Height))
		banner.Announce(tone, lead, text, buttons...)
		c.frame.Refresh()
	}
}

func (c *care) dismiss(banner *kit.Banner) { c.announce(banner, kit.Info, "", "") }

// changeSettings makes a change here, and then to what is stored.
func (d *Designer) changeSettings(change func(*profile.Settings)) {
	change(&d.settings)
	folder, settings := d.environment.ProfileFolder, d.settings
	d.care.queue(func() func() {
		// Losing a setting is not worth an interruption; autosave, in the same folder, tells.
		_ = profile.Update(folder, settings, change)
		return func() {}
	})
}

func (c *care) keepWindow() {
	if now := c.windowState(); now != c.settings.Window && now.Width > 0 && !c.window.FullScreen() {
		c.changeSettings(func(s *profile.Settings) { s.Window = now })
	}
}

func (c *care) autosave() {
	snapshot := c.workspace.Snapshot()
	if snapshot.Project == c.kept {
		return
	}
	c.kept = snapshot.Project
	modified := c.workspace.Modified()
	c.queue(func() func() {
		var err error
		if modified {
			err = c.keeper.Keep(project.Compact(snapshot))
		} else {
			c.keeper.Drop()
		}
		return func() {
			if err == nil {
				c.dismiss(c.failed)
			} else if c.kept = nil; !c.failed.Visible() {
				c.announce(c.failed, kit.Warning, "Autosave is not working.", editor.Sentence(err.Error())+" A crash would lose what you have not saved.")
			}
		}
	})
}

// settled is for when the project has just been opened or saved, and so agrees with its files.
func (c *care) settled() {
	c.kept = nil
	c.autosave()
	c.showChange(workspace.DiskChange{})
}

// close closes the window, whose unsaved work the user has given up.
func (c *care) close() {
	c.closing = true
	c.keepWindow()
	c.queue(func() func() {
		c.keeper.Drop()
		return c.window.Close
	})
}

func (c *care) showChange(change workspace.DiskChange) {
	if change == c.change {
		return
	}
	c.change = change
	name, ignore := filepath.Base(change.Path), kit.NewButton("Ignore", func() { c.dismiss(c.changed) })
	switch {
	case change.Path == "":
		c.dismiss(c.changed)
	case change.Gone:
		c.announce(c.changed, kit.Warning, name+" was moved or deleted.", "Save writes it again.", ignore)
	default:
		c.announce(c.changed, kit.Warning, name+" has changed on disk.", "Save asks before replacing it.", kit.NewButton("Reload", c.reload), ignore)
	}
}

func (c *care) reload() {
	w := c.workspace
	load := func() {
		view := w.View()
		c.open(w.Path(), c.giveUp(), func() { w.Show(view) })
	}
	c.afterStopping(func() {
		if !w.Modified() {
			load()
			return
		}
		kit.ShowQuestion(c.window, "Reload the project?", "Your changes in this window are not saved, and reloading loses them.",
			kit.Answer{Text: "Cancel"}, kit.Answer{Text: "Lose My Changes", Style: kit.Danger, Action: load})
	})
}
