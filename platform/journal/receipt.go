package journal

import (
	"maps"
	"slices"

	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/event"
)

// A receipt is a remembered success: its key and then its reply. It is kept on
// the command's last event, so it needs no table.
func joinReceipt(k Key, reply []byte) []byte {
	return append(k.append(make([]byte, 0, keyBytes+len(reply))), reply...)
}

func splitReceipt(receipt []byte) (Key, []byte) {
	if len(receipt) < keyBytes {
		return Key{}, nil
	}
	return keyFrom(receipt), receipt[keyBytes:]
}

// receipts holds those that one batch knows, by hash. A hash that is present has been looked up or is wanted.
type receipts struct {
	byHash map[int64][][]byte
	wanted []int64
}

func (tx *Tx) wantReceipt(k Key) {
	r := &tx.receipts
	if r.byHash == nil {
		r.byHash = map[int64][][]byte{}
		tx.loaders = append(tx.loaders, tx.loadReceipts)
	}
	if _, known := r.byHash[k.hash]; !known {
		r.byHash[k.hash], r.wanted = nil, append(r.wanted, k.hash)
	}
}

// receipt returns the key as it was first used and the reply to it, or the zero Key.
func (tx *Tx) receipt(k Key) (Key, []byte) {
	tx.wantReceipt(k)
	if len(tx.receipts.wanted) > 0 {
		tx.fetch()
	}
	for _, receipt := range tx.receipts.byHash[k.hash] {
		if first, reply := splitReceipt(receipt); first.check == k.check {
			return first, reply
		}
	}
	return Key{}, nil
}

// keep stores a success on the command's last event, or on one of its own.
func (tx *Tx) keep(k Key, reply any, emitted bool) {
	if !emitted || tx.events[len(tx.events)-1].Receipt != nil {
		tx.Emit(event.Noted{})
	}
	data, err := json.Marshal(reply)
	if err != nil {
		tx.abort(err)
	}
	receipt := joinReceipt(k, data)
	tx.receipts.byHash[k.hash], tx.events[len(tx.events)-1].Receipt = append(tx.receipts.byHash[k.hash], receipt), receipt
}

func (tx *Tx) loadReceipts() *load {
	j, r, wanted := tx.journal, &tx.receipts, tx.receipts.wanted
	if r.wanted = nil; len(wanted) == 0 {
		return nil
	}
	packs := map[int64][]int64{}
	return &load{j.indexedInto(wanted, packs), func() {
		tx.Must(j.addRecent(tx.Context(), tx.sql, tx.locked, wanted, packs))
		if len(packs) == 0 {
			return
		}
		positions := slices.Concat(slices.Collect(maps.Values(packs))...)
		tx.Must(j.packsWhere(tx.Context(), tx.sql, func(pack []event.Event) error {
			for i := range pack {
				if key, _ := splitReceipt(pack[i].Receipt); packs[key.hash] != nil {
					r.byHash[key.hash] = append(r.byHash[key.hash], slices.Clone(pack[i].Receipt)) // so that the pack can go
				}
			}
			return nil
		}, len(positions), "position IN (?)", positions))
	}}
}
