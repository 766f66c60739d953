package main

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"github.com/shopbell/shopbell/internal/launch"
)

// bench holds the flags that every scenario shares, and runs their rounds.
type bench struct {
	Stacks  []string      `default:"embedded,postgres" enum:"embedded,postgres,mariadb" help:"What Shopbell runs on: ${enum}."`
	Rounds  int           `placeholder:"N" help:"Rounds to take the median of: 3, or 1 for routes and steady."`
	Binary  string        `type:"existingfile" help:"A shopbell binary to use instead of building one."`
	Dir     string        `type:"existingdir" default:"${scratch}" help:"Where the servers keep their data: a real disk."`
	Timeout time.Duration `default:"5m" help:"The longest that one step may take."`

	buildDir      string
	underSentinel bool
}

func (b *bench) Validate() error {
	if b.Rounds < 0 || b.Timeout <= 0 {
		return errors.New("--rounds and --timeout must be positive")
	}
	return nil
}

func (b *bench) rounds(usual int) int { return cmp.Or(b.Rounds, usual) }

// race gives each contestant a turn in every round, and prints the medians of what the turns recorded.
// Every other round goes backwards, so that a machine which drifts favours nobody.
func (b *bench) race(contestants []string, turn func(contestant string, record recorder) error) error {
	figures := newTable(contestants)
	order := slices.Clone(contestants)
	for round := 1; round <= b.rounds(3); round++ {
		for _, contestant := range order {
			err := turn(contestant, func(f figure, value float64) {
				log.Printf("round %d, %s: %s: %s", round, contestant, f.name, number(value))
				figures.add(f, contestant, value)
			})
			if err != nil {
				return fmt.Errorf("round %d, %s: %w", round, contestant, err)
			}
		}
		slices.Reverse(order)
	}
	_, err := fmt.Print(figures.markdown())
	return err
}

// tableForEachStack prints a table as soon as a stack has filled it.
func (b *bench) tableForEachStack(fill func(stack string, figures *table) error) error {
	for _, stack := range b.Stacks {
		figures := newTable(nil)
		err := fill(stack, figures)
		if len(figures.figures) > 0 { // what was measured before a failure is still worth having
			fmt.Printf("\n### %s\n\n%s", stack, figures.markdown())
		}
		if err != nil {
			return fmt.Errorf("%s: %w", stack, err)
		}
	}
	return nil
}

// product is the path of the shopbell binary, which is built at the first call.
func (b *bench) product() (path string, err error) {
	if b.Binary != "" {
		return b.Binary, nil
	}
	log.Print("building shopbell")
	if b.buildDir, err = os.MkdirTemp(b.Dir, "shopbench-"); err != nil {
		return "", err
	}
	b.Binary, err = launch.Build(b.buildDir)
	return b.Binary, err
}

func (b *bench) removeBuild() {
	if err := os.RemoveAll(b.buildDir); err != nil {
		log.Print(err)
	}
}
