//go:build servers

package e2e_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/internal/load"
	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/testkit"
)

// This opens 17,000 sockets, which is more than some machines allow.
func TestOverloadIsShedWith429AndPasses(t *testing.T) {
	const buyers = 8500 // more than the queue holds
	shop := testkit.Start(t, shopbell.Modules(shopbell.Config{})...)
	openSale(&server{Client: shop.Client}, "launch", buyers)

	// The writer is held up until a buyer has been turned away.
	holding, release := context.WithCancel(t.Context())
	defer release()
	held := make(chan struct{})
	var stalled errgroup.Group
	stalled.Go(func() error {
		return shop.Service.Journal("seckill").Apply(journal.Effect{Decide: func(tx *journal.Tx) error {
			close(held)
			for ; holding.Err() == nil; time.Sleep(50 * time.Millisecond) {
				_, err := tx.SQL().ExecContext(tx.Context(), "SELECT 1") // or the database would evict it
				tx.Must(err)
			}
			return nil
		}}, 1)
	})
	<-held
	result, err := load.Run(t.Context(), load.Job{
		Address: shop.URL[len("http://"):], Connections: buyers, Count: buyers, Timeout: 2 * time.Minute,
		Build: func(n int, r *load.Request) {
			r.Method, r.Path = http.MethodPost, append(r.Path, "/v1/seckill/sales/launch/reservations"...)
			r.Header = append(r.Header, "Authorization: Bearer "+testkit.Key+"\r\n"...)
			r.Body = fmt.Appendf(r.Body, `{"user_id":"buyer-%d"}`, n)
		},
		Check: func(_, status int, _ []byte) error {
			if status == http.StatusTooManyRequests {
				release()
			}
			return nil
		},
	})
	require.NoError(t, err)
	require.NoError(t, stalled.Wait())
	require.Positive(t, result.Statuses[429])
	require.Equal(t, buyers, result.Statuses[201]+result.Statuses[429], "%v", result.Statuses)

	shop.Post("/v1/seckill/sales/launch/reservations", M{"user_id": "after"}).Is(201)
	shop.Get("/v1/seckill/sales/launch").Has(M{"items.0.held": result.Statuses[201] + 1})
}
