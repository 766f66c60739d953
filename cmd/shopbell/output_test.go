package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAMisplacedPasswordIsNotPrinted(t *testing.T) {
	t.Chdir(t.TempDir())
	file := filepath.Join(t.TempDir(), "shopbell.yaml")
	require.NoError(t, os.WriteFile(file, []byte("api-key: *hunter2\n"), 0o600))
	for want, args := range map[string][]string{
		"percent-encode the password": {"export", "--database", "postgres://127.0.0.1:0/hunter2@127.0.0.1/shop"},
		"give a URL as --database":    {"export", "--data-dir", "postgres://shop:hunter2@127.0.0.1/shop"},
		"unexpected argument shop:":   {"export", "shop:hunter2@127.0.0.1/shop"},
		"unknown anchor":              {"export", "--config", file},
	} {
		err := run(t.Context(), args)
		require.ErrorContains(t, err, want)
		require.NotContains(t, oneSafeLine(err.Error()), "hunter2")
	}
	require.NotRegexp(t, spilled, "postgres://shop:p%2Fq@db/shop?user=shop@azure")
}

func TestAStalledPipeCanBeInterrupted(t *testing.T) {
	for name, use := range map[string]func(context.Context, *os.File, *os.File) (int, error){
		"read": func(ctx context.Context, from, _ *os.File) (int, error) {
			return interruptible{ctx, from}.Read(make([]byte, 1))
		},
		"write": func(ctx context.Context, _, to *os.File) (int, error) {
			return interruptible{ctx, to}.Write(make([]byte, 8<<20))
		},
	} {
		from, to, err := os.Pipe()
		require.NoError(t, err)
		ctx, interrupt := context.WithCancel(t.Context())
		go interrupt()
		_, err = use(ctx, from, to)
		require.ErrorIs(t, err, context.Canceled, name)
		require.NoError(t, to.Close())
		_, err = io.ReadAll(interruptible{t.Context(), from})
		require.NoError(t, err)
		require.NoError(t, from.Close())
	}
}
