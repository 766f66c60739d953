//go:build unix

package web

import (
	"math"
	"syscall"
)

func openFileLimit() int {
	limit := syscall.Rlimit{Cur: math.MaxInt32}
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // on failure there is no known limit
	return int(min(limit.Cur, math.MaxInt32))
}
