package web

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"
)

// Events answers 200 with the server-sent events that write produces. Its context
// ends when the caller has gone. There may be thousands, so each takes its
// connection away from fasthttp, which would keep 30 KB of buffers for it.
func Events(write func(context.Context, *Writer) error) *Streamed {
	return &Streamed{Body: func(h huma.Context) {
		req := requestOf(h.Context())
		c, header := req.fast, &req.fast.Response.Header
		header.SetStatusCode(http.StatusOK)
		header.SetContentType("text/event-stream")
		header.Set("Cache-Control", "no-store")
		header.Set("X-Accel-Buffering", "no") // for nginx
		if c.IsHead() {
			return
		}
		s := &source{req: &request{route: req.route, caller: req.caller}, conn: c.Conn(), chunked: c.Request.Header.IsHTTP11()}
		if header.SetConnectionClose(); s.chunked {
			header.SetContentLength(-1)
		} else {
			header.SetContentLength(-2) // until the connection closes
		}
		head := slices.Clone(header.Header())
		c.HijackSetNoResponse(true)
		c.Hijack(func(net.Conn) { go s.serve(head, write) })
	}}
}

// source is the connection of one stream of events.
type source struct {
	req     *request
	conn    net.Conn
	chunked bool
}

func (s *source) serve(head []byte, write func(context.Context, *Writer) error) {
	api := s.req.route.api
	defer s.conn.Close()
	if !api.sources.TryAcquire(1) {
		return // the server has stopped
	}
	defer api.sources.Release(1)
	defer func() {
		if cause := recover(); cause != nil {
			api.logPanic(cause)
		}
	}()
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), requestKey{}, s.req))
	defer cancel()
	go func() {
		defer cancel()
		for ignored := make([]byte, 64); ; {
			if _, err := s.conn.Read(ignored); err != nil {
				return // one side has closed
			}
		}
	}()
	out := &patient{to: s.conn, conn: s.conn}
	if _, err := out.Write(head); err != nil {
		return
	}
	if s.chunked {
		out.to = chunks{s.conn}
	}
	if s.req.pour(ctx, out, 1<<10, write) == nil && s.chunked {
		_, _ = out.Write(nil) // the last chunk; the connection closes either way
	}
}

// chunks sends each write as one packet, where httputil's writer would send three.
type chunks struct{ to io.Writer }

func (c chunks) Write(data []byte) (int, error) {
	if _, err := fmt.Fprintf(c.to, "%x\r\n%s\r\n", len(data), data); err != nil {
		return 0, err
	}
	return len(data), nil
}
