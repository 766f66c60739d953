package web_test

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/platform/testkit"
	"github.com/shopbell/shopbell/platform/testkit/toy"
)

func TestLargeBodiesAreShedOnceTheyFillTheirRoom(t *testing.T) {
	shop := start(t)
	var senders []net.Conn
	for range 130 { // each promises a megabyte, and sends only its start
		conn, err := net.Dial("tcp", strings.TrimPrefix(shop.URL, "http://"))
		require.NoError(t, err)
		_, err = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: shop\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%9000s", toy.Path, testkit.Key, 1<<20, "")
		require.NoError(t, err)
		senders = append(senders, conn)
	}
	large := fmt.Sprintf(`{"name":"a"}%1000000s`, "")
	answers := func(status int) {
		testkit.Await(t, "a large request's answer to change", func() (bool, any) {
			reply := shop.Post(toy.Path, large)
			return reply.Status == status, reply.Body
		})
	}
	testkit.Await(t, "the senders to be taken in", func() (bool, any) {
		return strings.Contains(shop.Get("/metrics").Body, `code="overloaded"`), nil
	})
	answers(429)
	shop.Post(toy.Path, `{"name":"small"}`).Is(201)
	for _, conn := range senders {
		require.NoError(t, conn.Close())
	}
	answers(201)
}
