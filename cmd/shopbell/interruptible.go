package main

import (
	"context"
	"os"
)

// interruptible is a file that gives up when its context ends, which a stalled
// pipe does not. The call that it leaves behind ends with the process.
type interruptible struct {
	ctx  context.Context
	file *os.File
}

func (f interruptible) Read(p []byte) (int, error)  { return f.await(f.file.Read, p) }
func (f interruptible) Write(p []byte) (int, error) { return f.await(f.file.Write, p) }

func (f interruptible) await(transfer func([]byte) (int, error), p []byte) (int, error) {
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = transfer(p)
		done <- err
	}()
	select {
	case err := <-done:
		return n, err
	case <-f.ctx.Done():
		return 0, f.ctx.Err()
	}
}
