package faults

import (
	"errors"
	"math/rand/v2"
	"time"
)

// killReplica strikes as a head is asked for, or as a commit leaves, which is then stored but neither answered nor published.
func killReplica(s *shop, random *rand.Rand) error {
	i, at := random.IntN(len(s.replicas)), moment(random.IntN(2))
	var killErr error
	if err := s.taps[i].strike(at, func() fate { killErr = s.replicas[i].Kill(); return delivered }); err != nil {
		return err
	}
	linger(random)
	return errors.Join(killErr, s.replicas[i].Start())
}

// freezeReplica strikes as the replica asks for a head, which it is then given.
// Half of the time it stays frozen until the others have got past it.
func freezeReplica(s *shop, random *rand.Rand) error {
	i, untilEvicted := random.IntN(len(s.replicas)), random.IntN(2) == 0
	var err error
	if err := s.taps[i].strike(locking, func() fate { err = s.replicas[i].Freeze(); return delivered }); err != nil {
		return err
	}
	if linger(random); untilEvicted && err == nil {
		time.Sleep(attemptTimeout) // so that requests are left behind in it, to be run late
		err = s.crowd.awaitProgress()
	}
	return errors.Join(err, s.replicas[i].Thaw())
}

// cutCommit leaves a replica not knowing whether a commit arrived: once when it did not, and once when it did.
func cutCommit(s *shop, random *rand.Rand) error {
	t := s.taps[random.IntN(len(s.taps))]
	return errors.Join(t.strike(committing, func() fate { return lost }), t.strike(committing, func() fate { return unanswered }))
}

func killProcess(s *shop, random *rand.Rand) error {
	linger(random)
	return inTurn(s.replicas[0].Kill, s.replicas[0].Start)
}

// fillDisk lets no file be written past a point, until a command has failed of it.
// Half of the time the process then dies, with whatever torn write that left.
func fillDisk(s *shop, random *rand.Rand) error {
	process, failed := s.replicas[0], s.crowd.storeFailures.Load()
	lift, err := process.LimitFiles(random.Uint64N(1 << 20))
	if err != nil {
		return err
	}
	err = s.crowd.await("a command to fail", func() bool { return s.crowd.storeFailures.Load() > failed })
	if linger(random); err == nil && random.IntN(2) == 0 {
		return inTurn(process.Kill, process.Start)
	}
	return errors.Join(err, lift())
}
