package event

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/goccy/go-json/v2"
)

// ErrUnknown marks an event that a newer Shopbell wrote.
var ErrUnknown = errors.New("this binary does not know the event type; upgrade it")

// Type ties a stored name and version to a Go type. Adding an optional field
// keeps the version. Any other change adds a Type with the next version and
// leaves the old one in the catalog, since the log is never rewritten.
type Type struct {
	Name    string
	Version int
	Go      reflect.Type
	decode  func([]byte) (Fact, error)
}

// TypeOf declares a Type.
func TypeOf[F Fact](name string, version int) Type {
	return Type{Name: name, Version: version, Go: reflect.TypeFor[F](), decode: func(data []byte) (Fact, error) {
		var fact F
		err := json.Unmarshal(data, &fact)
		return fact, err
	}}
}

// Catalog lists the events that one module writes.
type Catalog struct {
	Module string
	Types  []Type

	byName map[versioned]*Type
	byGo   map[reflect.Type]*Type
}

type versioned struct {
	name    string
	version int
}

// NewCatalog declares a module's events.
func NewCatalog(module string, types ...Type) *Catalog {
	c := &Catalog{
		Module: module,
		Types:  append(types, TypeOf[Noted]("request.noted", 1)),
		byName: map[versioned]*Type{},
		byGo:   map[reflect.Type]*Type{},
	}
	for i := range c.Types {
		t := &c.Types[i]
		c.byName[versioned{t.Name, t.Version}], c.byGo[t.Go] = t, t
	}
	return c
}

// TypeOf returns the type of a stored event, or ErrUnknown.
func (c *Catalog) TypeOf(e *Event) (*Type, error) {
	t := c.byName[versioned{e.Type, e.Version}]
	if t == nil {
		return nil, fmt.Errorf("%s:%d is %s version %d: %w", c.Module, e.Position, e.Type, e.Version, ErrUnknown)
	}
	return t, nil
}

// Encode makes an event of a fact, leaving its place in the log to the journal.
func (c *Catalog) Encode(fact Fact) (Event, error) {
	t := c.byGo[reflect.TypeOf(fact)]
	if t == nil {
		return Event{}, fmt.Errorf("%T is not in the catalog of %s", fact, c.Module)
	}
	data, err := json.Marshal(fact, json.Deterministic(true))
	return Event{Stream: fact.Stream(), Type: t.Name, Version: t.Version, Data: data, Fact: fact}, err
}

// Decode sets e.Fact from e.Data.
func (c *Catalog) Decode(e *Event) error {
	t, err := c.TypeOf(e)
	if err != nil {
		return err
	}
	if e.Fact, err = t.decode(e.Data); err != nil {
		return fmt.Errorf("decode %s:%d: %w", c.Module, e.Position, err)
	}
	return nil
}
