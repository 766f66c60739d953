package web

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"mime/multipart"
	"net/url"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/queryparam"
)

// exchange is a request as huma sees it. Every string that it returns is a copy.
type exchange request

var _ huma.Context = (*exchange)(nil)

func (x *exchange) request() *request          { return (*request)(x) }
func (x *exchange) Context() context.Context   { return x.request() }
func (x *exchange) Operation() *huma.Operation { return &x.route.op }
func (x *exchange) TLS() *tls.ConnectionState  { return nil }
func (x *exchange) Method() string             { return x.route.op.Method }
func (x *exchange) Host() string               { return string(x.fast.Host()) }
func (x *exchange) RemoteAddr() string         { return x.fast.RemoteAddr().String() }
func (x *exchange) URL() url.URL               { return url.URL{RawQuery: x.request().rawQuery()} }
func (x *exchange) Query(name string) string   { return queryparam.Get(x.request().rawQuery(), name) }
func (x *exchange) BodyReader() io.Reader      { return &x.body }
func (x *exchange) BodyWriter() io.Writer      { return x.fast }
func (x *exchange) Status() int                { return x.fast.Response.StatusCode() }
func (x *exchange) SetStatus(code int)         { x.fast.SetStatusCode(code) }
func (x *exchange) SetHeader(name, v string)   { x.fast.Response.Header.Set(name, v) }

func (x *exchange) AppendHeader(name, v string) { x.fast.Response.Header.Add(name, v) }

// The body keeps its own deadlines.
func (x *exchange) SetReadDeadline(time.Time) error { return nil }

func (x *exchange) Version() huma.ProtoVersion {
	return huma.ProtoVersion{Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1}
}

// Param gives "" for a bad escape, which the edge refuses.
func (x *exchange) Param(name string) string {
	raw, _ := x.fast.UserValue(name).(string)
	value, _ := url.PathUnescape(raw)
	return value
}

func (x *exchange) Header(name string) string {
	value := x.fast.Request.Header.Peek(name)
	// A form is what curl claims when its user has said nothing; no route takes one.
	if name == "Content-Type" && string(value) == "application/x-www-form-urlencoded" {
		return ""
	}
	return string(value)
}

func (x *exchange) EachHeader(each func(name, value string)) {
	for name, value := range x.fast.Request.Header.All() {
		each(string(name), string(value))
	}
}

func (x *exchange) GetMultipartForm() (*multipart.Form, error) { return nil, errors.ErrUnsupported }
