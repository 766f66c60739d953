package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestRatiosArePairedByRound(t *testing.T) {
	figures := newTable([]string{theRecipe, stackEmbedded})
	for _, round := range [][2]float64{{1000, 3000}, {2000, 2000}, {4000, 10000}} {
		figures.add(figure{name: "Wins/s"}, theRecipe, round[0])
		figures.add(figure{name: "Wins/s"}, stackEmbedded, round[1])
		figures.add(figure{name: "Batched", against: "Wins/s"}, stackEmbedded, 8*round[0])
		figures.add(figure{name: "Alone"}, stackEmbedded, 1.5)
	}
	require.Equal(t, `| | recipe | embedded |
| --- | ---: | ---: |
| Wins/s | 2,000 | 3,000 (2.50x) |
| Batched |  | 16,000 (8.00x) |
| Alone |  | 1.5 |
`, figures.markdown())
}

func TestTheMedianOfAnEvenCountIsTheMeanOfTheMiddle(t *testing.T) {
	require.Equal(t, 2.5, median([]float64{9, 1, 3, 2}))
}
