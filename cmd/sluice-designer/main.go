// Command sluice-designer is the desktop application. It opens the project that its argument names.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"

	"sluice/assets"
	"sluice/engine"
	"sluice/ui"
)

const appID = "app.sluice.designer"

func main() {
	args := os.Args[1:]
	if len(args) > 1 || len(args) == 1 && strings.HasPrefix(args[0], "-") {
		fmt.Fprintln(os.Stderr, "Usage: sluice-designer [PROJECT]")
		os.Exit(2)
	}
	// A plain go build does not embed FyneApp.toml.
	app.SetMetadata(fyne.AppMetadata{ID: appID, Name: "Sluice", Version: engine.Version, Icon: assets.AppIcon(), Migrations: map[string]bool{"fyneDo": true}})
	designer := ui.New(app.NewWithID(appID), environment())
	if len(args) == 1 {
		designer.Open(args[0])
	}
	designer.Window().CenterOnScreen()
	designer.Window().ShowAndRun()
}

func environment() ui.Environment {
	orTemporary := func(folder string, err error) string {
		if err != nil {
			return os.TempDir()
		}
		return folder
	}
	return ui.Environment{
		Background:    func(work func() func()) { go func() { fyne.Do(work()) }() },
		Folder:        orTemporary(os.Getwd()),
		CacheFolder:   filepath.Join(orTemporary(os.UserCacheDir()), "sluice"),
		SamplesFolder: filepath.Join(orTemporary(os.UserHomeDir()), "Sluice Samples"),
	}
}
