//go:build servers

package faults

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/internal/launch"
)

func TestEveryKindOfFaultLosesNothing(t *testing.T) {
	binary, err := launch.Build(t.TempDir())
	require.NoError(t, err)
	for stack, kinds := range map[string]map[string]fault{Postgres: serverFaults, MariaDB: serverFaults, Embedded: embeddedFaults} {
		t.Run(stack, func(t *testing.T) {
			t.Parallel()
			report, err := Run(t.Context(), Config{Binary: binary, Dir: t.TempDir(), Stack: stack, Seed: 1, Faults: len(serverFaults), Logf: t.Logf})
			require.NoError(t, err)
			require.Empty(t, report.Findings)
			require.Len(t, report.Faults, len(kinds))

			// A real history shows that the auditor knows the product's real events.
			for module, log := range report.History.Logs {
				report.History.Logs[module] = log[:len(log)/2]
				require.NotEmpty(t, Audit(report.History), "half of the log of %s is gone", module)
				report.History.Logs[module] = log
			}
		})
	}
}
