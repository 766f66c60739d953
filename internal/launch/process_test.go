package launch

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnEarlyExitIsReportedWithTheLog(t *testing.T) {
	p := Process{
		Path: "go", Args: []string{"frobnicate"}, Dir: t.TempDir(),
		Ready: func(context.Context) error { return errors.New("not yet") },
	}
	err := p.Start()
	require.ErrorContains(t, err, "ended before it was ready")
	require.ErrorContains(t, err, "frobnicate: unknown command")
	require.Zero(t, p.Pid())
	require.NoError(t, p.Stop())
}
