package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"
)

// routesScenario times every operation of the served OpenAPI document, on a new store and on a full one.
type routesScenario struct {
	Match       *regexp.Regexp `default:"." placeholder:"REGEXP" help:"Time only the rows that match."`
	Stored      int            `default:"1000000" help:"Orders and messages in the full store; 0 leaves it out."`
	Connections []int          `default:"1,64,2000" help:"Requests in flight: a column for each."`
	Sales       int            `default:"1000" help:"Sales to spread buying over, besides one hot sale."`
	Box         time.Duration  `default:"150ms" help:"How long a cell lasts, unless it runs out of things to work on."`
	Each        int            `default:"2" help:"Requests that each connection sends, however long they take."`
	Lone        int            `default:"30" help:"The most requests in a cell of one connection."`
}

const routesLegend = `One connection: the median latency in ms. More: requests a second, or rows a second where the name says so.
A row marked * is capped at 500 requests or fewer, and so may not use every connection.
`

func (s *routesScenario) Validate() error {
	if len(s.Connections) == 0 || min(slices.Min(s.Connections), s.Sales, s.Each, s.Lone) < 1 || s.Box <= 0 || s.Stored < 0 {
		return errors.New("sizes, connections and --box must be positive")
	}
	return nil
}

func (s *routesScenario) errands() []errand {
	return slices.Concat(hostErrands(), seckillErrands(s.Sales), orderingErrands(), notificationErrands(), inboxErrands())
}

func (s *routesScenario) Run(ctx context.Context, b *bench) error {
	if !slices.ContainsFunc(slices.Concat(s.errands()...), s.times) {
		return fmt.Errorf("no row matches %q", s.Match)
	}
	fmt.Print(routesLegend)
	return b.tableForEachStack(func(stack string, figures *table) error {
		return b.withFresh(stack, 0, func(c *contestant) error { return s.measure(ctx, c, b.rounds(1), figures) })
	})
}

func (s *routesScenario) times(r route) bool { return r.setUp == 0 && s.Match.MatchString(r.name()) }

func (s *routesScenario) measure(ctx context.Context, c *contestant, rounds int, figures *table) error {
	document, err := c.get(ctx, "/openapi.json")
	if err != nil {
		return err
	} else if missing := untimed(document, s.errands()); len(missing) > 0 {
		return fmt.Errorf("no errand times %s", strings.Join(missing, ", "))
	}
	// A few purchases warm the server up, and give every log something to show.
	if err := (sale{id: "warm-up", stock: 200}).store(ctx, c); err != nil {
		return err
	}
	runner := &errandRunner{routesScenario: s, c: c}
	for _, stored := range slices.Compact([]int{0, s.Stored}) {
		store := "new"
		if runner.history = (sale{id: "history", stock: stored, firstBuyer: 1 << 20}); stored > 0 {
			store = humanize.Comma(int64(stored))
			if err := runner.history.store(ctx, c); err != nil {
				return err
			}
		}
		for _, connections := range slices.Repeat(s.Connections, rounds) {
			column := fmt.Sprintf("%s × %d", store, connections)
			began := time.Now()
			if err := runner.runAll(ctx, connections, figures.column(column)); err != nil {
				return fmt.Errorf("%s: %w", column, err)
			}
			log.Printf("%s took %s", column, time.Since(began).Round(100*time.Millisecond))
		}
	}
	return nil
}

// untimed lists the operations of an OpenAPI document that no errand times.
func untimed(document gjson.Result, errands []errand) (missing []string) {
	shape := func(request string) string {
		operation, _, _ := strings.Cut(request, "?")
		return placeholder.ReplaceAllString(operation, "{}")
	}
	timed := map[string]bool{}
	for _, r := range slices.Concat(errands...) {
		timed[shape(r.request)] = timed[shape(r.request)] || r.setUp == 0
	}
	for path, operations := range document.Get("paths").Map() {
		for method := range operations.Map() {
			if operation := strings.ToUpper(method) + " " + path; !timed[shape(operation)] {
				missing = append(missing, operation)
			}
		}
	}
	slices.Sort(missing)
	return missing
}
