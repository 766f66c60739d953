package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/shopbell/shopbell/platform/problem"
)

// A stream may take as long as it needs, but not this long without progress.
const stallTimeout = 30 * time.Second

// Streamed is the reply of a HandleRaw route that writes as it goes.
type Streamed = huma.StreamResponse

// Stream answers 200 with headers and whatever write produces. Its context
// ends when the caller has gone. If it fails, the connection is cut, so that
// half a reply is never taken for a whole one.
func Stream(headers map[string]string, write func(context.Context, *Writer) error) *Streamed {
	return &Streamed{Body: func(h huma.Context) {
		req := requestOf(h.Context())
		for name, value := range headers {
			h.SetHeader(name, value)
		}
		h.SetStatus(http.StatusOK)
		w := &Writer{to: req.writer, control: http.NewResponseController(req.writer)}
		if err := write(req, w); err != nil {
			if !w.failed {
				req.explain(err)
			}
			panic(http.ErrAbortHandler)
		}
		w.extend()
	}}
}

// Writer is a reply's body. A write fails if the reader stalls.
type Writer struct {
	to      io.Writer
	control *http.ResponseController
	failed  bool
}

// A connection that cannot take a deadline is closed, which the write then reports.
func (w *Writer) extend() { _ = w.control.SetWriteDeadline(time.Now().Add(stallTimeout)) }

func (w *Writer) Write(p []byte) (int, error) {
	w.extend()
	n, err := w.to.Write(p)
	w.failed = err != nil
	return n, err
}

// Flush sends what has been written.
func (w *Writer) Flush() error {
	w.extend()
	err := w.control.Flush()
	w.failed = err != nil
	return err
}

// Upload returns the body of a route whose input has none, to be read as it
// arrives. Reading fails with a problem past limit bytes, or if the sender stalls.
func Upload(ctx context.Context, limit int64) io.Reader {
	req := requestOf(ctx)
	return &upload{from: http.MaxBytesReader(req.writer, req.http.Body, limit), control: http.NewResponseController(req.writer), limit: limit}
}

type upload struct {
	from    io.Reader
	control *http.ResponseController
	limit   int64
}

func (u *upload) Read(p []byte) (n int, err error) {
	if err = errors.Join(u.control.SetReadDeadline(time.Now().Add(stallTimeout)), u.control.SetWriteDeadline(time.Now().Add(10*RequestTimeout))); err == nil {
		n, err = u.from.Read(p)
	}
	if errors.Is(err, io.EOF) {
		_ = u.control.SetReadDeadline(time.Time{}) // it would cancel the request's context
		return n, io.EOF
	} else if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return n, problem.New(http.StatusRequestEntityTooLarge, "body_too_large", "The body is over the limit of %d bytes.", u.limit)
	} else if err != nil {
		return n, problem.New(http.StatusBadRequest, "invalid_input", "The body broke off before its end.")
	}
	return n, nil
}
