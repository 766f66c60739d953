package launch

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// Freeze suspends the program, as a paused machine would.
func (p *Process) Freeze() error { return p.run.cmd.Process.Signal(syscall.SIGSTOP) }

// Thaw ends a Freeze.
func (p *Process) Thaw() error { return p.run.cmd.Process.Signal(syscall.SIGCONT) }

// LimitFiles makes every write past an offset fail, as on a full disk, until lift is called.
func (p *Process) LimitFiles(offset uint64) (lift func() error, err error) {
	var before unix.Rlimit
	if err := unix.Prlimit(p.Pid(), unix.RLIMIT_FSIZE, nil, &before); err != nil {
		return nil, err
	}
	lift = func() error { return unix.Prlimit(p.Pid(), unix.RLIMIT_FSIZE, &before, nil) }
	return lift, unix.Prlimit(p.Pid(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: offset, Max: before.Max}, nil)
}
