package notification

import (
	"context"

	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/delivery"
	"github.com/shopbell/shopbell/platform/id"
	"github.com/shopbell/shopbell/platform/mail"
	"github.com/shopbell/shopbell/platform/webhook"
)

// channel is a way out of Shopbell.
type channel struct {
	name    string
	workers int // in each of its lanes
	send    func(context.Context, parcel) delivery.Outcome
}

// parcel is all that one attempt needs.
type parcel struct {
	events.Message
	attempt int
	sentAt  clock.Time
	email   string
}

type webhookBody struct {
	Type      string      `json:"type"`
	Timestamp clock.Time  `json:"timestamp"`
	Data      webhookData `json:"data"`
}

type webhookData struct {
	ID id.ID `json:"id"`
	Summary
}

func webhookChannel(sender *webhook.Sender) channel {
	return channel{events.Webhook, webhook.MaxConnections / 2, func(ctx context.Context, p parcel) delivery.Outcome {
		body, err := json.Marshal(webhookBody{"notification", p.sentAt, webhookData{p.NotificationID, summaryOf(&p.Message)}})
		if err != nil {
			return delivery.Failed(delivery.Stop, err.Error())
		}
		return sender.Send(ctx, p.NotificationID.String(), body)
	}}
}

// Mail servers allow a sender few connections.
const emailWorkers = 4

func emailChannel(sender *mail.Sender) channel {
	return channel{events.Email, emailWorkers, func(ctx context.Context, p parcel) delivery.Outcome {
		if p.Link != "" {
			p.Body += "\n\n" + p.Link
		}
		return sender.Send(ctx, mail.Message{ID: p.NotificationID.String(), To: p.email, Subject: p.Title, Body: p.Body})
	}}
}
