package main

import (
	"runtime"
	"runtime/debug"
)

// delayFirstCollection lets the heap reach 12 MB, and not 4, before it is first collected. A small run
// allocates less than that in all, and would spend a seventh of its time on the one collection.
func delayFirstCollection() {
	usual := debug.SetGCPercent(300)
	if usual != 100 {
		// The user has set GOGC.
		debug.SetGCPercent(usual)
		return
	}
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
