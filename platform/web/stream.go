package web

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// Streamed is the reply of a HandleRaw route that writes as it goes.
type Streamed = huma.StreamResponse

// Stream answers 200 with headers and whatever write produces. A write fails once
// the caller has gone. If write fails, the connection is cut, so that half a reply
// is never taken for a whole one.
func Stream(headers map[string]string, write func(context.Context, *Writer) error) *Streamed {
	return &Streamed{Body: func(h huma.Context) {
		req := requestOf(h.Context())
		for name, value := range headers {
			h.SetHeader(name, value)
		}
		h.SetStatus(http.StatusOK)
		req.fast.SetBodyStream(&stream{req, write}, -1)
	}}
}

// stream is a body that fasthttp has write itself, after the handler has returned.
type stream struct {
	req   *request
	write func(context.Context, *Writer) error
}

func (*stream) Read([]byte) (int, error)  { return 0, errors.ErrUnsupported }
func (*stream) SupportsBodyWriteTo() bool { return true }

func (s *stream) WriteTo(to io.Writer) (int64, error) {
	out := &patient{to: to, conn: s.req.fast.Conn()}
	ctx := context.WithValue(context.Background(), requestKey{}, s.req)
	return 0, s.req.pour(ctx, out, 32<<10, s.write)
}

func (req *request) pour(ctx context.Context, out *patient, buffer int, write func(context.Context, *Writer) error) error {
	w := &Writer{bufio.NewWriterSize(out, buffer)}
	err := write(ctx, w)
	if err == nil {
		return errors.Join(w.Flush(), out.extend())
	} else if !out.failed && ctx.Err() == nil {
		_ = req.explain(err) // logs it; the caller can only be cut off
	}
	return err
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
