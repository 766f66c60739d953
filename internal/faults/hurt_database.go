package faults

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

func restartDatabase(s *shop, random *rand.Rand) error {
	end := s.database.Kill
	if random.IntN(3) == 0 {
		end = s.database.Stop
	}
	return inTurn(end, s.database.Start)
}

// restoreDatabase copies the database's files, lets the shop work on, and puts
// the copy back. The replicas and Redis live through it, with all that they have cached.
func restoreDatabase(s *shop, random *rand.Rand) error {
	data, backup := filepath.Join(s.database.Dir, "data"), filepath.Join(s.database.Dir, "backup")
	var undone Span
	return inTurn(
		s.database.Kill,
		func() error {
			undone.From = time.Now()
			if out, err := exec.Command("cp", "-a", data, backup).CombinedOutput(); err != nil {
				return fmt.Errorf("%w: %s", err, out)
			}
			return nil
		},
		s.database.Start,
		s.crowd.awaitProgress,
		func() error { linger(random); return s.database.Kill() },
		func() error {
			undone.To = time.Now()
			s.crowd.record(func(h *History) { h.Undone = append(h.Undone, undone) })
			return os.RemoveAll(data)
		},
		func() error { return os.Rename(backup, data) },
		s.database.Start,
	)
}
