// Package editor holds the designer's dialogs, and the parts they share. Each
// works on a draft of the project, which only OK commits.
//
// A dialog is a session. The editors of components and tasks plan their draft again after each change, and
// their pages follow that plan. componentpages.go and taskpages.go say which kinds have pages of their own, in
// a file named after the kind; the others get a form made from their settings. Whatever reads a file or asks
// a server goes through start or the catalog, and so stays off the UI thread.
package editor
