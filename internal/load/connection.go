package load

import (
	"bufio"
	"context"
	"net"
	"net/http"
)

// connection is one keep-alive connection with its buffers.
type connection struct {
	address  string
	conn     net.Conn // nil once closed
	unwatch  func() bool
	reader   *bufio.Reader
	wire     []byte
	request  Request
	response response
}

func (c *connection) dial(ctx context.Context) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", c.address)
	if err != nil {
		return err
	}
	c.conn, c.reader = conn, bufio.NewReader(conn)
	c.unwatch = context.AfterFunc(ctx, func() { _ = conn.Close() })
	return nil
}

// exchange sends c.request and reads c.response, dialling again if the last answer closed the connection.
func (c *connection) exchange(ctx context.Context) error {
	if c.conn == nil {
		if err := c.dial(ctx); err != nil {
			return err
		}
	}
	c.wire = c.request.appendTo(c.wire[:0], c.address)
	if _, err := c.conn.Write(c.wire); err != nil {
		return err
	}
	err := c.response.read(c.reader, c.request.Method == http.MethodHead)
	if c.response.last {
		c.close()
	}
	return err
}

func (c *connection) close() {
	if c.conn != nil {
		c.unwatch()
		_ = c.conn.Close()
		c.conn = nil
	}
}
