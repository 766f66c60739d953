//go:build !linux

package launch

import "syscall"

func childAttributes(*account, syscall.Signal) *syscall.SysProcAttr { return nil }
