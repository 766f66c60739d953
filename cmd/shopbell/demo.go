package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/demo"
	"github.com/shopbell/shopbell/platform/clock"
)

// demoCommand has none of the storage or channel flags, so no variable or file can point it at a real shop.
type demoCommand struct {
	Listen string `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Address to serve HTTP on."`
	APIKey string `name:"api-key" placeholder:"KEY" help:"The demo's admin key. If not set, one is generated into its temporary folder."`
}

func (d *demoCommand) Run(ctx context.Context, log *slog.Logger) error {
	// Closing the terminal is as usual an end as Ctrl-C, and must delete the folder too.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP)
	defer stop()
	listener, err := net.Listen("tcp", d.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w; try --listen 127.0.0.1:0 for any free port", err)
	}
	dir, err := os.MkdirTemp("", "shopbell-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	var cfg shopbell.Config
	cfg.Platform.Database.DataDir, cfg.Platform.Access.APIKey = dir, d.APIKey
	service, release, err := shopbell.New(ctx, cfg, clock.System, log)
	if err != nil {
		return err
	}
	defer release()

	address := localURL(listener.Addr().(*net.TCPAddr))
	key, signIn := d.APIKey, "with the API key that you gave"
	if key == "" {
		if key, signIn, err = signInPage(address, service.Guard.KeyFile); err != nil {
			return err
		}
	}
	running, ctx := errgroup.WithContext(ctx)
	running.Go(func() error { return service.Serve(ctx, listener) })
	running.Go(func() error {
		if err := demo.Run(ctx, address, key, demo.Output{Writer: os.Stdout, Terminal: term.IsTerminal(int(os.Stdout.Fd()))}); err != nil {
			return err
		}
		fmt.Printf("\nThe console is at %s\nSign in %s\n\nTop the sale up to watch the queue take the units. Ctrl-C stops the demo and deletes its data.\n", address, signIn)
		return nil
	})
	if err = running.Wait(); errors.Is(err, demo.ErrAudit) {
		return finding{err}
	}
	return err
}

// localURL is where this machine reaches a listener, which may be on every interface.
func localURL(address *net.TCPAddr) string {
	if address.IP.IsUnspecified() {
		address = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: address.Port}
	}
	return "http://" + address.String()
}

// signInPage writes a page that only this user can read and that signs its reader in, so the key need not be printed.
func signInPage(address, keyFile string) (key, instructions string, err error) {
	stored, err := os.ReadFile(keyFile)
	if err != nil {
		return "", "", err
	}
	key = strings.TrimSpace(string(stored))
	page := filepath.Join(filepath.Dir(keyFile), "sign-in.html")
	redirect := fmt.Sprintf(`<!doctype html><title>Shopbell</title><meta http-equiv="refresh" content="0; url=%s/#/sign-in?key=%s">`, address, url.QueryEscape(key))
	link := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(page), "/")}
	return key, fmt.Sprintf("by opening %s\n     or with the key in %s", &link, keyFile), os.WriteFile(page, []byte(redirect), 0o600)
}
