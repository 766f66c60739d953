package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"

	"github.com/shopbell/shopbell/cmd/shopbench/recipe"
	"github.com/shopbell/shopbell/internal/launch"
)

// A contestant is the recipe, or Shopbell on a stack.
const (
	theRecipe     = "recipe"
	stackEmbedded = "embedded"
	stackMariaDB  = "mariadb"
)

// contestant is a running server with everything that it stands on.
type contestant struct {
	client
	name    string
	dir     string
	server  *launch.Process
	product *launch.Server    // nil for the recipe
	started []*launch.Process // the server last

	// These are not set for the recipe or the embedded stack.
	database *launch.Database
	stores   []string            // the flags that name it and Redis
	sentinel *launch.SentinelSet // nil unless bench.underSentinel
}

// withFresh starts the named contestant on empty stores, calls use, and leaves nothing behind.
// Only the recipe needs to know how many connections to expect.
func (b *bench) withFresh(name string, connections int, use func(*contestant) error) (err error) {
	c := &contestant{name: name, client: client{timeout: b.Timeout}}
	if c.dir, err = os.MkdirTemp(b.Dir, "shopbench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.stop()) }()
	if name == theRecipe {
		err = c.startRecipe(b, connections)
	} else {
		err = c.startProduct(b)
	}
	if err != nil {
		return err
	}
	log.Printf("%s is pid %d at %s", name, c.server.Pid(), c.address)
	if err := use(c); err != nil {
		return fmt.Errorf("%w\nthe server's log ends:\n%s", err, c.server.Log())
	}
	return nil
}

func (c *contestant) startProduct(b *bench) error {
	binary, err := b.product()
	if err != nil {
		return err
	}
	if c.name != stackEmbedded {
		database, redis, err := c.startStores(b)
		if err != nil {
			return err
		}
		c.database, c.stores = database, []string{"--database", database.URL, "--redis", redis}
	}
	if c.product, err = launch.Shopbell(binary, c.dir, c.stores...); err != nil {
		return err
	}
	c.server, c.address, c.key = &c.product.Process, c.product.Address, c.product.Key
	c.started = append(c.started, c.server)
	return nil
}

// startRecipe runs this program again, so that the recipe has a process of its own as Shopbell does.
func (c *contestant) startRecipe(b *bench, connections int) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	database, redis, err := c.startStores(b, recipe.RedisArgs...)
	if err != nil {
		return err
	}
	if c.address, _, err = launch.FreeAddress(); err != nil {
		return err
	}
	c.key = "unchecked"
	c.server = &launch.Process{
		Path: self, Dir: c.dir, Ready: launch.AnswersOK("http://" + c.address + "/v1/status"),
		Args: []string{"recipe", "--listen", c.address, "--redis", redis, "--buyers", strconv.Itoa(connections)},
		Env:  append(os.Environ(), "RECIPE_DATABASE="+database.URL),
	}
	c.started = append(c.started, c.server)
	return c.server.Start()
}

func (c *contestant) startStores(b *bench, redisArgs ...string) (database *launch.Database, redisURL string, err error) {
	startDatabase := launch.Postgres
	if c.name == stackMariaDB {
		startDatabase = launch.MariaDB
	}
	if database, err = startDatabase(c.dir); err != nil {
		return nil, "", err
	}
	c.started = append(c.started, &database.Process)
	if b.underSentinel {
		c.sentinel, err = launch.Sentinel(c.dir, launch.RedisSettings{Args: redisArgs})
		return database, c.sentinel.URL, err
	}
	redis, err := launch.Redis(c.dir, redisArgs...)
	if err != nil {
		return nil, "", err
	}
	c.started = append(c.started, &redis.Process)
	return database, redis.URL, nil
}

func (c *contestant) stop() (err error) {
	for _, process := range slices.Backward(c.started) {
		err = errors.Join(err, process.Stop())
	}
	if c.sentinel != nil {
		err = errors.Join(err, c.sentinel.Stop())
	}
	return errors.Join(err, os.RemoveAll(c.dir))
}
