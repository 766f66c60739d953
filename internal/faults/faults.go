// Package faults proves the guarantees on real binaries. Shoppers keep a shop
// busy and retry with their keys, while faults drawn from a seed hit it; then an
// auditor compares what they were told with what is stored.
package faults

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"
)

// The stacks. The servers run three replicas and a Sentinel set; Embedded is one process.
const (
	Postgres = "postgres"
	MariaDB  = "mariadb"
	Embedded = "embedded"
)

// Config describes one run.
type Config struct {
	Binary string
	// Dir takes the servers' files and logs, and is left for the caller to remove.
	Dir   string
	Stack string
	// Seed fixes the faults, their order and their targets. The timing of requests is the machine's.
	Seed   uint64
	Faults int
	Logf   func(format string, args ...any)
}

// Report is what a run did and found.
type Report struct {
	Faults  map[string]int
	History *History
	// Findings is empty if every guarantee held.
	Findings []string
}

// fault hurts the shop, and undoes what an operator would.
type fault func(*shop, *rand.Rand) error

var serverFaults = map[string]fault{
	"replica killed":                   killReplica,
	"replica frozen holding the head":  freezeReplica,
	"connection cut during a commit":   cutCommit,
	"database restarted":               restartDatabase,
	"database restored from a backup":  restoreDatabase,
	"Redis flushed":                    flushRedis,
	"Redis killed":                     killRedis,
	"Redis failed over":                failOverRedis,
	"Redis back from an old snapshot":  rewindRedis,
	"Redis evicting at its memory cap": squeezeRedis,
}

var embeddedFaults = map[string]fault{"process killed": killProcess, "disk full": fillDisk}

// Run returns an error if the run itself broke down, as when the shop does not recover.
func Run(ctx context.Context, cfg Config) (report Report, err error) {
	s := &shop{Config: cfg}
	defer func() { err = errors.Join(err, s.stop()) }()
	if err := s.start(); err != nil {
		return report, err
	}
	s.crowd = newCrowd(ctx, s)
	defer s.crowd.dismiss()
	if report.Faults, err = s.suffer(); err != nil {
		return report, err
	}
	if report.History, err = s.crowd.finish(); err != nil {
		return report, err
	}
	if err := s.collect(report.History); err != nil {
		return report, err
	}
	report.Findings = append(Audit(report.History), s.runTools(ctx)...)
	return report, nil
}

// suffer deals the faults like cards, so that a short run has every kind too.
func (s *shop) suffer() (counts map[string]int, err error) {
	kinds, counts := serverFaults, map[string]int{}
	if s.Stack == Embedded {
		kinds = embeddedFaults
	}
	random, deck := rand.New(rand.NewPCG(s.Seed, 0)), slices.Sorted(maps.Keys(kinds))
	if err := s.crowd.awaitProgress(); err != nil {
		return counts, err
	}
	for n := range s.Faults {
		if n%len(deck) == 0 {
			random.Shuffle(len(deck), func(a, b int) { deck[a], deck[b] = deck[b], deck[a] })
		}
		name, began := deck[n%len(deck)], time.Now()
		err := kinds[name](s, random)
		healed := time.Now()
		if err == nil {
			err = s.crowd.awaitProgress()
		}
		if err != nil {
			return counts, fmt.Errorf("fault %d, %s: %w", n+1, name, err)
		}
		counts[name]++
		s.Logf("%s %d: %s for %.1fs; orders flowed %.1fs later", s.Stack, n+1, name, healed.Sub(began).Seconds(), time.Since(healed).Seconds())
	}
	return counts, nil
}

// linger waits for up to half a second.
func linger(random *rand.Rand) {
	time.Sleep(time.Duration(50+random.IntN(450)) * time.Millisecond)
}

// inTurn stops at the first step that fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
