package faults

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/shopbell/shopbell/internal/launch"
)

func flushRedis(s *shop, _ *rand.Rand) error {
	master, _, err := s.redis.Roles()
	if err != nil {
		return err
	}
	return master.Client.FlushAll(context.Background()).Err()
}

func failOverRedis(s *shop, random *rand.Rand) error {
	return s.redis.FailOver(time.Duration(random.IntN(400)) * time.Millisecond)
}

// killRedis takes the master and the standby away, and brings them back empty.
func killRedis(s *shop, random *rand.Rand) error { return restartRedis(s, random, nil) }

// rewindRedis brings back entries and pages that have since been outdated.
func rewindRedis(s *shop, random *rand.Rand) error {
	master, _, err := s.redis.Roles()
	if err != nil {
		return err
	}
	// Redis refuses while it is saving for a standby that has just rejoined.
	if err := launch.Until(func(ctx context.Context) error { return master.Client.Save(ctx).Err() }); err != nil {
		return err
	}
	snapshot, err := os.ReadFile(snapshotOf(master))
	if err != nil {
		return err
	}
	linger(random)
	return restartRedis(s, random, snapshot)
}

func restartRedis(s *shop, random *rand.Rand, snapshot []byte) error {
	master, standby, err := s.redis.Roles()
	if err != nil {
		return err
	}
	for _, n := range s.redis.Servers {
		err = errors.Join(err, n.Kill(), os.RemoveAll(snapshotOf(n)))
		if snapshot != nil {
			err = errors.Join(err, os.WriteFile(snapshotOf(n), snapshot, 0o600))
		}
	}
	linger(random)
	return errors.Join(err, master.Start(), standby.Start())
}

func snapshotOf(n *launch.RedisNode) string { return filepath.Join(n.Dir, "dump.rdb") }

// squeezeRedis caps the memory below what Redis needs when empty, so that it
// evicts every key, streams included, and refuses writes.
func squeezeRedis(s *shop, random *rand.Rand) error {
	master, _, err := s.redis.Roles()
	if err != nil {
		return err
	}
	set := func(name, value string) func() error {
		return func() error { return master.Client.ConfigSet(context.Background(), name, value).Err() }
	}
	return inTurn(
		func() error { return master.Client.ConfigResetStat(context.Background()).Err() },
		set("maxmemory-policy", "allkeys-random"),
		set("maxmemory", "500kb"),
		func() error {
			linger(random)
			if evicted := master.Client.InfoMap(context.Background(), "stats").Item("Stats", "evicted_keys"); evicted == "0" {
				return errors.New("nothing was evicted")
			}
			return nil
		},
		set("maxmemory", "0"),
	)
}
