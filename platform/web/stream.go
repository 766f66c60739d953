package web

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// Streamed is the reply of a HandleRaw route that writes as it goes.
type Streamed = huma.StreamResponse

// Stream answers 200 with headers and whatever write produces. For server-sent
// events its context ends when the caller has gone; for anything else a write
// fails then. If it fails, the connection is cut, so that half a reply is never
// taken for a whole one.
func Stream(headers map[string]string, write func(context.Context, *Writer) error) *Streamed {
	return &Streamed{Body: func(h huma.Context) {
		req := requestOf(h.Context())
		for name, value := range headers {
			h.SetHeader(name, value)
		}
		h.SetStatus(http.StatusOK)
		s := &stream{req: req, write: write, endless: strings.HasPrefix(headers["Content-Type"], "text/event-stream")}
		if s.endless {
			req.fast.SetConnectionClose()
		}
		req.fast.SetBodyStream(s, -1)
	}}
}

// stream is a body that fasthttp has write itself, after the handler has returned.
type stream struct {
	req     *request
	write   func(context.Context, *Writer) error
	endless bool
}

func (*stream) Read([]byte) (int, error)  { return 0, errors.ErrUnsupported }
func (*stream) SupportsBodyWriteTo() bool { return true }

func (s *stream) WriteTo(to io.Writer) (int64, error) {
	ctx, cancel := context.WithCancel(context.WithValue(context.Background(), requestKey{}, s.req))
	defer cancel()
	conn, buffer := s.req.fast.Conn(), 32<<10
	if s.endless {
		buffer = 2 << 10 // there may be thousands of these
		if err := conn.SetReadDeadline(time.Time{}); err != nil {
			return 0, err
		}
		go func() {
			_, _ = conn.Read(make([]byte, 1)) // returns when either side closes
			cancel()
		}()
	}
	out := &patient{to: to, conn: conn}
	w := &Writer{bufio.NewWriterSize(out, buffer)}
	err := s.write(ctx, w)
	if err == nil {
		err = errors.Join(w.Flush(), out.extend())
	} else if !out.failed && ctx.Err() == nil {
		_ = s.req.explain(err) // logs it; the caller can only be cut off
	}
	return 0, err
}

// Writer is a reply's body. Flush sends what has been written. Either fails if the reader stalls.
type Writer struct{ *bufio.Writer }

type patient struct {
	to     io.Writer
	conn   net.Conn
	failed bool
}

func (p *patient) extend() error { return p.conn.SetWriteDeadline(time.Now().Add(stallTimeout)) }

func (p *patient) Write(data []byte) (n int, err error) {
	if err = p.extend(); err == nil {
		n, err = p.to.Write(data)
	}
	p.failed = err != nil
	return n, err
}
