package launch

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
)

// go-redis would print every refused connection to a server that is starting.
func init() { logging.Disable() }

// RedisSettings apply to every server of a Sentinel set or a Cluster.
type RedisSettings struct {
	Password string
	// TLS makes servers and clients alike show a certificate, made for the occasion.
	TLS bool
	// Args are added to the command line of each server that holds data.
	Args []string
}

// RedisNode is one server of a group, with a client of its own.
type RedisNode struct {
	Process
	Address, Port string
	Client        *redis.Client
}

// RedisGroup is what a Sentinel set and a Cluster have in common.
type RedisGroup struct {
	// URL is for --redis.
	URL string
	// Servers hold the data.
	Servers []*RedisNode

	dir      string
	settings RedisSettings
	pem      string
	tls      *tls.Config
	all      []*RedisNode
}

func newRedisGroup(dir string, settings RedisSettings) (g RedisGroup, err error) {
	g.settings = settings
	if g.dir, err = newFolder(dir, "redis"); err == nil && settings.TLS {
		g.pem, g.tls, err = selfSigned(g.dir)
	}
	return g, err
}

// add starts a node. Its settings are in a file, which Redis rewrites as its role changes.
func (g *RedisGroup) add(config string, args ...string) (n *RedisNode, err error) {
	n = &RedisNode{}
	if n.Dir, err = newFolder(g.dir, "node"); err != nil {
		return nil, err
	}
	if n.Address, n.Port, err = FreeAddress(); err != nil {
		return nil, err
	}
	listen := "port " + n.Port
	if g.tls != nil {
		listen = fmt.Sprintf("port 0\ntls-port %s\ntls-replication yes\ntls-cluster yes\ntls-cert-file %[2]q\ntls-key-file %[2]q\ntls-ca-cert-file %[2]q", n.Port, g.pem)
	}
	file, err := n.writeFile("redis.conf", fmt.Sprintf("bind %s\n%s\nrequirepass %q\n%s\n", loopback, listen, g.settings.Password, config))
	if err != nil {
		return nil, err
	}
	n.Client = redis.NewClient(&redis.Options{Addr: n.Address, Password: g.settings.Password, TLSConfig: g.tls, DialerRetries: 1, PoolSize: 1000})
	n.Path, n.Args = "redis-server", append([]string{file}, args...)
	n.Ready = func(ctx context.Context) error { return n.Client.Ping(ctx).Err() }
	g.all = append(g.all, n)
	return n, n.Start()
}

func (g *RedisGroup) addServer(config string) (*RedisNode, error) {
	const common = "save \"\"\nrepl-diskless-sync-delay 0\nmasterauth %q\n%s"
	n, err := g.add(fmt.Sprintf(common, g.settings.Password, config), g.settings.Args...)
	if err == nil {
		g.Servers = append(g.Servers, n)
	}
	return n, err
}

func (g *RedisGroup) setURL(seeds []*RedisNode, query url.Values) {
	u := url.URL{Scheme: "redis", Host: seeds[0].Address}
	for _, n := range seeds[1:] {
		query.Add("addr", n.Address)
	}
	if g.settings.Password != "" {
		u.User = url.UserPassword("", g.settings.Password)
	}
	if g.tls != nil {
		u.Scheme = "rediss"
		for _, name := range []string{"tls_ca", "tls_cert", "tls_key"} {
			query.Set(name, g.pem)
		}
	}
	u.RawQuery = query.Encode()
	g.URL = u.String()
}

// Stop ends every server.
func (g *RedisGroup) Stop() (err error) {
	for _, n := range g.all {
		err = errors.Join(err, n.Client.Close(), n.Kill())
	}
	return err
}

// Await waits until the answer to a command contains text.
func (n *RedisNode) Await(text string, command ...any) error {
	return Until(func(ctx context.Context) error {
		answer, err := n.Client.Do(ctx, command...).Result()
		if err == nil && !strings.Contains(fmt.Sprint(answer), text) {
			err = fmt.Errorf("%v has no %q in %v", command, text, answer)
		}
		return err
	})
}
