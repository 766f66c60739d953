package event

import (
	"encoding/hex"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

var packed = []Event{
	{Position: 7, Stream: "a", Type: "note.written", Version: 1, At: 5, Correlation: 9, Causation: "x:1", Data: []byte(`{"text":"茶"}`)},
	{Position: 8, Stream: "b", Type: "note.erased", Version: 2, At: 6, Correlation: 41, Data: []byte(`{}`), Receipt: []byte("\x00key")},
}

func TestAStoredPackCanStillBeRead(t *testing.T) {
	stored, err := hex.DecodeString("016dd64aa242f0410e04020a120261186e6f74652e7772697474656e06783a311c7b2274657874223a22e88cb6227d00040c520262166e6f74652e65726173656400047b7d08006b6579")
	require.NoError(t, err)
	events, err := Unpack(stored)
	require.NoError(t, err)
	require.Equal(t, packed, events)
}

func TestAnyChangedOrMissingByteIsNoticed(t *testing.T) {
	whole := Pack(packed)
	for i := range whole {
		_, err := Unpack(whole[:i])
		require.ErrorIs(t, err, ErrDamaged)
		whole[i] ^= 4
		_, err = Unpack(whole)
		require.ErrorIs(t, err, ErrDamaged)
		whole[i] ^= 4
	}
}

// The input is sealed first, or the checksum would stop nearly all of it.
func FuzzUnpack(f *testing.F) {
	plain, err := unseal(Pack(packed))
	require.NoError(f, err)
	for cut := range len(plain) + 1 {
		f.Add(plain[:cut])
	}
	f.Fuzz(func(t *testing.T, plain []byte) {
		events, err := Unpack(seal(slices.Clip(plain)))
		if err != nil {
			require.Empty(t, events)
			return
		}
		require.Positive(t, events[len(events)-1].Position)
		again, err := Unpack(Pack(events))
		require.NoError(t, err)
		require.Equal(t, events, again)
	})
}
