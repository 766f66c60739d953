package load

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"strconv"
)

const maxBody = 64 << 20

var errBodyTooLong = fmt.Errorf("an answer is longer than %d bytes", maxBody)

// response is the latest answer on a connection.
type response struct {
	status  int
	body    bytes.Buffer
	length  int // -1 if not stated
	chunked bool
	last    bool // the server closes the connection after it
}

func (r *response) read(from *bufio.Reader, to *Request) error {
	r.body.Reset()
	for r.status = 0; r.status < http.StatusOK; { // interim answers are skipped
		if err := r.readHead(from); err != nil {
			return err
		}
	}
	switch {
	case r.status == http.StatusNoContent, r.status == http.StatusNotModified:
		return nil
	case r.chunked && to.Until != nil:
		r.last = true
		return r.readUntil(httputil.NewChunkedReader(from), to.Until)
	case r.chunked:
		if err := r.readToEnd(httputil.NewChunkedReader(from)); err != nil {
			return err
		}
		return r.readFields(from) // the trailer
	case r.length < 0 && to.Until != nil:
		r.last = true
		return r.readUntil(from, to.Until)
	case r.length < 0:
		r.last = true
		return r.readToEnd(from)
	case r.length > maxBody:
		return errBodyTooLong
	}
	r.body.Grow(r.length)
	body := r.body.AvailableBuffer()[:r.length]
	_, err := io.ReadFull(from, body)
	r.body.Write(body)
	return err
}

func (r *response) readHead(from *bufio.Reader) error {
	line, err := from.ReadSlice('\n')
	if err != nil {
		return err
	}
	rest, ok := bytes.CutPrefix(line, []byte("HTTP/1.1 "))
	if r.status, err = strconv.Atoi(string(rest[:min(3, len(rest))])); !ok || err != nil {
		return fmt.Errorf("not an HTTP/1.1 status line: %q", line)
	}
	r.length, r.chunked, r.last = -1, false, false
	return r.readFields(from)
}

func (r *response) readFields(from *bufio.Reader) error {
	for {
		line, err := from.ReadSlice('\n')
		if err != nil {
			return err
		}
		name, value, isField := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		switch {
		case !isField:
			return nil
		case is(name, "Content-Length"):
			if r.length, err = strconv.Atoi(string(value)); err != nil || r.length < 0 {
				return fmt.Errorf("bad Content-Length %q", value)
			}
		case is(name, "Transfer-Encoding"):
			r.chunked = is(value, "chunked")
		case is(name, "Connection"):
			r.last = is(value, "close")
		}
	}
}

func (r *response) readToEnd(from io.Reader) error {
	n, err := r.body.ReadFrom(io.LimitReader(from, maxBody+1))
	if n > maxBody {
		return errBodyTooLong
	}
	return err
}

func (r *response) readUntil(from io.Reader, end []byte) error {
	for !bytes.Contains(r.body.Bytes(), end) {
		r.body.Grow(bytes.MinRead)
		space := r.body.AvailableBuffer()[:bytes.MinRead]
		n, err := from.Read(space)
		if r.body.Write(space[:n]); n == 0 && err != nil {
			return err
		} else if r.body.Len() > maxBody {
			return errBodyTooLong
		}
	}
	return nil
}

func is(text []byte, word string) bool {
	return len(text) == len(word) && bytes.EqualFold(text, []byte(word))
}
