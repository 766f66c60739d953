package faults

import (
	"errors"
	"io"
	"net"
	"regexp"
	"sync/atomic"
	"time"
)

// A moment is a statement of a write transaction, on its way to the database.
type moment int

const (
	locking moment = iota
	committing
)

var (
	// On PostgreSQL the lock is a prepared statement, sent in one packet with this BEGIN.
	lockStatement   = regexp.MustCompile(`FOR UPDATE|BEGIN ISOLATION LEVEL READ COMMITTED`)
	commitStatement = regexp.MustCompile(`COMMIT(\x00|$)`)
)

// tap is a TCP proxy that reads along, so that a fault can strike at an exact moment.
type tap struct {
	net.Listener
	to    string
	armed atomic.Pointer[trap]
}

type trap struct {
	at moment
	// spring runs before the statement is passed on, and says what becomes of it.
	spring func() fate
	sprung chan struct{}
}

type fate int

const (
	delivered fate = iota
	lost
	unanswered // it arrives, but the connection is cut before the reply
)

func newTap(to string) (*tap, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	t := &tap{Listener: listener, to: to}
	go func() {
		for client, err := t.Accept(); err == nil; client, err = t.Accept() {
			go t.relay(client)
		}
	}()
	return t, nil
}

// strike waits for the next such moment, and runs spring in it.
func (t *tap) strike(at moment, spring func() fate) error {
	trap := &trap{at, spring, make(chan struct{})}
	t.armed.Store(trap)
	select {
	case <-trap.sprung:
		return nil
	case <-time.After(patience):
		return errors.New("the replica began no write")
	}
}

func (t *tap) pass(at moment) fate {
	trap := t.armed.Load()
	if trap == nil || trap.at != at || !t.armed.CompareAndSwap(trap, nil) {
		return delivered
	}
	defer close(trap.sprung)
	return trap.spring()
}

func (t *tap) relay(client net.Conn) {
	defer client.Close()
	server, err := net.Dial("tcp", t.to)
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(client, server) // however it ends, the connection is over
		_ = client.Close()
	}()
	buffer := make([]byte, 64<<10)
	for writing := false; ; {
		n, err := client.Read(buffer)
		if err != nil {
			return
		}
		outcome := delivered
		if lockStatement.Match(buffer[:n]) {
			writing, outcome = true, t.pass(locking)
		} else if writing && commitStatement.Match(buffer[:n]) {
			writing, outcome = false, t.pass(committing)
		}
		if outcome != delivered {
			_ = client.Close()
		}
		if outcome == lost {
			return
		} else if _, err := server.Write(buffer[:n]); err != nil {
			return
		}
	}
}
