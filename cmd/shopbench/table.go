package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// figure is a row of the table.
type figure struct {
	name    string
	against string // the recipe's figure to compare with, if not the one of the same name
	alone   bool   // a ratio to the recipe would mean nothing
}

// recorder takes one round's value of a figure.
type recorder func(figure, float64)

type cell struct{ figure, contestant string }

type table struct {
	contestants []string
	figures     []figure // in the order first recorded
	rounds      map[cell][]float64
}

func newTable(contestants []string) *table {
	return &table{contestants: contestants, rounds: map[cell][]float64{}}
}

func (t *table) add(f figure, contestant string, value float64) {
	if !slices.Contains(t.figures, f) {
		t.figures = append(t.figures, f)
	}
	at := cell{f.name, contestant}
	t.rounds[at] = append(t.rounds[at], value)
}

// column records under a heading, which it adds if it is new.
func (t *table) column(heading string) recorder {
	if !slices.Contains(t.contestants, heading) {
		t.contestants = append(t.contestants, heading)
	}
	return func(f figure, value float64) { t.add(f, heading, value) }
}

func (t *table) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "| | %s |\n| --- |%s\n", strings.Join(t.contestants, " | "), strings.Repeat(" ---: |", len(t.contestants)))
	for _, f := range t.figures {
		row := []string{f.name}
		for _, contestant := range t.contestants {
			row = append(row, t.summary(f, contestant))
		}
		fmt.Fprintf(&out, "| %s |\n", strings.Join(row, " | "))
	}
	return out.String()
}

// summary is the median value, and the median of its ratios to the recipe in the same round.
func (t *table) summary(f figure, contestant string) string {
	values := t.rounds[cell{f.name, contestant}]
	if len(values) == 0 {
		return ""
	}
	baseline := t.rounds[cell{cmp.Or(f.against, f.name), theRecipe}]
	if contestant == theRecipe || f.alone || len(baseline) != len(values) {
		return number(median(values))
	}
	ratios := make([]float64, len(values))
	for round, value := range values {
		ratios[round] = value / baseline[round]
	}
	return fmt.Sprintf("%s (%.2fx)", number(median(values)), median(ratios))
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func number(value float64) string {
	if value > 0 && value < 1 {
		return fmt.Sprintf("%.2f", value)
	} else if value < 100 {
		return fmt.Sprintf("%.1f", value)
	}
	return humanize.Comma(int64(math.Round(value)))
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
