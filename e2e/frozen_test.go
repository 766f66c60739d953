package e2e_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/shopbell/shopbell"
	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/event"
	"github.com/shopbell/shopbell/platform/id"
)

// Shops have such data stored, so a frozen line is never changed or removed.
var freeze = flag.Bool("freeze", false, "add what is missing to the frozen data in testdata")

type frozenEvent struct {
	Module  string         `json:"module"`
	Type    string         `json:"type"`
	Version int            `json:"version"`
	Data    jsontext.Value `json:"data"`
}

func (f frozenEvent) name() string {
	return fmt.Sprintf("%s: %s version %d", f.Module, f.Type, f.Version)
}

func TestEveryFrozenEventIsStillRead(t *testing.T) {
	const path = "testdata/frozen_events.jsonl"
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	catalogs, frozen := map[string]*event.Catalog{}, map[string]bool{}
	for _, m := range shopbell.Modules(shopbell.Config{}) {
		catalogs[m.Schema.Events.Module] = m.Schema.Events
	}
	for line := range strings.Lines(string(file)) {
		var f frozenEvent
		require.NoError(t, json.Unmarshal([]byte(line), &f))
		frozen[f.name()] = true
		e := event.Event{Type: f.Type, Version: f.Version, Data: f.Data}
		require.NoError(t, catalogs[f.Module].Decode(&e), f.name())
		again, err := json.Marshal(e.Fact)
		require.NoError(t, err)
		requireKept(t, f.name(), gjson.ParseBytes(f.Data), gjson.ParseBytes(again))
	}
	for _, m := range shopbell.Modules(shopbell.Config{}) {
		for _, declared := range m.Schema.Events.Types {
			f := frozenEvent{Module: m.Schema.Events.Module, Type: declared.Name, Version: declared.Version}
			if frozen[f.name()] {
				continue
			}
			require.True(t, *freeze, "%s has no frozen sample; run go test ./e2e -run Frozen -freeze", f.name())
			sample := reflect.New(declared.Go)
			fillEveryField(sample.Elem(), "")
			f.Data, err = json.Marshal(sample.Interface())
			require.NoError(t, err, f.name())
			line, err := json.Marshal(f)
			require.NoError(t, err)
			file = append(append(file, line...), '\n')
			require.NoError(t, os.WriteFile(path, file, 0o644))
		}
	}
}

// requireKept allows new members, but requires every old one with its value.
func requireKept(t *testing.T, where string, old, now gjson.Result) {
	switch {
	case old.IsObject():
		for name, member := range old.Map() {
			requireKept(t, where+" "+name, member, now.Map()[name])
		}
	case old.IsArray():
		require.Len(t, now.Array(), len(old.Array()), where)
		for i, element := range old.Array() {
			requireKept(t, fmt.Sprint(where, " ", i), element, now.Array()[i])
		}
	default:
		require.Equal(t, old.Raw, now.Raw, where)
	}
}

// fillEveryField leaves nothing zero, so that no field is omitted from a sample.
func fillEveryField(v reflect.Value, name string) {
	for _, special := range []any{id.New('x', 1<<50), clock.Time(1_900_000_000_123_456), 90 * clock.Second, jsontext.Value(`{"any":"JSON"}`)} {
		if v.Type() == reflect.TypeOf(special) {
			v.Set(reflect.ValueOf(special))
			return
		}
	}
	switch v.Kind() {
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fillEveryField(value, field.Name)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillEveryField(v.Elem(), name)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fillEveryField(v.Index(0), name)
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fillEveryField(key, "key")
		fillEveryField(value, name)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.String:
		v.SetString(strings.ToLower(name))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(len(name) + 1).Convert(v.Type()))
	}
}

func TestTheFrozenExportIsStillRestored(t *testing.T) {
	path, err := filepath.Abs("testdata/frozen_export.jsonl")
	require.NoError(t, err)
	order := M{"user_id": "zoe", "currency": "JPY", "pay_within": "30d", "items": []M{{"sku": "tea", "title": "Tea", "price": 500, "quantity": 2}}}
	if _, err := os.Stat(path); *freeze && errors.Is(err, os.ErrNotExist) {
		shop, store := newWholeShop(t)
		shop.Start()
		shop.Keyed("frozen").Post("/v1/ordering/orders", order).Is(201)
		makeHistory(t, shop, 2, 40)
		runTool(t, 0, store, "export", "--file", path)
	}
	shop, store := newWholeShop(t)
	runTool(t, 0, store, "import", "--file", path)
	requireRightBooks(t, store)
	shop.Clock.Advance(24 * time.Hour)
	shop.Start()
	shop.Settle()
	first := shop.Get("/v1/ordering/events?limit=1").Str("items.0.data.order_id")
	shop.Keyed("frozen").Post("/v1/ordering/orders", order).Is(201).Has(M{"id": first})
	shop.Get("/v1/ordering/orders/" + first).Has(M{"status": "unpaid", "total": 1000})
	shop.Advance(30 * 24 * time.Hour)
	shop.Get("/v1/ordering/orders/" + first).Has(M{"status": "closed"})
	runTool(t, 0, store, "replay", "--verify")
	requireRightBooks(t, store)
}
