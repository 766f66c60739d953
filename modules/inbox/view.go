package inbox

import (
	"context"

	"github.com/uptrace/bun"

	"github.com/shopbell/shopbell/modules/inbox/internal/mailbox"
)

// view reads the box before the boards, which are then at least as new. So the
// view holds every message up to its AsOf, and none after.
func (m *module) view(ctx context.Context, user string, segments []string) (v mailbox.View, err error) {
	head := m.journal.Mark()
	box, built, err := m.boxes.GetMarked(ctx, user)
	if err != nil {
		return v, err
	}
	return m.viewWith(ctx, box, max(head.Position, built.Position), segments)
}

func (m *module) viewWith(ctx context.Context, box *mailbox.Box, asOf int64, segments []string) (v mailbox.View, err error) {
	v = mailbox.View{Box: box, AsOf: asOf, Boards: make([]*mailbox.Board, len(segments))}
	for i := 0; err == nil && i < len(segments); i++ {
		v.Boards[i], err = m.boards.Get(ctx, segments[i])
	}
	return v, err
}

// viewAndPersonal is view with the personal messages that a filter chooses, all of one moment.
func (m *module) viewAndPersonal(ctx context.Context, user string, segments []string, f mailbox.Filter) (mailbox.View, []*mailbox.Copy, error) {
	v, err := m.view(ctx, user, segments)
	if err != nil {
		return v, nil, err
	}
	personal, enough := v.Personal(f)
	if enough {
		return v, personal, nil
	}
	box, fresh := v.Box, false
	read := func(ctx context.Context, db bun.IDB) (err error) {
		now := m.journal.Clock()
		if fresh {
			if box, err = readBox(ctx, db, user, now); err != nil {
				return err
			}
		}
		personal, err = readPersonal(ctx, db, &box.Reader, f, now)
		return err
	}
	if _, err := m.journal.Snapshot(ctx, read); err != nil {
		return v, nil, err
	}
	// A box that is still served has not changed, so its count goes with this page.
	if current, err := m.boxes.Get(ctx, user); err != nil || current == box {
		return v, personal, err
	}
	fresh = true
	at, err := m.journal.Snapshot(ctx, read)
	if err == nil {
		v, err = m.viewWith(ctx, box, at.Position, segments)
	}
	return v, personal, err
}
