package web

import (
	"net"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

type scripted struct {
	net.Listener
	errs []error
}

func (s *scripted) Accept() (net.Conn, error) {
	err := s.errs[0]
	s.errs = s.errs[1:]
	return nil, err
}

func TestRunningOutOfDescriptorsDoesNotEndTheServer(t *testing.T) {
	listener := persistent{&scripted{errs: []error{syscall.EMFILE, nil, net.ErrClosed}}}
	_, err := listener.Accept()
	require.NoError(t, err)
	_, err = listener.Accept()
	require.ErrorIs(t, err, net.ErrClosed)
}
