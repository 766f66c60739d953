package load

import (
	"net/http"
	"strconv"
)

// Request holds buffers that a connection reuses: append to them, and do not keep them.
type Request struct {
	Method string
	Path   []byte
	Header []byte // lines that end in CRLF; Host and Content-Length are added
	Body   []byte
	Until  []byte // for an endless answer: it is read up to this, and its connection closed
}

func (r *Request) reset() {
	*r = Request{Method: http.MethodGet, Path: r.Path[:0], Header: r.Header[:0], Body: r.Body[:0]}
}

func (r *Request) appendTo(wire []byte, host string) []byte {
	wire = append(append(wire, r.Method...), ' ')
	wire = append(append(wire, r.Path...), " HTTP/1.1\r\nHost: "...)
	wire = append(append(wire, host...), "\r\n"...)
	wire = append(wire, r.Header...)
	if r.Method != http.MethodGet || len(r.Body) > 0 {
		wire = strconv.AppendInt(append(wire, "Content-Length: "...), int64(len(r.Body)), 10)
		wire = append(wire, "\r\n"...)
	}
	return append(append(wire, "\r\n"...), r.Body...)
}
