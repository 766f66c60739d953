package seckill

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/seckill/internal/sale"
	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/problem"
	"github.com/shopbell/shopbell/platform/web"
)

var errSaleNotFound = problem.NotFound("sale_not_found", "There is no sale with this id.")

// SalePath is embedded in the input of each route of one sale.
type SalePath struct {
	SaleID string `path:"id"`
}

func (m *module) board(ctx context.Context, saleID string) (*taggedBoard, error) {
	b, err := m.boards.Get(ctx, saleID)
	if b == nil {
		return nil, cmp.Or(err, error(errSaleNotFound))
	}
	return b, nil
}

type boardReply struct {
	Status       int
	ETag         string `header:"ETag"`
	CacheControl string `header:"Cache-Control"`
	Body         board
}

func (m *module) getSale(ctx context.Context, in *struct {
	SalePath
	IfNoneMatch string `header:"If-None-Match"`
},
) (*boardReply, error) {
	b, err := m.board(ctx, in.SaleID)
	if err != nil {
		return nil, err
	}
	reply := &boardReply{Status: http.StatusOK, ETag: b.ETag, CacheControl: "no-cache", Body: b.Board}
	reply.Body.ServerTime = m.journal.Clock()
	if in.IfNoneMatch == "*" || strings.Contains(in.IfNoneMatch, strings.TrimPrefix(b.ETag, "W/")) {
		reply.Status = http.StatusNotModified
	}
	return reply, nil
}

func (m *module) listSales(ctx context.Context, in *web.Paging) (web.Page[board], error) {
	found, err := sales.List(ctx, m.journal.DB, func(q *bun.SelectQuery) *bun.SelectQuery {
		return in.Newest(database.Along(q, "position"), "position")
	})
	now := m.journal.Clock()
	return web.PageOf(*in, found, func(s *sale.Sale) int64 { return s.Position }, func(s *sale.Sale) board { return boardOf(s, now) }), err
}
