package ui

import (
	"fyne.io/fyne/v2/theme"

	"sluice/assets"
	"sluice/ui/profile"
)

// The values of the theme setting. Any other follows the system.
const (
	lightTheme = "light"
	darkTheme  = "dark"
)

func (d *Designer) applyTheme() {
	chosen := assets.NewTheme()
	switch d.settings.Theme {
	case lightTheme:
		chosen = assets.NewForcedTheme(theme.VariantLight)
	case darkTheme:
		chosen = assets.NewForcedTheme(theme.VariantDark)
	}
	d.app.Settings().SetTheme(chosen)
}

func (m *menus) themeCommand(label, value string) command {
	return command{menu: "View", group: 9, label: label, checked: m.settings.Theme == value, run: func() {
		m.changeSettings(func(s *profile.Settings) { s.Theme = value })
		m.applyTheme()
		m.rebuild()
	}}
}
