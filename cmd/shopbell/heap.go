package main

import "runtime"

// A server's live heap is often a few megabytes, and the collector would run
// each time that doubled: a hundred times a second in a sale. Bytes that are
// counted but never touched give it room, and take no memory themselves.
const heapRoom = 24 << 20

// withHeapRoom runs a server with fewer collections.
func withHeapRoom(run func() error) error {
	room := make([]byte, heapRoom)
	defer runtime.KeepAlive(room)
	return run()
}
