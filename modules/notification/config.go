package notification

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"time"

	"github.com/shopbell/shopbell/modules/notification/events"
	"github.com/shopbell/shopbell/modules/notification/internal/notice"
	"github.com/shopbell/shopbell/modules/notification/internal/template"
	"github.com/shopbell/shopbell/platform/mail"
	"github.com/shopbell/shopbell/platform/webhook"
)

const defaultCap = 2

// Config is the module's settings. The zero Config is the defaults.
type Config struct {
	DailyCap      *int   `default:"2" help:"Marketing notifications a user may get in a calendar day, unless they have a cap of their own."`
	Locale        string `default:"en" help:"The language of messages to users who have none of their own, such as en or zh-CN."`
	WebhookURL    string `name:"webhook-url" placeholder:"URL" help:"Where the webhook channel posts notifications."`
	WebhookSecret string `placeholder:"whsec_…" help:"Signs webhooks. Prefer the variable to the flag, which other users of the machine can see."`
	SMTPURL       string `name:"smtp-url" placeholder:"URL" help:"The email channel's server: smtp://user:password@host:587 or smtps://user:password@host:465."`
	MailFrom      string `placeholder:"ADDRESS" help:"The sender of emails, such as 'Shop <shop@example.com>'."`
	// SMTPRoots, if set, is trusted instead of the system's certificates.
	SMTPRoots *x509.CertPool `kong:"-"`
}

func (c Config) load(zone *time.Location) (rules notice.Rules, channels []channel, err error) {
	rules = notice.Rules{DailyCap: *cmp.Or(c.DailyCap, new(defaultCap)), Zone: zone, Channels: []string{events.InApp}}
	if rules.DailyCap < 0 {
		return rules, nil, errors.New("--daily-cap: expected 0 or more")
	}
	if rules.Locale, err = template.Locale(cmp.Or(c.Locale, "en")); err != nil {
		return rules, nil, fmt.Errorf("--locale: %w", err)
	}
	if c.WebhookURL != "" {
		sender, err := webhook.New(c.WebhookURL, c.WebhookSecret)
		if err != nil {
			return rules, nil, fmt.Errorf("--webhook-url and SHOPBELL_WEBHOOK_SECRET: %w", err)
		}
		channels = append(channels, webhookChannel(sender))
	}
	if c.SMTPURL != "" {
		sender, err := mail.New(mail.Config{URL: c.SMTPURL, From: c.MailFrom, RootCAs: c.SMTPRoots})
		if err != nil {
			return rules, nil, fmt.Errorf("--smtp-url and --mail-from: %w", err)
		}
		channels = append(channels, emailChannel(sender))
	}
	for _, channel := range channels {
		rules.Channels = append(rules.Channels, channel.name)
	}
	return rules, channels, nil
}
