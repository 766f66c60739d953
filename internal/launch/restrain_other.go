//go:build !linux

package launch

import "errors"

var errNotLinux = errors.New("this fault needs Linux")

// Freeze needs Linux.
func (*Process) Freeze() error { return errNotLinux }

// Thaw needs Linux.
func (*Process) Thaw() error { return errNotLinux }

// LimitFiles needs Linux.
func (*Process) LimitFiles(uint64) (func() error, error) { return nil, errNotLinux }
