package journal

import (
	"crypto/sha256"
	"encoding/binary"
	"net/http"
	"strconv"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"
	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/problem"
)

// Key is an idempotency key and the request that it came with, as hashes. Only
// half of the key's 128 bits are indexed, which keeps that index small.
type Key struct{ hash, check, request int64 }

var errKeyReused = problem.New(http.StatusUnprocessableEntity, "idempotency_key_reused",
	"This idempotency key was used with a different request.")

// NewKey makes the key for a request within a scope, such as a path. The
// request is compared as decoded, so spacing and the order of fields do not
// matter, and neither does a field that a later release adds.
func NewKey(scope, key string, request any) (Key, error) {
	body, err := json.Marshal(request, json.Deterministic(true), json.OmitZeroStructFields(true), jsontext.ReorderRawObjects(true))
	k, r := sha256.Sum256([]byte(strconv.Itoa(len(scope))+":"+scope+key)), sha256.Sum256(body)
	return Key{nonZero(k[:]), nonZero(k[8:]), nonZero(r[:])}, err
}

func nonZero(b []byte) int64 { return int64(binary.BigEndian.Uint64(b) | 1) }

// IsZero reports whether there is no key.
func (k Key) IsZero() bool { return k == Key{} }

// receipt is a remembered success.
type receipt struct {
	key   Key
	reply []byte
}

// receipts holds those of one batch, by hash. A hash that is present has been looked up or is wanted.
type receipts struct {
	byHash map[int64][]*receipt
	wanted []int64
	// onEvent holds the new ones, by the position that stores them.
	onEvent map[int64]*receipt
}

func (tx *Tx) wantReceipt(k Key) {
	r := &tx.receipts
	if r.byHash == nil {
		r.byHash, r.onEvent = map[int64][]*receipt{}, map[int64]*receipt{}
		tx.loaders = append(tx.loaders, tx.loadReceipts)
	}
	if _, known := r.byHash[k.hash]; !known {
		r.byHash[k.hash], r.wanted = nil, append(r.wanted, k.hash)
	}
}

func (tx *Tx) receipt(k Key) *receipt {
	tx.wantReceipt(k)
	r := &tx.receipts
	if len(r.wanted) > 0 {
		tx.fetch()
	}
	for _, candidate := range r.byHash[k.hash] {
		if candidate.key.check == k.check {
			return candidate
		}
	}
	return nil
}

// keep stores a success on the command's last event, or on one of its own.
func (tx *Tx) keep(k Key, reply any, emitted bool) {
	r := &tx.receipts
	if !emitted || r.onEvent[tx.head.Position] != nil {
		tx.Emit(event.Noted{})
	}
	data, err := json.Marshal(reply)
	if err != nil {
		tx.abort(err)
	}
	kept := &receipt{key: k, reply: data}
	r.byHash[k.hash], r.onEvent[tx.head.Position] = append(r.byHash[k.hash], kept), kept
}

func (tx *Tx) loadReceipts() *load {
	r, wanted := &tx.receipts, tx.receipts.wanted
	if r.wanted = nil; len(wanted) == 0 {
		return nil
	}
	var found []*receipt
	return &load{tx.journal.receiptsInto(wanted, &found), func() {
		for _, f := range found {
			r.byHash[f.key.hash] = append(r.byHash[f.key.hash], f)
		}
	}}
}

func (j *Journal) receiptsInto(hashes []int64, found *[]*receipt) database.Read {
	q := j.DB.Reserved.NewSelect().Table(j.events.Name).ColumnExpr("key_hash, key_check, request_hash, reply").Where("key_hash IN (?)", bun.List(hashes))
	return database.Read{Query: q, Scan: func(rows database.Rows) error {
		for rows.Next() {
			r := &receipt{}
			if err := rows.Scan(&r.key.hash, &r.key.check, &r.key.request, &r.reply); err != nil {
				return err
			}
			*found = append(*found, r)
		}
		return nil
	}}
}
