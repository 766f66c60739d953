package doctor

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/shopbell/shopbell/platform/database"
	"github.com/shopbell/shopbell/platform/host"
	"github.com/shopbell/shopbell/platform/redis"
)

// setting is one that a commit's surviving a power cut depends on.
type setting struct {
	name   string
	safe   []string
	advice string
}

var durable = map[string][]setting{
	database.SQLite: {
		{"journal_mode", []string{"wal"}, "Put the data dir on a local disk."},
		{"synchronous", []string{"2", "3"}, "Put the data dir on a local disk."},
	},
	database.PostgreSQL: {
		{"fsync", []string{"on"}, "Set fsync = on in postgresql.conf."},
		{"full_page_writes", []string{"on"}, "Set full_page_writes = on in postgresql.conf."},
		{"synchronous_commit", []string{"on", "local", "remote_write", "remote_apply"}, "Set synchronous_commit = on for Shopbell's role."},
	},
	database.MySQL: {
		{"innodb_flush_log_at_trx_commit", []string{"1", "3"}, "Set innodb_flush_log_at_trx_commit = 1."},
	},
}

func (d *doctor) durability(ctx context.Context) error {
	db := d.Journals[0].DB
	var safe []string
	for _, s := range durable[db.Product()] {
		value, err := db.Setting(ctx, s.name)
		if err != nil {
			return err
		} else if slices.Contains(s.safe, value) {
			safe = append(safe, s.name+"="+value)
		} else {
			d.report(Problem, "durability", s.advice, "%s is %s, so a power cut can lose what was acknowledged", s.name, value)
		}
	}
	if len(safe) == len(durable[db.Product()]) {
		d.ok("durability", "commits are flushed (%s)", strings.Join(safe, ", "))
	}
	return nil
}

func (d *doctor) clocks(ctx context.Context) error {
	const advice = "Run NTP on every replica and on the database's machine; deadlines follow these clocks."
	now := d.Journals[0].Clock
	skew, err := d.Skew(ctx, now)
	if err != nil {
		return err
	}
	well := skew <= host.MaxSkew
	if !well {
		d.report(Problem, "clock", advice, "this machine and the database are %s apart", skew.Std().Round(time.Millisecond))
	}
	for _, j := range d.Journals {
		c, err := j.Condition(ctx)
		if err != nil {
			return err
		} else if c.At.Sub(now()) > host.MaxSkew {
			well = false
			d.report(Warning, "clock", advice, "the last commit of %s is dated %s, in the future", j.Module, c.At)
		}
	}
	if well {
		d.ok("clock", "this machine agrees with the database and the logs")
	}
	return nil
}

func (d *doctor) redis(ctx context.Context, cfg redis.Config) error {
	if cfg.URL == "" {
		d.ok("redis", "embedded in the server; give --redis to check another")
		return nil
	}
	r, release, err := redis.Connect(cfg)
	if err != nil {
		return err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, 5*redis.Timeout)
	defer cancel()
	if err := redis.Client(r).Ping(ctx).Err(); err != nil {
		d.report(Problem, "redis", "Start it, or correct --redis. Nothing is lost, but orders and messages wait for it.", "it does not answer: %v", err)
		return nil
	}
	// INFO works on managed servers, which refuse CONFIG.
	text, err := redis.Client(r).Info(ctx, "memory").Result()
	info := map[string]string{}
	for line := range strings.Lines(text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		info[name] = value
	}
	const advice = "Set maxmemory, and maxmemory-policy allkeys-lru. Shopbell keeps nothing there that it needs."
	switch policy := info["maxmemory_policy"]; {
	case err != nil || policy == "":
		d.report(Warning, "redis", advice, "it answers, but does not tell its memory policy")
	case info["maxmemory"] == "0":
		d.report(Warning, "redis", advice, "it has no memory limit")
	case policy == "noeviction":
		d.report(Warning, "redis", advice, "its policy is noeviction, so once it is full, orders and messages will wait")
	default:
		d.ok("redis", "it answers, and evicts by %s", policy)
	}
	return nil
}
