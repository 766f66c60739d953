package main

import (
	"context"
	"errors"
)

const (
	notificationPath = "/v1/notification"
	notificationText = `"title":"Kettles are half price","body":"Until midnight, or while they last.","link":"/sales/kettles"`
)

// notificationsScenario times scheduled sends and a campaign, each on a new store.
type notificationsScenario struct {
	Connections int `default:"64" help:"Requests in flight."`
	Rate        int `default:"1000" help:"Scheduled sends that fall due each second."`
	Seconds     int `default:"10" help:"For how long they do."`
	Users       int `default:"1000000" help:"Users in the campaign."`
}

func (s *notificationsScenario) Validate() error {
	if min(s.Connections, s.Rate, s.Seconds, s.Users) < 1 {
		return errors.New("sizes and connections must be positive")
	}
	return nil
}

func (s *notificationsScenario) Run(ctx context.Context, b *bench) error {
	return b.race(b.Stacks, func(stack string, record recorder) error {
		for _, part := range []func(*tour) error{s.lateness, s.campaign} {
			err := b.withFresh(stack, s.Connections, func(c *contestant) error {
				return part(&tour{ctx: ctx, c: c, record: record, connections: s.Connections})
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
