// Package launch runs real programs on free loopback ports, for benchmarks and fault tests.
// Each keeps its files in a new folder under the one it is given, which the caller removes.
package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

const (
	patience = time.Minute // for a program to become ready, or to stop
	logTail  = 8 << 10
)

// Process is a program that can be started, stopped and started again. On Linux it dies
// with this process. Its methods are not for concurrent use.
type Process struct {
	Path  string
	Args  []string
	Env   []string                    // nil inherits ours
	Dir   string                      // the working folder, which also holds the log
	Ready func(context.Context) error // polled by Start until it succeeds

	owner      *account       // nil runs as us
	stopSignal syscall.Signal // SIGTERM if zero
	killSignal syscall.Signal // SIGKILL if zero
	run        *run
}

// run is one life of a Process.
type run struct {
	cmd    *exec.Cmd
	exited chan struct{}
	err    error // set before exited closes
}

// Start runs the program and waits until it is ready.
func (p *Process) Start() error {
	if p.run != nil {
		return fmt.Errorf("%s is already running", p.name())
	}
	if err := p.spawn(); err != nil {
		return fmt.Errorf("start %s: %w", p.name(), err)
	}
	if err := p.awaitReady(); err != nil {
		return errors.Join(p.failure(err), p.Kill())
	}
	return nil
}

// Stop asks the program to shut down and waits for it. An unclean exit, now or earlier, is an error.
// Stopping what was already stopped or killed does nothing.
func (p *Process) Stop() error {
	r := p.run
	if r == nil {
		return nil
	}
	if err := cmp.Or(p.end(cmp.Or(p.stopSignal, syscall.SIGTERM)), r.err); err != nil {
		return p.failure(err)
	}
	return nil
}

// Kill ends the program as a crash would, and waits until it is gone.
func (p *Process) Kill() error {
	if p.run == nil {
		return nil
	}
	return p.end(p.crashSignal())
}

// Pid is the id of the running program, or 0.
func (p *Process) Pid() int {
	if p.run == nil {
		return 0
	}
	return p.run.cmd.Process.Pid
}

// Log is the end of what the program has printed, across restarts.
func (p *Process) Log() string {
	text, err := os.ReadFile(p.logPath())
	if err != nil {
		return err.Error()
	}
	return string(text[max(0, len(text)-logTail):])
}

func (p *Process) spawn() error {
	log, err := os.OpenFile(p.logPath(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()

	r := &run{cmd: p.command(p.Path, p.Args...), exited: make(chan struct{})}
	r.cmd.Stdout, r.cmd.Stderr = log, log
	started := make(chan error)
	go func() {
		// Linux ties a child to the thread that started it, so that thread must outlive it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := r.cmd.Start()
		started <- err
		if err == nil {
			r.err = r.cmd.Wait()
			close(r.exited)
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	p.run = r
	return nil
}

func (p *Process) awaitReady() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	for {
		err := p.Ready(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.run.exited:
			return fmt.Errorf("ended before it was ready (%s)", p.run.cmd.ProcessState)
		case <-ctx.Done():
			return fmt.Errorf("not ready after %s: %w", patience, err)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (p *Process) end(signal syscall.Signal) error {
	r := p.run
	p.run = nil
	err := r.cmd.Process.Signal(signal)
	if err == nil || errors.Is(err, os.ErrProcessDone) {
		select {
		case <-r.exited:
			return nil
		case <-time.After(patience):
			err = fmt.Errorf("still running %s after signal %q", patience, signal)
		}
	}
	_ = r.cmd.Process.Kill() // fails only if it has just gone
	<-r.exited
	return err
}

// prepare runs a set-up tool to its end, in the program's folder and as its owner.
func (p *Process) prepare(path string, args ...string) error {
	if out, err := p.command(path, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(path), err, out)
	}
	return nil
}

func (p *Process) command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir, cmd.Env = p.Dir, p.Env
	cmd.SysProcAttr = childAttributes(p.owner, p.crashSignal())
	return cmd
}

func (p *Process) failure(err error) error {
	return fmt.Errorf("%s: %w; its log ends:\n%s", p.name(), err, p.Log())
}

func (p *Process) crashSignal() syscall.Signal { return cmp.Or(p.killSignal, syscall.SIGKILL) }
func (p *Process) name() string                { return filepath.Base(p.Path) }
func (p *Process) logPath() string             { return filepath.Join(p.Dir, "output.log") }

// Until polls check until it succeeds, for up to a minute.
func Until(check func(context.Context) error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		err := check(ctx)
		if cancel(); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}
