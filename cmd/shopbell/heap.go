package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// By default the collector runs each time that the heap has doubled: a hundred
// times a second in a sale, whose heap is small, and too seldom beside full caches
// and thousands of streams. So a server's may grow by half, and bytes that are
// counted but never touched give a small one room.
const (
	heapGrowth = 50 // percent
	heapRoom   = 64 << 20
)

// withHeapRoom runs a server with the collector set for it, unless the operator has set it.
func withHeapRoom(run func() error) error {
	if os.Getenv("GOGC") != "" {
		return run()
	}
	debug.SetGCPercent(heapGrowth)
	room := make([]byte, heapRoom)
	defer runtime.KeepAlive(room)
	return run()
}
