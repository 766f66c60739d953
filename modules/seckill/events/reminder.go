package events

import "github.com/shopbell/shopbell/platform/clock"

// ReminderSet says that a user wants to hear when the sale is about to open.
type ReminderSet struct {
	SaleRef
	UserID string `json:"user_id"`
}

// Stream implements event.Fact.
func (r ReminderSet) Stream() string { return reminderStream(r.SaleID, r.UserID) }

// ReminderCancelled says that the user withdrew, or that the sale was over before they could be told.
type ReminderCancelled struct {
	SaleRef
	UserID  string `json:"user_id"`
	Pending bool   `json:"pending" doc:"The user was still to be told."`
}

// Stream implements event.Fact.
func (r ReminderCancelled) Stream() string { return reminderStream(r.SaleID, r.UserID) }

// ReminderDue says that a user who asked is to be told now that the sale is about to open.
type ReminderDue struct {
	SaleRef
	UserID   string     `json:"user_id"`
	Title    string     `json:"title" doc:"The sale's."`
	StartsAt clock.Time `json:"starts_at"`
}

// Stream implements event.Fact.
func (r ReminderDue) Stream() string { return reminderStream(r.SaleID, r.UserID) }

func reminderStream(saleID, userID string) string { return saleID + "/" + userID }
