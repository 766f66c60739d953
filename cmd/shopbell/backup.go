package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/platform/backup"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/host"
)

type exportCommand struct {
	File  string     `default:"-" placeholder:"FILE" help:"Where to write; standard output if not given. The file appears only once it is whole."`
	Store storeFlags `embed:""`
}

func (*exportCommand) Help() string {
	return `It is safe beside a running server, under load.

Examples:

	shopbell export --file backup.jsonl
	shopbell export | gzip > backup.jsonl.gz`
}

func (e *exportCommand) Run(ctx context.Context, log *slog.Logger) error {
	return withStorage(ctx, e.Store.config(), log, func(s *host.Storage) error {
		bar := newProgress("exported")
		var h backup.Header
		err := writeWhole(ctx, e.File, func(to io.Writer) (err error) {
			h, err = backup.Export(ctx, s, to, bar.set)
			return err
		})
		if bar.clear(); err == nil {
			fmt.Fprintln(os.Stderr, "exported", bar.summary(h.Events()))
		}
		return err
	})
}

// writeWhole replaces a file only with one that is complete and on disk, so
// that a failed export never costs the last good one.
func writeWhole(ctx context.Context, path string, write func(io.Writer) error) error {
	if path == "-" {
		return write(interruptible{ctx, os.Stdout})
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0) // such as a named pipe
		if err != nil {
			return fmt.Errorf("--file: %w", err)
		}
		return errors.Join(write(interruptible{ctx, device}), device.Close())
	} else if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return fmt.Errorf("--file: %w", err)
	}
	defer folder.Close()
	f, err := os.CreateTemp(folder.Name(), "."+filepath.Base(path)+"-*") // mode 0600
	if err != nil {
		return fmt.Errorf("--file: %w", err)
	}
	defer os.Remove(f.Name())
	if err := errors.Join(write(f), f.Sync(), f.Close()); err != nil {
		return err
	}
	err = os.Rename(f.Name(), path)
	_ = folder.Sync() // not every system can
	return err
}

type importCommand struct {
	File  string     `default:"-" placeholder:"FILE" help:"What to read; standard input if not given."`
	Store storeFlags `embed:""`
}

func (*importCommand) Help() string {
	return `A file that is refused leaves the store empty, for another try.

Examples:

	shopbell import --file backup.jsonl --data-dir restored
	gunzip < backup.jsonl.gz | shopbell import --database postgres://shop@db/shop`
}

func (i *importCommand) Run(ctx context.Context, log *slog.Logger) (err error) {
	from := os.Stdin
	if i.File != "-" {
		if from, err = os.Open(i.File); err != nil {
			return fmt.Errorf("--file: %w", err)
		}
		defer from.Close()
	} else if term.IsTerminal(int(from.Fd())) {
		return errors.New("give --file, or pipe an export in")
	}
	s, release, err := shopbell.AttachNew(ctx, i.Store.config(), clock.System, log)
	if err != nil {
		return err
	}
	defer release()
	bar := newProgress("imported")
	h, err := backup.Import(ctx, s, interruptible{ctx, from}, bar.set)
	if bar.clear(); err == nil {
		fmt.Printf("imported %s, as they stood at %s\n", bar.summary(h.Events()), h.At)
	}
	return err
}
