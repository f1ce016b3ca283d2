package ui

import (
	"sluice/ui/diagram"
)

// onCanvas returns an action that does nothing while the canvas is not in view, or something is being dragged on it.
func (m *menus) onCanvas(action func()) func() {
	return func() {
		if m.welcome == nil && m.middle.Objects[0] == m.canvas && !m.canvas.Dragging() {
			action()
		}
	}
}

func (m *menus) editCommands() []command {
	underPointer := func(action func(diagram.Place)) func() {
		return m.onCanvas(func() {
			place, _ := m.canvas.DropPlace(m.canvas.Pointer())
			action(place)
		})
	}
	return []command{
		{menu: "Edit", label: "Undo", keys: "Ctrl+Z", run: m.workspace.Undo},
		{menu: "Edit", label: "Redo", keys: "Ctrl+Y", run: m.workspace.Redo},
		{menu: "Edit", group: 1, label: "Cut", keys: "Ctrl+X", run: m.onCanvas(m.cutPicked)},
		{menu: "Edit", group: 1, label: "Copy", keys: "Ctrl+C", run: m.onCanvas(m.copyPicked)},
		{menu: "Edit", group: 1, label: "Paste", keys: "Ctrl+V", run: underPointer(m.paste)},
		{menu: "Edit", group: 1, label: "Duplicate", keys: "Ctrl+D", run: m.onCanvas(m.duplicatePicked)},
		{menu: "Edit", group: 1, label: "Delete", keys: "Delete", run: m.onCanvas(m.removePicked)},
		{menu: "Edit", group: 2, label: "Select All", keys: "Ctrl+A", run: m.onCanvas(m.selectAll)},
		{menu: "Edit", group: 2, label: "Find…", keys: "Ctrl+F", run: m.finder.show},
		{menu: "Edit", group: 2, label: "Find Next", keys: "F3", run: m.finder.next},
		{menu: "Edit", group: 3, label: "Add…", keys: "Insert or Ctrl+E", run: m.onCanvas(func() { m.searchAndAdd(m.nextSpot(), m.canvas.Pointer()) })},
		{menu: "Edit", group: 3, label: "Add Note…", keys: "Ctrl+Shift+N", run: underPointer(m.newNote)},
		{menu: "Edit", group: 3, label: "Rename…", keys: "F2", run: m.onCanvas(func() {
			if selected := m.canvas.Selected(); selected.IsNode() {
				m.rename(selected.Node)
			} else if selected.IsNote() {
				m.editNote(selected.Note)
			}
		})},
		{menu: "File", group: 5, label: "Export as PNG…", keys: "Ctrl+Shift+E", run: m.onCanvas(m.exportPicture)},
		{menu: "Edit", group: 8, label: "New Connection", items: m.connections.newItems()},
	}
}

func (m *menus) arrangeCommands() []command {
	aligning := func(group int, label, key string, how diagram.Alignment) command {
		return command{menu: "Arrange", group: group, label: label, keys: "Alt+Shift+" + key, run: m.onCanvas(func() { m.align(how) })}
	}
	return []command{
		{menu: "Arrange", label: "Tidy", keys: "Ctrl+L", run: m.onCanvas(m.tidy)},
		aligning(1, "Align Left", "L", diagram.AlignLeft),
		aligning(1, "Align Centres", "C", diagram.AlignCentres),
		aligning(1, "Align Right", "R", diagram.AlignRight),
		aligning(1, "Align Top", "T", diagram.AlignTop),
		aligning(1, "Align Bottom", "B", diagram.AlignBottom),
		aligning(2, "Space Evenly Across", "A", diagram.SpaceAcross),
		aligning(2, "Space Evenly Down", "D", diagram.SpaceDown),
	}
}

func (m *menus) viewCommands() []command {
	return []command{
		{menu: "View", label: "Zoom In", keys: "Ctrl+=", run: m.canvas.ZoomIn},
		{menu: "View", label: "Zoom Out", keys: "Ctrl+-", run: m.canvas.ZoomOut},
		{menu: "View", label: "Actual Size", keys: "Ctrl+0", run: m.canvas.ResetZoom},
		{menu: "View", label: "Fit", keys: "Ctrl+1", run: m.canvas.Fit},
		{menu: "View", label: "Zoom to Selection", keys: "Ctrl+2", run: func() { m.canvas.ZoomTo(m.canvas.Picked()...) }},
		m.themeCommand("Follow the System", ""), m.themeCommand("Light", lightTheme), m.themeCommand("Dark", darkTheme),
	}
}
