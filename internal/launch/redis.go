package launch

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
)

// RedisServer is a running Redis.
type RedisServer struct {
	Process
	Address string // host:port
	URL     string
}

// Redis starts redis-server with its default settings and args, the first of which may be a config file.
func Redis(dir string, args ...string) (*RedisServer, error) {
	dir, err := newFolder(dir, "redis")
	if err != nil {
		return nil, err
	}
	address, port, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	r := &RedisServer{Address: address, URL: "redis://" + address}
	r.Process = Process{
		Path: "redis-server", Dir: dir, Ready: r.loaded,
		Args: slices.Concat(args, []string{"--bind", loopback, "--port", port}),
	}
	return r, r.Start()
}

// loaded takes any answer but LOADING as ready, so that it needs no password.
func (r *RedisServer) loaded(ctx context.Context) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", r.Address)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if _, err := io.WriteString(conn, "PING\r\n"); err != nil {
		return err
	}
	answer, err := bufio.NewReader(conn).ReadString('\n')
	if strings.HasPrefix(answer, "-LOADING") {
		return errors.New("still loading its data")
	}
	return err
}
