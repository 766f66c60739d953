package subscription

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/journal"
	"github.com/shopbell/shopbell/platform/webhook"
)

// Config lists the subscriptions.
type Config struct {
	Subscriptions string `name:"event-webhooks" placeholder:"JSON" help:"Receivers of events: a list of {name, url, types, secret}, best written in the config file."`
	Secret        string `name:"event-webhook-secret" placeholder:"whsec_…" help:"Signs for the event webhooks that have no secret of their own."`
}

type entry struct {
	Name   string   `json:"name"`
	URL    string   `json:"url"`
	Types  []string `json:"types"`
	Secret string   `json:"secret"`
}

var validName = regexp.MustCompile(`^[\w-]{1,64}$`)

// feeds gives one feed for each log that each subscription has a type in.
func (cfg Config) feeds(journals []*journal.Journal) (feeds []*feed, err error) {
	var entries []entry
	// The parser's message could quote a secret.
	if json.Unmarshal([]byte(cmp.Or(cfg.Subscriptions, "[]")), &entries, json.RejectUnknownMembers(true)) != nil {
		return nil, errors.New("expected a list whose entries have a name, a url, a list of types and perhaps a secret, and nothing else")
	}
	named := map[string]bool{}
	for i, e := range entries {
		if !validName.MatchString(e.Name) || named[e.Name] {
			return nil, fmt.Errorf("entry %d needs a name of its own, of up to 64 letters, digits, - and _", i+1)
		}
		named[e.Name] = true
		sender, err := webhook.New(e.URL, cmp.Or(e.Secret, cfg.Secret))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.Name, err)
		}
		wanted, err := Match(journals, e.Types)
		if err == nil && len(wanted) == 0 {
			err = errors.New("expected types, such as [order.paid]")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.Name, err)
		}
		for _, j := range journals {
			if types := wanted[j.Module]; types != nil {
				feeds = append(feeds, &feed{name: e.Name, source: j, types: types, sender: sender})
			}
		}
	}
	return feeds, nil
}

// Match gives, by module, the event types that patterns such as order.paid or
// order.* name. It refuses a pattern that names none.
func Match(journals []*journal.Journal, patterns []string) (map[string]map[string]bool, error) {
	wanted := map[string]map[string]bool{}
	for _, pattern := range patterns {
		found := false
		for _, j := range journals {
			for _, t := range j.Schema.Events.Types {
				if ok, _ := path.Match(strings.ToLower(strings.Join(strings.Fields(pattern), ".")), t.Name); !ok {
					continue // a malformed pattern matches nothing
				}
				if found = true; wanted[j.Module] == nil {
					wanted[j.Module] = map[string]bool{}
				}
				wanted[j.Module][t.Name] = true
			}
		}
		if !found {
			return nil, fmt.Errorf("unknown event type %q; shopbell events types lists them", pattern)
		}
	}
	return wanted, nil
}
