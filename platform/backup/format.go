// Package backup writes a store's truth as JSON Lines, and restores it.
//
// A file is a header, each module's events in order, and a trailer. Every line
// ends with a checksum of itself and all before it, so the first line that was
// altered, lost or moved is the one that a restore names.
package backup

import (
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/journal"
)

const (
	formatName    = "shopbell-export"
	formatVersion = 1
	maxLineBytes  = 256 << 20
)

// Header is a file's first line.
type Header struct {
	Format   string             `json:"format"`
	Version  int                `json:"version"`
	At       clock.Time         `json:"at"`
	TimeZone string             `json:"time_zone,omitempty"`
	Modules  []journal.Standing `json:"modules"`
}

// Events counts the events that follow.
func (h *Header) Events() (n int64) {
	for _, s := range h.Modules {
		n += s.Position
	}
	return n
}

// checkCheckpoints refuses logs that are not from one history.
func (h *Header) checkCheckpoints() error {
	for c, head := range journal.Checkpoints(h.Modules) {
		if err := c.Beyond(head); err != nil {
			return err
		}
	}
	return nil
}

type eventLine struct {
	Module string `json:"module"`
	journal.Record
}

type trailer struct {
	End    bool  `json:"end"`
	Events int64 `json:"events"`
}

// Progress hears how many events are done, of how many.
type Progress func(done, total int64)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checksum runs over a file's lines, each without its ending.
type checksum uint32

const endingBytes = len(`,"sum":"12345678"}`)

// ending takes in an object that lacks its last brace, and appends to b what closes it.
func (c *checksum) ending(b, open []byte) []byte {
	*c = checksum(crc32.Update(uint32(*c), castagnoli, open))
	var raw [4]byte
	binary.BigEndian.PutUint32(raw[:], uint32(*c))
	return append(hex.AppendEncode(append(b, `,"sum":"`...), raw[:]), `"}`...)
}
