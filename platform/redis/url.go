package redis

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// The parsers' messages quote the URL. A password with a bare /, ? or # can be
// in any part of it, so no part is ever repeated.
var (
	errURL      = errors.New("expected redis://:PASSWORD@HOST:PORT/DB or rediss://…, with special characters percent-encoded and only known parameters")
	errSentinel = errors.New("expected redis://:PASSWORD@HOST:PORT/DB?master_name=NAME&addr=HOST:PORT, with special characters percent-encoded and only known parameters")
	errCluster  = errors.New("expected redis://:PASSWORD@HOST:PORT?cluster=true&addr=HOST:PORT, with special characters percent-encoded and only known parameters")
)

// connector makes a client with a pool of its own. Each fails at once rather
// than retry, since every caller has SQL to fall back on.
type connector func() goredis.UniversalClient

// parse reads go-redis's URLs. Its parameter master_name means Sentinel, and
// otherwise addr, or our own cluster=true, means a Cluster.
func parse(raw string) (connector, error) {
	u, err := url.Parse(raw)
	if err != nil || strings.Contains(u.Path+u.Fragment, "@") {
		return nil, errURL
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return nil, errURL
	} else if strings.Contains(u.Host, ",") {
		return nil, errors.New("expected one HOST:PORT before the ?; give each of the others as &addr=HOST:PORT")
	}
	secure, err := takeTLS(u.Scheme, query)
	if err != nil {
		return nil, err
	}
	build := single
	if query.Has("master_name") {
		build = sentinel
	} else if on, _ := strconv.ParseBool(query.Get("cluster")); on || query.Has("addr") {
		build = cluster
	}
	query.Del("cluster")
	u.RawQuery = query.Encode()
	return build(u.String(), secure)
}

func single(raw string, secure func(*tls.Config)) (connector, error) {
	o, err := goredis.ParseURL(raw)
	if err != nil {
		return nil, errURL
	}
	secure(o.TLSConfig)
	o.MaxRetries, o.DialerRetries, o.DialTimeout, o.ContextTimeoutEnabled = -1, 1, Timeout, true
	return func() goredis.UniversalClient { return goredis.NewClient(new(*o)) }, nil
}

func sentinel(raw string, secure func(*tls.Config)) (connector, error) {
	o, err := goredis.ParseFailoverURL(raw)
	if err != nil || o.MasterName == "" {
		return nil, errSentinel
	} else if o.RouteByLatency || o.RouteRandomly || o.ReplicaOnly {
		return nil, errors.New("streams are written to the master, so route_by_latency, route_randomly and replica_only cannot be used")
	}
	// go-redis gives what is before the @ to the Sentinels alone.
	if o.Username == "" && o.Password == "" {
		o.Username, o.Password = o.SentinelUsername, o.SentinelPassword
	}
	if secure(o.TLSConfig); o.TLSConfig != nil {
		o.TLSConfig.ServerName = "" // each server is checked under its own name, not the first Sentinel's
	}
	o.MaxRetries, o.DialerRetries, o.DialTimeout, o.ContextTimeoutEnabled = -1, 1, Timeout, true
	return func() goredis.UniversalClient { return goredis.NewFailoverClient(new(*o)) }, nil
}

func cluster(raw string, secure func(*tls.Config)) (connector, error) {
	o, err := goredis.ParseClusterURL(raw)
	if err != nil {
		return nil, errCluster
	}
	secure(o.TLSConfig)
	o.MaxRetries, o.DialerRetries, o.DialTimeout, o.ContextTimeoutEnabled = -1, 1, Timeout, true
	// A dead master sends no redirection, so only a reload finds its successor.
	o.ClusterStateReloadInterval = 2 * time.Second
	return func() goredis.UniversalClient { return goredis.NewClusterClient(new(*o)) }, nil
}

// takeTLS removes the parameters that name certificates, and returns what adds
// those to a configuration, which is nil without TLS.
func takeTLS(scheme string, query url.Values) (func(*tls.Config), error) {
	take := func(name string) string { defer query.Del(name); return query.Get(name) }
	ca, cert, key := take("tls_ca"), take("tls_cert"), take("tls_key")
	if ca+cert+key == "" {
		return func(*tls.Config) {}, nil
	} else if scheme != "rediss" {
		return nil, errors.New("tls_ca, tls_cert and tls_key need a rediss:// URL")
	}
	var roots *x509.CertPool
	if ca != "" {
		text, err := os.ReadFile(ca)
		if err != nil {
			return nil, fmt.Errorf("tls_ca: %w", err)
		}
		if roots = x509.NewCertPool(); !roots.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("tls_ca: %s holds no PEM certificate", ca)
		}
	}
	var own []tls.Certificate
	if cert+key != "" {
		pair, err := tls.LoadX509KeyPair(cert, key)
		if err != nil {
			return nil, fmt.Errorf("tls_cert and tls_key: %w", err)
		}
		own = append(own, pair)
	}
	return func(c *tls.Config) { c.RootCAs, c.Certificates = roots, own }, nil
}
