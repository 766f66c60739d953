package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"time"
)

// toolRun is a command, from its start to its exit.
type toolRun struct {
	took   time.Duration
	peakMB float64 // zero where there is no /proc: a child's rusage would count this process's too
	lines  int
	start  []byte // of what it printed
}

func (t *toolRun) Write(output []byte) (int, error) {
	const kept = 2000
	t.lines += bytes.Count(output, []byte("\n"))
	t.start = append(t.start, output[:min(len(output), kept-len(t.start))]...)
	return len(output), nil
}

func runTool(ctx context.Context, b *bench, args []string) (*toolRun, error) {
	ctx, cancel := context.WithTimeout(ctx, b.Timeout)
	defer cancel()
	run := new(toolRun)
	cmd := exec.CommandContext(ctx, b.Binary, args...)
	cmd.Stdout, cmd.Stderr = run, run
	started := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error)
	go func() { exited <- cmd.Wait() }()
	for tick := time.Tick(20 * time.Millisecond); ; {
		select {
		case err := <-exited:
			if run.took = time.Since(started); err != nil {
				return nil, fmt.Errorf("%w\n%s", err, run.start)
			}
			return run, nil
		case <-tick:
			_, peak, _ := memory(cmd.Process.Pid) // zero once it has gone
			run.peakMB = max(run.peakMB, peak)
		}
	}
}
