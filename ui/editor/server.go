package editor

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"sluice/engine/connect/postgres"
	"sluice/engine/connect/server"
	"sluice/engine/connect/smtp"
	"sluice/engine/connect/sqlserver"
	"sluice/engine/flow"
	"sluice/ui/kit"
)

var serverProducts = map[*flow.ConnectionKind]*server.Product{
	sqlserver.ConnectionKind: sqlserver.Product,
	postgres.ConnectionKind:  postgres.Product,
	smtp.ConnectionKind:      smtp.Product,
}

var encryptionLabels = []string{
	server.Automatic:  "Encrypted and verified, unless on this computer",
	server.Verified:   "Always encrypted and verified",
	server.Unverified: "Encrypted, but the server is not verified",
	server.Plain:      "Not encrypted",
}

var encryptionWarnings = map[server.Encryption]string{
	server.Unverified: "The server's identity is not checked, so an impostor on the network could read the password and the data.",
	server.Plain:      "Encryption is not required, so others on the network could read the password and the data.",
}

// serverForm edits a server's URL as fields. The URL is what is saved, and the fields are a view of it.
type serverForm struct {
	*connectionEditor
	product *server.Product
	saved   *server.Settings
	address server.Address
	// unread says why the URL cannot be shown as fields, if it cannot.
	unread error
	// filling is set while controls change without the user's hand.
	filling bool

	host, port, database, user, needed, authority, url *kit.Entry
	method, encryption                                 *kit.Select
	neededLabel                                        *kit.Text
	warning, urlProblem                                *kit.Banner
	// fields and encryptionBox are hidden while the URL is unread.
	fields, encryptionBox            *fyne.Container
	userRow, neededRow, authorityRow *fyne.Container
	password                         *passwordRows
	testButton                       *kit.Button
}

func (e *connectionEditor) layOutServer(product *server.Product) {
	f := &serverForm{connectionEditor: e, product: product, saved: e.settings.(*server.Settings), warning: kit.NewBanner(kit.Warning, "")}
	e.server = f
	f.password = newPasswordRows(f.saved, f.edited)
	f.testButton = kit.NewButton(testTitle, f.testOrStop)
	var name, buttons fyne.CanvasObject = e.nameEntry, kit.HBox(6, f.testButton)
	if !product.NoDatabases {
		name = beside(name, kit.NewButton("Paste Connection String…", f.askForString))
		buttons = kit.HBox(6, f.testButton, kit.NewButton("SQL Window…", f.openSQLWindow))
	}
	top, actions := labelled("Name", name, ""), labelled("", buttons, "")
	form := kit.VBox(gap, top, f.serverRows(), f.password.box, f.encryptionRows())
	general := kit.Dock(kit.Bottom, kit.VBox(gap, kit.VBox(0), f.warning, e.banner, actions), container.NewVScroll(form))
	e.dialog.Pages = []kit.Page{{Title: "General", Content: general}, {Title: "URL", Content: f.urlPage()}}
	if e.dialog.Size, e.dialog.Focus = fyne.NewSize(860, 600), f.host; !product.NoDatabases {
		e.dialog.Size = fyne.NewSize(900, 720)
		f.addTablesPage()
	}
	// A password that was written into the project by hand moves out of it.
	if pasted, err := product.Paste(f.saved.URL); err == nil && pasted.Password != "" {
		f.adopt(pasted)
		f.tell(kit.Warning, "The project's URL held a password. OK removes it from the project.")
	} else {
		f.url.SetText(f.saved.URL)
		f.urlEdited(f.saved.URL)
	}
}

func (f *serverForm) serverRows() fyne.CanvasObject {
	entry := func() *kit.Entry { return newEntry("", func(string) { f.fieldEdited() }) }
	f.host, f.port, f.database, f.user, f.needed, f.authority = entry(), entry(), entry(), entry(), entry(), entry()
	f.host.SetPlaceHolder("A host name, or a socket's folder")
	f.database.SetPlaceHolder("The one named after the user")
	if f.product.HasInstances {
		f.host.SetPlaceHolder(`A host name, or host\instance`)
		f.database.SetPlaceHolder("The user's default")
	}
	databaseRow := labelled("Database", f.database, "")
	if databaseRow.Hidden = f.product.NoDatabases; databaseRow.Hidden {
		f.host.SetPlaceHolder("A host name")
	}
	var methods []string
	for _, method := range f.product.Methods {
		methods = append(methods, method.Label)
	}
	f.method = kit.NewSelect(methods, func(label string) {
		f.choose(func() { f.product.SetMethod(&f.address, f.product.Methods[slices.Index(methods, label)]) })
	})
	methodRow := labelled("Authentication", f.method, "")
	methodRow.Hidden = len(methods) == 1
	f.neededLabel = label("")
	f.userRow, f.neededRow = labelled("User", f.user, ""), labelledBy(f.neededLabel, f.needed)
	f.fields = kit.VBox(gap, labelled("Server", beside(f.host, sized(32, label("Port")), sized(90, f.port)), ""),
		databaseRow, methodRow, f.neededRow, f.userRow)
	return f.fields
}

func (f *serverForm) encryptionRows() fyne.CanvasObject {
	f.encryption = kit.NewSelect(encryptionLabels, func(label string) {
		f.choose(func() { f.product.SetEncryption(&f.address, server.Encryption(slices.Index(encryptionLabels, label))) })
	})
	f.authority.SetPlaceHolder("Those that this computer trusts")
	browse := kit.NewButton("Browse…", func() {
		w := f.draft.Workspace()
		kit.ShowFileChooser(f.window, kit.FileChooser{
			Title: "Choose the authority's certificate", Accept: "Choose", Extensions: []string{".pem", ".crt", ".der"}, Folder: w.Folder(), Run: w.Background,
			OnChosen: f.authority.SetText,
		})
	})
	f.authorityRow = labelled("Certificate authority", beside(f.authority, browse), "")
	f.encryptionBox = kit.VBox(gap, labelled("Encryption", f.encryption, ""), f.authorityRow)
	return f.encryptionBox
}

// edited follows any change: it drops what was found out before, and shows the rows that apply.
func (f *serverForm) edited() {
	method, level := f.product.Method(f.address), f.product.Encryption(f.address.Options)
	f.user.SetPlaceHolder(method.UserHint)
	f.neededLabel.SetText(method.NeedsLabel)
	if f.port.SetPlaceHolder(f.product.DefaultPort); f.address.Instance != "" {
		f.port.SetPlaceHolder("Look up")
	}
	f.fields.Hidden, f.encryptionBox.Hidden = f.unread != nil, f.unread != nil
	f.userRow.Hidden, f.neededRow.Hidden = method.User == server.Never, method.Needs == ""
	f.authorityRow.Hidden = encryptionWarnings[level] != "" && f.authority.Text == ""
	f.password.arrange(method.Password != server.Never && (f.address.User != "" || !f.product.NoDatabases || f.unread != nil))
	f.warning.Set(kit.Warning, encryptionWarnings[level])
	f.urlProblem.Set(kit.Error, "")
	if f.unread != nil && f.isParameter() {
		f.warning.Set(kit.Info, "The URL comes from a parameter. See the URL page.")
	} else if f.unread != nil {
		f.urlProblem.Set(kit.Error, Sentence(f.unread.Error()))
		f.warning.Set(kit.Error, Sentence(f.unread.Error())+" Mend it on the URL page.")
	}
	f.stopTest()
	f.dialog.SetMessage(kit.Info, "")
	f.tell(kit.Info, "")
}

func (f *serverForm) tell(tone kit.Tone, text string) {
	f.banner.Set(tone, text)
	for _, page := range f.dialog.Pages {
		page.Content.Refresh()
	}
}

// target returns the server as it is now set.
func (f *serverForm) target() (*server.Target, error) {
	if err := f.password.check(); err != nil {
		return nil, err
	}
	settings, err := f.resolvedSettings()
	if err == nil {
		// The kind may have rules of its own.
		_, err = f.kind.New(settings)
	}
	if err != nil {
		return nil, err
	}
	return f.product.Resolve(settings.(*server.Settings))
}

// accept stores a typed password. It refuses settings that cannot work, since a mistake in them may be a password in the wrong box.
func (f *serverForm) accept() error {
	target, err := f.target()
	if err == nil {
		f.password.keep(f.session, target)
		return nil
	}
	// A parameter need not have a value yet, unless there is a password to tie to the server.
	_, unexpanded := f.draft.Context().Values.Expand(f.saved.URL + f.saved.PasswordEnv)
	if unexpanded == nil || f.password.typed() != "" {
		return err
	}
	if _, unread := f.product.Parse(f.saved.URL); unread != nil && !f.isParameter() {
		return unread
	}
	return f.password.check()
}
