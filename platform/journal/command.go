package journal

import (
	"context"
	"errors"

	"github.com/goccy/go-json/v2"

	"github.com/shopbell/shopbell/platform/problem"
)

// Command is a change that a caller waits for. Its functions run on the writer,
// perhaps more than once, so they must have no effect except through the Tx.
type Command[R any] struct {
	// Want names the rows that Decide will read, so that a batch loads them in
	// one query a table. It is optional, and only ever affects speed.
	Want func(*Tx)
	// CatchUp emits what has fallen due and must come before the decision, in
	// case its timer is late. Its events stand even if Decide refuses. It is optional.
	CatchUp func(*Tx)
	// Decide reads rows and emits events, or refuses before it has emitted any.
	// The reply must survive a round trip through JSON, and share no slice or
	// map with a row, which a later command in the batch may change.
	Decide func(*Tx) (R, error)
	// Key overrides the idempotency key of the request.
	Key Key
	// Weight is roughly how many single commands this one is worth; 0 means 1.
	Weight int
}

// Call is the journal's share of one request. It travels in the context.
type Call struct {
	Key Key
	// Module and Position are set by Do: a reader who has reached them sees the command's effects.
	Module   string
	Position int64
}

// CallKey is the context key of a *Call.
type CallKey struct{}

// KeyOf returns the request's idempotency key, or the zero Key.
func KeyOf(ctx context.Context) Key {
	if call, ok := ctx.Value(CallKey{}).(*Call); ok {
		return call.Key
	}
	return Key{}
}

// Do queues a command and returns once its events are durable. It does not give
// up when ctx ends: what has been accepted is finished.
func Do[R any](ctx context.Context, j *Journal, c Command[R]) (reply R, err error) {
	call, requested := ctx.Value(CallKey{}).(*Call)
	if requested && c.Key.IsZero() {
		c.Key = call.Key
	}
	var decided R
	job := &job{weight: max(c.Weight, 1), requested: requested, want: c.want, decide: func(tx *Tx) (err error) {
		decided, err = c.run(tx)
		return err
	}}
	if err := j.submit(job); err != nil {
		return reply, err
	}
	if requested {
		call.Module, call.Position = j.Module, job.position
	}
	return decided, nil
}

func (c *Command[R]) want(tx *Tx) {
	if !c.Key.IsZero() {
		tx.wantReceipt(c.Key)
	}
	if c.Want != nil {
		c.Want(tx)
	}
}

func (c *Command[R]) run(tx *Tx) (reply R, err error) {
	if !c.Key.IsZero() {
		if first, replied := tx.receipt(c.Key); first == c.Key {
			err = json.Unmarshal(replied, &reply)
			return reply, err
		} else if !first.IsZero() {
			return reply, errKeyReused
		}
	}
	tx.CausedBy("", nil)
	if c.CatchUp != nil {
		c.CatchUp(tx)
		tx.correlation = 0
	}
	events, changes := len(tx.events), tx.changes
	reply, err = c.Decide(tx)
	switch {
	case err != nil && tx.changes != changes:
		tx.abort(err) // what it did cannot be taken back, except with the whole batch
	case err == nil && !c.Key.IsZero():
		tx.keep(c.Key, reply, len(tx.events) > events)
	}
	return reply, err
}

// Outcome is the reply or the refusal of one command among many.
type Outcome[R any] struct {
	Reply   R                `json:"reply,omitzero"`
	Problem *problem.Problem `json:"problem,omitzero"`
}

// Each joins commands into one that decides them in order and commits them
// together. A refusal of one leaves the others standing.
func Each[R any](commands []Command[R]) Command[[]Outcome[R]] {
	return Command[[]Outcome[R]]{
		Weight: len(commands),
		Want: func(tx *Tx) {
			for i := range commands {
				commands[i].want(tx)
			}
		},
		Decide: func(tx *Tx) ([]Outcome[R], error) {
			outcomes := make([]Outcome[R], len(commands))
			for i := range commands {
				reply, err := commands[i].run(tx)
				if err == nil {
					outcomes[i].Reply = reply
				} else if outcomes[i].Problem = problem.Of(err); outcomes[i].Problem == nil {
					return nil, err
				}
			}
			return outcomes, nil
		},
	}
}

// Effect is a command that has no reply, such as a reaction to an event.
type Effect struct {
	Want   func(*Tx)
	Decide func(*Tx) error
}

// Apply is Do for an Effect that is worth weight single commands.
func (j *Journal) Apply(e Effect, weight int) error {
	_, err := Do(context.Background(), j, Command[struct{}]{
		Weight: weight,
		Want:   e.Want,
		Decide: func(tx *Tx) (struct{}, error) { return struct{}{}, e.Decide(tx) },
	})
	return err
}

var errNotYet = errors.New("the request has not succeeded before")

// Prepare comes before slow work that ends in a keyed command. It is done if
// the key has a reply already, or if check refuses.
func Prepare[R any](ctx context.Context, j *Journal, key Key, check func(*Tx) error) (reply R, done bool, err error) {
	reply, err = Do(ctx, j, Command[R]{Key: key, Decide: func(tx *Tx) (none R, err error) {
		if err := check(tx); err != nil {
			return none, err
		}
		return none, errNotYet
	}})
	return reply, !errors.Is(err, errNotYet), err
}
