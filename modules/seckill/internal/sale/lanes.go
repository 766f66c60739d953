package sale

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/id"
)

// The lanes are stored with the sale, so their lines together are bounded.
const maxLaneLines = 2000

// Queue counts the waiting carts. Identical carts share a lane, and either all
// fit or none does, so finding who is next costs the same however many wait.
type Queue struct {
	Limit  int
	Length int    `json:",omitzero"`
	Lanes  []lane `json:",omitempty"`
}

type lane struct {
	Needs []need
	Carts int
}

// need is a line of a cart, by the item's place in its sale.
type need struct {
	Item  int
	Units int64
}

func (s *Sale) needs(lines []events.Line) []need {
	needs := make([]need, len(lines))
	for i, line := range lines {
		needs[i] = need{s.index(line.SKU), line.Quantity}
	}
	slices.SortFunc(needs, func(a, b need) int { return cmp.Compare(a.Item, b.Item) })
	return needs
}

func (q *Queue) find(needs []need) int {
	return slices.IndexFunc(q.Lanes, func(l lane) bool { return slices.Equal(l.Needs, needs) })
}

func (q *Queue) hasRoom(needs []need) bool {
	lines := len(needs)
	for _, l := range q.Lanes {
		lines += len(l.Needs)
	}
	return q.Length < q.Limit && (lines <= maxLaneLines || q.find(needs) >= 0)
}

func (q *Queue) add(needs []need) {
	q.Length++
	if i := q.find(needs); i >= 0 {
		q.Lanes[i].Carts++
	} else {
		q.Lanes = append(q.Lanes, lane{needs, 1})
	}
}

func (q *Queue) remove(needs []need) {
	q.Length--
	i := q.find(needs)
	if q.Lanes[i].Carts--; q.Lanes[i].Carts == 0 {
		q.Lanes = slices.Delete(q.Lanes, i, i+1)
	}
}

// fitting is how many of a lane's carts the stock could serve, were there no other lane.
func (s *Sale) fitting(l lane, newDay bool) int {
	carts := int64(l.Carts)
	for _, n := range l.Needs {
		carts = min(carts, s.Items[n.Item].OnOffer(newDay)/n.Units)
	}
	return int(carts)
}

func (s *Sale) laneName(l lane) string {
	lines := make([]events.Line, len(l.Needs))
	for i, n := range l.Needs {
		lines[i] = events.Line{SKU: s.Items[n.Item].SKU, Quantity: n.Units}
	}
	return laneName(s.ID, lines)
}

func laneName(saleID string, lines []events.Line) string {
	parts := make([]string, len(lines))
	for i, line := range lines {
		parts[i] = id.Join(line.SKU, strconv.FormatInt(line.Quantity, 10))
	}
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(id.Join(append(parts, saleID)...)))
	return hex.EncodeToString(sum[:16])
}
