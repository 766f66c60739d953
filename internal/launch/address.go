package launch

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
)

const loopback = "127.0.0.1"

// FreeAddress finds a loopback port that nothing listens on, and gives it as host:port and alone.
func FreeAddress() (address, port string, err error) {
	listener, err := net.Listen("tcp", loopback+":0")
	if err != nil {
		return "", "", err
	}
	bound := listener.Addr().(*net.TCPAddr)
	return bound.String(), strconv.Itoa(bound.Port), listener.Close()
}

// AnswersOK is a readiness check that wants 200 from a GET of url.
func AnswersOK(url string) func(context.Context) error {
	return func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		request.Close = true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("GET %s: %s", url, response.Status)
		}
		return nil
	}
}
