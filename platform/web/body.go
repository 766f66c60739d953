package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/shopbell/shopbell/platform/problem"
)

const (
	// fasthttp has read this much of a body before it calls a handler.
	prefetched = 8 << 10
	// A body or a stream may take as long as it needs, but not this long without progress.
	stallTimeout = 30 * time.Second
	// What a refused sender is still sending is read for this long, or closing
	// the connection would reset it before they have seen the refusal.
	lingerTimeout = 500 * time.Millisecond
	// The writers' queues count commands, and one may be a batch of megabytes.
	maxBodiesBytes = 128 << 20
)

var errCrowded = problem.TooMany("overloaded", "Too many large requests are under way; try again shortly.")

// reserve sets room aside for a large body that will be held in memory, until the request ends.
func (req *request) reserve(limit int64) error {
	size := int64(req.fast.Request.Header.ContentLength())
	if size == -1 { // chunked
		size = limit
	}
	if size = min(size, limit); size <= prefetched {
		return nil
	} else if !req.route.api.bodies.TryAcquire(size) {
		return errCrowded
	}
	req.reserved = size
	return nil
}

// body reads a request's body as it arrives.
type body struct {
	fast  *fasthttp.RequestCtx
	read  int
	ended bool
}

func (b *body) Read(p []byte) (int, error) {
	stream, length := b.fast.RequestBodyStream(), b.fast.Request.Header.ContentLength()
	if stream == nil {
		return 0, io.EOF
	}
	if length < 0 || length > prefetched {
		if err := b.fast.Conn().SetReadDeadline(time.Now().Add(stallTimeout)); err != nil {
			return 0, err
		}
	}
	n, err := stream.Read(p)
	b.read, b.ended = b.read+n, err != nil
	if errors.Is(err, io.EOF) && b.read < length {
		return n, io.ErrUnexpectedEOF // fasthttp reports a body that broke off as whole
	}
	return n, err
}

func (b *body) linger() {
	stream, length := b.fast.RequestBodyStream(), b.fast.Request.Header.ContentLength()
	if stream != nil && !b.ended && (length < 0 || length > prefetched) && b.fast.Conn().SetReadDeadline(time.Now().Add(lingerTimeout)) == nil {
		_, _ = io.Copy(io.Discard, stream) // on failure fasthttp closes the connection
	}
}

// Upload returns the body of a route whose input has none, to be read as it
// arrives. Reading fails with a problem past limit bytes, or if the sender stalls.
func Upload(ctx context.Context, limit int64) io.Reader {
	return upload{&requestOf(ctx).body, limit}
}

type upload struct {
	body  *body
	limit int64
}

func (u upload) Read(p []byte) (n int, err error) {
	if int64(u.body.fast.Request.Header.ContentLength()) <= u.limit {
		if n, err = u.body.Read(p); err != nil && !errors.Is(err, io.EOF) {
			return n, problem.New(http.StatusBadRequest, "invalid_input", "The body broke off before its end.")
		} else if int64(u.body.read) <= u.limit {
			return n, err
		}
	}
	return 0, problem.New(http.StatusRequestEntityTooLarge, "body_too_large", "The body is over the limit of %d bytes.", u.limit)
}
