package load

import (
	"bufio"
	"context"
	"net"
	"syscall"
)

// readBuffer takes a page of a list in one read.
const readBuffer = 16 << 10

// Pool keeps connections to one server open from job to job. Its zero value is ready to use, by one job at a time.
type Pool struct{ connections []*connection }

// Close closes every connection.
func (p *Pool) Close() {
	for _, c := range p.connections {
		c.close()
	}
}

// open gives count connections, which end with ctx until they are unwatched.
func (p *Pool) open(ctx context.Context, address string, count int) ([]*connection, error) {
	for len(p.connections) < count {
		c := &connection{address: address, reader: bufio.NewReaderSize(nil, readBuffer)}
		c.sendThenWait = c.sendOnce
		p.connections = append(p.connections, c)
	}
	for _, c := range p.connections[:count] {
		if err := c.open(ctx); err != nil {
			return nil, err
		}
	}
	return p.connections[:count], nil
}

// connection is one keep-alive connection with its buffers.
type connection struct {
	address  string
	conn     net.Conn // nil once closed
	raw      syscall.RawConn
	unwatch  func() bool
	reader   *bufio.Reader
	request  Request
	response response

	wire         []byte // empty once sent
	sendErr      error
	sendThenWait func(uintptr) bool // sendOnce, bound once since that allocates
}

func (c *connection) open(ctx context.Context) (err error) {
	if c.conn == nil {
		if c.conn, err = new(net.Dialer).DialContext(ctx, "tcp", c.address); err != nil {
			return err
		}
		c.reader.Reset(c.conn)
		c.raw, err = c.conn.(syscall.Conn).SyscallConn()
	}
	conn := c.conn
	c.unwatch = context.AfterFunc(ctx, func() { _ = conn.Close() })
	return err
}

// exchange sends c.request and reads c.response, dialling again if the last answer closed the connection.
func (c *connection) exchange(ctx context.Context) error {
	if c.conn == nil {
		if err := c.open(ctx); err != nil {
			return err
		}
	}
	c.wire = c.request.appendTo(c.wire, c.address)
	if err := c.raw.Read(c.sendThenWait); err != nil {
		return err
	} else if c.sendErr != nil {
		return c.sendErr
	}
	err := c.response.read(c.reader, &c.request)
	if c.response.last {
		c.close()
	}
	return err
}

// sendOnce sends from inside a raw read, which then sleeps until the answer has come.
// A plain read after the write would first spend a system call on finding nothing.
func (c *connection) sendOnce(uintptr) (done bool) {
	if len(c.wire) == 0 {
		return true
	}
	_, c.sendErr = c.conn.Write(c.wire)
	c.wire = c.wire[:0]
	return c.sendErr != nil
}

func (c *connection) close() {
	if c.conn != nil {
		c.unwatch()
		_ = c.conn.Close()
		c.conn, c.wire = nil, c.wire[:0]
	}
}
