// Command sluice-designer is the desktop application. It opens the project that its argument names.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"github.com/go-gl/glfw/v3.3/glfw"

	"sluice/assets"
	"sluice/engine"
	"sluice/ui"
	"sluice/ui/kit"
	"sluice/ui/kit/native"
	"sluice/ui/kit/paint"
	"sluice/ui/profile"
)

const (
	appID        = "app.sluice.designer"
	tickInterval = 2 * time.Second
)

const usage = `Usage:
  sluice-designer [PROJECT]
  sluice-designer --version

Opens the project in a window, or without one offers the samples.
`

func main() {
	args := os.Args[1:]
	switch all := strings.Join(args, " "); {
	case all == "--version":
		fmt.Println("sluice-designer", engine.Version)
		return
	case all == "--help" || all == "-h":
		fmt.Print(usage)
		return
	case len(args) > 1 || strings.HasPrefix(all, "-"):
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	go ui.Prepare()
	// A plain go build does not embed FyneApp.toml.
	app.SetMetadata(fyne.AppMetadata{ID: appID, Name: "Sluice", Version: engine.Version, Icon: assets.AppIcon(), Migrations: map[string]bool{"fyneDo": true}})
	application := app.NewWithID(appID)
	designer := ui.New(application, environment(application.Preferences()))
	if len(args) == 1 {
		designer.Open(args[0])
	} else {
		designer.Welcome()
	}
	go attend(designer)
	application.Run()
}

// appear shows the window while its fonts load, since each takes a third of the time to start. Until it has content, it uses none.
func appear(window fyne.Window) {
	var loading sync.WaitGroup
	defer loading.Wait()
	loading.Go(func() {
		paint.Body.Width("a")
		paint.Strong.Width("a")
	})
	window.CenterOnScreen()
	window.Show()
	fitScreen(window)
}

// attend does what the window needs now and then, for as long as it is open.
func attend(designer *ui.Designer) {
	go func() {
		if native.Available() {
			fyne.Do(func() { kit.SystemDialogs = native.Choose })
		}
	}()
	for range time.Tick(tickInterval) {
		fyne.DoAndWait(designer.Tick)
	}
}

// fitScreen shrinks a window that the screen has no room for. Fyne does not tell the screen's size.
func fitScreen(window fyne.Window) {
	// The window is centred without its title bar, which so needs room twice.
	const titleBar = 2 * 24
	var room fyne.Size
	for _, monitor := range glfw.GetMonitors() {
		_, _, width, height := monitor.GetWorkarea()
		scale := window.Canvas().Scale()
		room = room.Max(fyne.NewSize(float32(width)/scale, float32(height)/scale-titleBar))
	}
	if size := window.Canvas().Size(); room.Width > 0 && size != size.Min(room) {
		window.Resize(size.Min(room))
		window.CenterOnScreen()
	}
}

// environment takes the theme and the recent projects from Fyne's preferences until the profile has settings.
// Those are not written, since Fyne would sync them to disk on the UI's goroutine.
func environment(preferences fyne.Preferences) ui.Environment {
	orTemporary := func(folder string, err error) string {
		if err != nil {
			return os.TempDir()
		}
		return folder
	}
	// The temporary folder is no place for anything private.
	var profileFolder string
	if folder, err := os.UserConfigDir(); err == nil {
		profileFolder = filepath.Join(folder, "sluice")
	}
	return ui.Environment{
		Background:    func(work func() func()) { go func() { fyne.Do(work()) }() },
		Folder:        orTemporary(os.Getwd()),
		CacheFolder:   filepath.Join(orTemporary(os.UserCacheDir()), "sluice"),
		SamplesFolder: filepath.Join(orTemporary(os.UserHomeDir()), "Sluice Samples"),
		ProfileFolder: profileFolder,
		Appear:        appear,
		Settings:      profile.Load(profileFolder, profile.Settings{Theme: preferences.String("theme"), Recent: preferences.StringList("recent")}),
	}
}
