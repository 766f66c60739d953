package journal

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"net/http"
	"strconv"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"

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

const keyBytes = 24

func (k Key) append(b []byte) []byte {
	for _, part := range [...]int64{k.hash, k.check, k.request} {
		b = binary.BigEndian.AppendUint64(b, uint64(part))
	}
	return b
}

func keyFrom(b []byte) Key {
	part := func(i int) int64 { return int64(binary.BigEndian.Uint64(b[8*i:])) }
	return Key{part(0), part(1), part(2)}
}

// AppendText writes the hashes in hex, which no JSON tool rounds.
func (k Key) AppendText(b []byte) ([]byte, error) { return hex.AppendEncode(b, k.append(nil)), nil }

// UnmarshalText reads what AppendText wrote.
func (k *Key) UnmarshalText(text []byte) error {
	raw, err := hex.AppendDecode(nil, text)
	if err != nil || len(raw) != keyBytes {
		return errors.New("expected 48 hex digits")
	}
	*k = keyFrom(raw)
	return nil
}
