package mailbox

import (
	"cmp"
	"slices"

	"github.com/shopbell/shopbell/platform/clock"
)

// Box is one user's own share of their inbox.
type Box struct {
	Reader
	// Marks holds the broadcasts that they have marked, by place.
	Marks map[int64]*Copy `json:",omitempty"`
	// Newest starts the list of personal messages, and Complete says that it is all of it.
	Newest   []*Copy
	Complete bool
	// Unread counts personal messages, until Lapses.
	Unread int
	Lapses clock.Time `json:",omitzero"`
}

// Board is a segment's broadcasts, newest first, until Lapses. All its users share it.
type Board struct {
	Segment    string
	Broadcasts []*Copy
	Lapses     clock.Time `json:",omitzero"`
}

// View is a user's whole inbox: their box, and the boards of their segments up to a place.
// The list and the count both come from it, so they agree.
type View struct {
	*Box
	Boards []*Board
	AsOf   int64
}

// Count is how many messages are unread.
type Count struct {
	Unread    int `json:"unread" doc:"The sum of the other two."`
	Broadcast int `json:"broadcast"`
	Personal  int `json:"personal"`
}

// Filter chooses messages.
type Filter struct {
	// Below is a place that all must be under.
	Below int64
	// Only is Read or Unread, or Unmarked for both.
	Only  Mark
	Limit int
}

// UpTo returns those of a newest-first list whose places are at most place.
func UpTo(copies []*Copy, place int64) []*Copy {
	at, _ := slices.BinarySearchFunc(copies, place, func(c *Copy, place int64) int { return cmp.Compare(place, c.Place) })
	return copies[at:]
}

// Count takes time for each of the user's marks, not for each broadcast.
func (v View) Count() Count {
	n := 0
	for _, board := range v.Boards {
		shown, watermark := UpTo(board.Broadcasts, v.AsOf), v.Through[board.Segment]
		n += len(shown) - len(UpTo(shown, watermark))
		for place, c := range v.Marks {
			if c.Segment != board.Segment {
				continue
			}
			if rest := UpTo(shown, place); len(rest) == 0 || rest[0].Place != place {
				continue
			}
			if place > watermark {
				n--
			}
			if c.Mark == Unread && !c.Hidden {
				n++
			}
		}
	}
	return Count{Unread: n + v.Unread, Broadcast: n, Personal: v.Unread}
}

// Lapse is when an expiry may next change the count, or zero.
func (v View) Lapse() clock.Time {
	at := v.Lapses
	for _, board := range v.Boards {
		at = clock.Earliest(at, board.Lapses)
	}
	return at
}

// Own returns a message with this user's marks on it.
func (b *Box) Own(c *Copy) *Copy {
	if marked := b.Marks[c.Place]; marked != nil {
		return marked
	}
	return c
}

// Choose applies a filter to a newest-first list.
func (b *Box) Choose(copies []*Copy, f Filter) []*Copy {
	copies = UpTo(copies, f.Below-1)
	chosen := make([]*Copy, 0, min(len(copies), f.Limit))
	for _, c := range copies {
		if len(chosen) == f.Limit {
			break
		}
		if own := b.Own(c); !own.Hidden && (f.Only == Unmarked || b.HasRead(own) == (f.Only == Read)) {
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// Personal chooses personal messages, and reports whether the box had enough to tell.
func (b *Box) Personal(f Filter) (chosen []*Copy, enough bool) {
	chosen = b.Choose(b.Newest, f)
	return chosen, b.Complete || len(chosen) == f.Limit || f.Only == Unread && len(chosen) == b.Unread
}

// Merge adds the chosen broadcasts to personal messages, newest first.
func (v View) Merge(personal []*Copy, f Filter) []*Copy {
	all := personal
	for _, board := range v.Boards {
		all = append(all, v.Choose(UpTo(board.Broadcasts, v.AsOf), f)...)
	}
	slices.SortFunc(all, NewestFirst)
	return all[:min(len(all), f.Limit)]
}

// NewestFirst is the order of every list.
func NewestFirst(a, b *Copy) int { return cmp.Compare(b.Place, a.Place) }
