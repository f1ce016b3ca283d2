package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// takesEscapes reports whether a terminal can redraw a line. Until it is told to, a console prints the codes instead.
func takesEscapes(terminal *os.File) bool {
	var mode uint32
	handle := windows.Handle(terminal.Fd())
	return windows.GetConsoleMode(handle, &mode) == nil && windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
