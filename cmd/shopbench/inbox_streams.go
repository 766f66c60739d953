package main

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"
)

// broadcast opens a stream for each of many users, and times one message from
// the request until the last stream has it and its new count. It restarts
// the server first, so that the memory is the streams' and not that of caches filled earlier.
func (t *inboxTour) broadcast() error {
	if err := t.c.server.Stop(); err != nil {
		return err
	}
	if err := t.c.server.Start(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(t.ctx, t.c.timeout)
	defer cancel() // closes every stream
	streams := make([]*bufio.Scanner, t.Streams)
	var opening, hearing errgroup.Group
	opening.SetLimit(t.Connections)
	for n := range streams {
		opening.Go(func() (err error) {
			streams[n], err = t.openStream(ctx, t.user(n))
			return err
		})
	}
	if err := opening.Wait(); err != nil {
		return fmt.Errorf("open streams: %w", err)
	}
	for _, stream := range streams {
		hearing.Go(func() error { return awaitLines(stream, "event: message", "event: unread") })
	}
	began := time.Now()
	if _, err := t.c.call(ctx, http.MethodPost, inboxPath+"/messages", object{"title": "The sale is open", "body": "Kettles are half price."}); err != nil {
		return err
	}
	if err := hearing.Wait(); err != nil {
		return err
	}
	name := "A broadcast to " + humanize.Comma(int64(t.Streams)) + " streams"
	t.record(figure{name: name + ", in ms"}, milliseconds(time.Since(began)))
	if runtime.GOOS != "linux" {
		return nil
	}
	megabytes, _, err := memory(t.c.server.Pid())
	t.record(figure{name: name + ": resident MB of a server started for them"}, megabytes)
	return err
}

func (t *inboxTour) openStream(ctx context.Context, user string) (*bufio.Scanner, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", t.c.address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	const request = "GET %s/users/%s/stream HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n\r\n"
	if _, err := fmt.Fprintf(conn, request, inboxPath, user, t.c.address, t.c.key); err != nil {
		return nil, err
	}
	response, err := http.ReadResponse(bufio.NewReaderSize(conn, 1024), nil) //nolint:bodyclose // the connection is closed instead
	if err != nil {
		return nil, err
	} else if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("want 200, got %s", response.Status)
	}
	lines := bufio.NewScanner(response.Body)
	return lines, awaitLines(lines, "event: unread")
}

func awaitLines(lines *bufio.Scanner, wanted ...string) error {
	for rest := wanted; lines.Scan(); {
		if lines.Text() != rest[0] {
			continue
		}
		if rest = rest[1:]; len(rest) == 0 {
			return nil
		}
	}
	return fmt.Errorf("a stream ended before %s (%v)", strings.Join(wanted, ", "), lines.Err()) //nolint:errorlint // nil at a clean end
}
