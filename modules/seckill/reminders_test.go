package seckill_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/modules/seckill/events"
	"github.com/shopbell/shopbell/platform/testkit"
)

var inAnHour = M{"starts_at": testkit.NewClock().In(time.Hour)}

func (s shop) remind(user string) *testkit.Reply {
	return s.Do(http.MethodPut, salePath+"/reminders/"+user, nil)
}

func (s shop) reminded() (users []string) {
	for _, due := range testkit.Facts[events.ReminderDue](s.Shop, events.Catalog) {
		users = append(users, due.UserID)
	}
	return users
}

func TestRemindersFollowTheOpening(t *testing.T) {
	s := open(t, inAnHour, item("a", 1, 1))
	for _, user := range []string{"ann", "ann", "bob"} {
		s.remind(user).Is(200).Has(M{"set": true})
	}
	for range 2 {
		s.Do(http.MethodDelete, salePath+"/reminders/bob", nil).Is(200).Has(M{"set": false})
	}
	opens := s.Clock.In(2 * time.Hour)
	s.patch(M{"starts_at": opens}).Is(200)
	s.Advance(115*time.Minute - time.Second)
	require.Empty(t, s.reminded())
	s.Advance(time.Second)
	require.Equal(t, []events.ReminderDue{{SaleRef: events.SaleRef{SaleID: "s"}, UserID: "ann", Title: "Summer", StartsAt: opens}},
		testkit.Facts[events.ReminderDue](s.Shop, events.Catalog))

	s.remind("ann").Is(200)
	s.remind("cat").Is(200)
	s.patch(M{"title": "Renamed"}).Is(200)
	s.Rebuild()
	s.Settle()
	require.Equal(t, []string{"ann", "cat"}, s.reminded())

	s.patch(M{"starts_at": s.Clock.In(24 * time.Hour)}).Is(200)
	s.Do(http.MethodDelete, salePath+"/reminders/cat", nil).Is(200)
	s.Advance(time.Hour)
	require.Len(t, s.reminded(), 2)
	s.patch(M{"starts_at": s.Clock.In(time.Minute)}).Is(200)
	s.Advance(time.Minute)
	require.Equal(t, []string{"ann", "cat", "ann"}, s.reminded())
	s.remind("dan").Refuses(409, "already_started")
}

func TestManyRemindersGoOnceFromTwoReplicas(t *testing.T) {
	s := open(t, inAnHour, item("a", 1, 1))
	other := s.replica()
	var users []string
	for round := range 11 {
		for i := range 50 {
			users = append(users, fmt.Sprint(round, "-", i))
		}
		require.Equal(t, map[int]int{200: 50}, race(50, func(i int) *testkit.Reply { return s.remind(users[round*50+i]) }))
	}
	other.Advance(time.Hour)
	s.Settle()
	require.ElementsMatch(t, users, s.reminded())
}

func TestNobodyIsRemindedOfASaleThatIsOver(t *testing.T) {
	for name, end := range map[string]func(shop){
		"ended by the shop": func(s shop) { s.Post(salePath+"/end", nil).Is(200) },
		"out of time":       func(s shop) { s.patch(M{"ends_at": s.Clock.In(2 * time.Hour)}).Is(200) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, inAnHour, item("a", 1, 1))
			s.remind("ann").Is(200)
			end(s)
			s.Advance(3 * time.Hour)
			require.Empty(t, s.reminded())
			s.remind("bob").Refuses(409, "ended")
		})
	}
}
