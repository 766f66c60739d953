package event

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/klauspost/compress/s2"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/id"
)

// A pack holds consecutive events, as the log stores them and the bus carries them.
// It is a format byte, the CRC-32C of the rest, and an S2 block. The block is the
// first position and the count, then each event's fields as varints and
// length-prefixed bytes, so that its JSON passes through unread.
const (
	packFormat   = 1
	packHeader   = 5
	maxPackBytes = 256 << 20
)

// ErrDamaged refuses bytes that Pack did not write.
var ErrDamaged = errors.New("the packed events are damaged")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Size is about how many bytes events take before they are compressed.
func Size(events ...Event) (n int) {
	for i := range events {
		n += len(events[i].Data) + len(events[i].Receipt) + 96
	}
	return n
}

var scratch = sync.Pool{New: func() any { return new([]byte) }}

// Pack writes one or more consecutive events.
func Pack(events []Event) []byte {
	room := scratch.Get().(*[]byte)
	defer scratch.Put(room)
	b := slices.Grow((*room)[:0], 3*Size(events...))
	number := func(n int64) { b = binary.AppendVarint(b, n) }
	number(events[0].Position)
	number(int64(len(events)))
	for i := range events {
		e := &events[i]
		number(int64(e.Version))
		number(int64(e.At))
		number(int64(e.Correlation))
		b = appendField(appendField(appendField(b, e.Stream), e.Type), e.Causation)
		b = appendField(appendField(b, e.Data), e.Receipt)
	}
	*room = b
	return seal(b)
}

func appendField[T ~string | ~[]byte](b []byte, field T) []byte {
	return append(binary.AppendVarint(b, int64(len(field))), field...)
}

// seal works in the spare capacity of plain.
func seal(plain []byte) []byte {
	block := s2.Encode(plain[len(plain):cap(plain)], plain)
	pack := append(make([]byte, 0, packHeader+len(block)), packFormat)
	return append(binary.BigEndian.AppendUint32(pack, crc32.Checksum(block, castagnoli)), block...)
}

func unseal(pack []byte) ([]byte, error) {
	if len(pack) < packHeader || pack[0] != packFormat {
		return nil, ErrDamaged
	}
	block := pack[packHeader:]
	if size, err := s2.DecodedLen(block); err != nil || size > maxPackBytes || binary.BigEndian.Uint32(pack[1:]) != crc32.Checksum(block, castagnoli) {
		return nil, ErrDamaged
	}
	return s2.Decode(nil, block)
}

// Unpack reads what Pack wrote. The events share no memory with the pack.
func Unpack(pack []byte) ([]Event, error) {
	b, err := unseal(pack)
	number := func() int64 {
		n, size := binary.Varint(b)
		if size <= 0 {
			b, err = nil, ErrDamaged
			return 0
		}
		b = b[size:]
		return n
	}
	field := func() (s []byte) {
		n := number()
		if n < 0 || n > int64(len(b)) {
			b, err = nil, ErrDamaged
		} else if n > 0 {
			s, b = b[:n:n], b[n:]
		}
		return s
	}
	first, count := number(), number()
	if first < 1 || count < 1 || count > int64(len(b)) || first+count < first {
		return nil, ErrDamaged
	}
	events := make([]Event, count)
	var kind string // mostly that of the event before
	for i := range events {
		e := &events[i]
		e.Position, e.Version, e.At, e.Correlation = first+int64(i), int(number()), clock.Time(number()), id.ID(number())
		e.Stream = string(field())
		if name := field(); string(name) != kind {
			kind = string(name)
		}
		e.Type, e.Causation, e.Data, e.Receipt = kind, string(field()), field(), field()
	}
	if err != nil || len(b) > 0 {
		return nil, ErrDamaged
	}
	return events, nil
}
