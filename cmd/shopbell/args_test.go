package main

import (
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
)

func TestFlagsMayComeBeforeTheCommand(t *testing.T) {
	root := kong.Must(&cli{}).Model.Node
	for typed, want := range map[string]string{
		"":                                     "--help",
		"help events trace":                    "events trace --help",
		"--version":                            "--version",
		"--data-dir d doctor --json":           "doctor --data-dir d --json",
		"--data-dir export import":             "import --data-dir export",
		"--json events --data-dir=d trace o_1": "events trace --json --data-dir=d o_1",
		"events -f --stream trace ordering":    "events -f --stream trace ordering",
		"events trace -- state":                "events trace -- state",
		"doctor --data-dir":                    "doctor --data-dir",
	} {
		require.Equal(t, strings.Fields(want), commandFirst(root, strings.Fields(typed)), typed)
	}
	require.ErrorContains(t, run(t.Context(), []string{"--data-dir", t.TempDir(), "parked", "retry"}), "holds no Shopbell store")
}
