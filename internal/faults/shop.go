package faults

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strconv"

	"github.com/shopbell/shopbell/internal/launch"
)

// shop is the system under test.
type shop struct {
	Config
	replicas []*launch.Server
	taps     []*tap // between each replica and the database
	database *launch.Database
	redis    *launch.SentinelSet
	crowd    *crowd
	storage  []string // the flags for a tool
}

func (s *shop) start() (err error) {
	switch s.Stack {
	case Embedded:
		if err := s.addReplica(); err != nil {
			return err
		}
		s.storage = []string{"--data-dir", s.replicas[0].DataDir}
		return nil
	case MariaDB:
		// Small files make a backup quick to copy.
		s.database, err = launch.MariaDB(s.Dir, "--innodb-log-file-size=8M")
	default:
		s.database, err = launch.Postgres(s.Dir)
	}
	if err != nil {
		return err
	}
	if s.redis, err = launch.Sentinel(s.Dir, launch.RedisSettings{Password: rand.Text()}); err != nil {
		return err
	}
	s.storage = []string{"--database", s.database.URL, "--redis", s.redis.URL}
	for range 3 {
		address, err := url.Parse(s.database.URL)
		if err != nil {
			return err
		}
		t, err := newTap(address.Host)
		if err != nil {
			return err
		}
		s.taps, address.Host = append(s.taps, t), t.Addr().String()
		if err := s.addReplica("--database", address.String(), "--redis", s.redis.URL); err != nil {
			return err
		}
	}
	return nil
}

func (s *shop) addReplica(flags ...string) error {
	replica, err := launch.Shopbell(s.Binary, s.Dir, append(flags, "--time-zone", "UTC", "--daily-cap", strconv.Itoa(dailyCap))...)
	if err == nil {
		s.replicas = append(s.replicas, replica)
	}
	return err
}

// stop also reports a replica that has died by itself.
func (s *shop) stop() (err error) {
	for _, replica := range s.replicas {
		err = errors.Join(err, replica.Stop())
	}
	for _, t := range s.taps {
		err = errors.Join(err, t.Close())
	}
	if s.redis != nil {
		err = errors.Join(err, s.redis.Stop())
	}
	if s.database != nil {
		err = errors.Join(err, s.database.Kill())
	}
	return err
}

// runTools has the product check itself: its projections against its logs, and its books across modules.
func (s *shop) runTools(ctx context.Context) (findings []string) {
	for _, tool := range [][]string{{"replay", "--verify"}, {"doctor"}} {
		cmd := exec.CommandContext(ctx, s.Binary, slices.Concat(tool, s.storage)...)
		cmd.Dir, cmd.Env = s.Dir, s.replicas[0].Env
		if out, err := cmd.CombinedOutput(); err != nil {
			findings = append(findings, fmt.Sprintf("shopbell %s: %v\n%s", tool[0], err, out))
		}
	}
	return findings
}
