package web

import (
	"errors"
	"net"
	"time"
)

const (
	// Callers beyond this wait in the kernel's queue.
	maxConnections = 20_000
	// Descriptors that are kept for the database, Redis and channels.
	spareFiles = 512
)

func connectionLimit() int {
	files := openFileLimit()
	return min(maxConnections, max(files-spareFiles, files/2))
}

// persistent waits out a failure to accept, such as a lack of descriptors, at
// which fasthttp would stop serving.
type persistent struct{ net.Listener }

func (l persistent) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err == nil || errors.Is(err, net.ErrClosed) {
			return conn, err
		}
		time.Sleep(50 * time.Millisecond)
	}
}
