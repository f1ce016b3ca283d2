package editor

import (
	"cmp"
	"maps"
	"strings"

	"fyne.io/fyne/v2"

	"sluice/engine/connect/server"
	"sluice/ui/kit"
)

func (f *serverForm) urlPage() fyne.CanvasObject {
	f.url = newSQLEntry("", 4, f.urlEdited)
	f.url.Wrapping = fyne.TextWrapBreak
	f.urlProblem = kit.NewBanner(kit.Error, "")
	var names []string
	for _, parameter := range f.product.Parameters {
		if parameter.Form != server.Fixed {
			names = append(names, parameter.Name)
		}
	}
	return kit.VBox(gap, kit.NewHint("This is what the project stores. It never holds a password, and any part of it may be ${name} for a parameter."),
		kit.NewHeading("URL"), f.url, f.urlProblem, kit.NewHeading("Parameters that it may have"), kit.NewHint(strings.Join(names, ",  ")))
}

// fill changes controls without their answering.
func (f *serverForm) fill(change func()) {
	f.filling = true
	change()
	f.filling = false
}

func (f *serverForm) fieldEdited() {
	if f.filling {
		return
	}
	text := func(entry *kit.Entry) string { return strings.TrimSpace(entry.Text) }
	a := &f.address
	a.Port, a.Database, a.User = text(f.port), text(f.database), text(f.user)
	a.SetServer(f.host.Text)
	a.Options[f.product.AuthorityKey] = text(f.authority)
	a.Options[f.product.Method(*a).Needs] = text(f.needed)
	maps.DeleteFunc(a.Options, func(key, value string) bool { return key == "" || value == "" })
	f.writeURL()
}

// choose makes a change to the address that may touch several fields.
func (f *serverForm) choose(change func()) {
	if !f.filling {
		change()
		f.showAddress()
		f.writeURL()
	}
}

func (f *serverForm) writeURL() {
	f.saved.URL, f.unread = f.product.Format(f.address), nil
	f.fill(func() { f.url.SetText(f.saved.URL) })
	f.proposeName(f.address.Database)
	f.edited()
}

func (f *serverForm) urlEdited(text string) {
	if f.filling {
		return
	}
	f.saved.URL = strings.TrimSpace(text)
	f.address, f.unread = f.product.Parse(cmp.Or(f.saved.URL, f.product.Format(server.Address{})))
	f.showAddress()
	f.edited()
}

func (f *serverForm) showAddress() {
	a, method := f.address, f.product.Method(f.address)
	f.fill(func() {
		f.host.SetText(a.Server())
		f.port.SetText(a.Port)
		f.database.SetText(a.Database)
		f.user.SetText(a.User)
		f.needed.SetText(a.Options[method.Needs])
		f.authority.SetText(a.Options[f.product.AuthorityKey])
		f.method.SetSelected(method.Label)
		f.encryption.SetSelected(encryptionLabels[f.product.Encryption(a.Options)])
	})
}

// isParameter reports whether the URL takes its start, and so perhaps all of it, from a parameter.
func (f *serverForm) isParameter() bool {
	return strings.HasPrefix(f.saved.URL, "${") && !strings.Contains(f.saved.URL, "@") && !strings.Contains(server.Fold(f.saved.URL), "password=")
}
