package main

import "github.com/prometheus/procfs"

// memory is what a process has resident now and had at its peak, in MB. It needs a /proc.
func memory(pid int) (now, peak float64, err error) {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return 0, 0, err
	}
	status, err := process.NewStatus()
	return float64(status.VmRSS) / 1e6, float64(status.VmHWM) / 1e6, err
}
