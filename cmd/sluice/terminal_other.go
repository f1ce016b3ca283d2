//go:build !windows

package main

import "os"

// takesEscapes reports whether a terminal can redraw a line.
func takesEscapes(*os.File) bool { return true }
