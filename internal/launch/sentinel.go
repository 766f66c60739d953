package launch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// MasterName is what the Sentinels call their master.
const MasterName = "shop"

// Sentinels that are told of the standby need not wait ten seconds to discover it.
const sentinelConfig = `sentinel monitor %[1]s %[2]s %[3]s 2
sentinel known-replica %[1]s %[2]s %[4]s
sentinel down-after-milliseconds %[1]s 500
sentinel failover-timeout %[1]s 1000
`

// SentinelSet is a master, its standby and three Sentinels.
type SentinelSet struct {
	RedisGroup
	Sentinels []*RedisNode
}

// Sentinel starts a set that is ready to fail over. The caller must Stop it, even after an error.
func Sentinel(dir string, settings RedisSettings) (s *SentinelSet, err error) {
	s = &SentinelSet{}
	if s.RedisGroup, err = newRedisGroup(dir, settings); err != nil {
		return s, err
	}
	master, err := s.addServer("")
	if err != nil {
		return s, err
	}
	standby, err := s.addServer("replicaof " + loopback + " " + master.Port)
	if err != nil {
		return s, err
	}
	config := fmt.Sprintf(sentinelConfig, MasterName, loopback, master.Port, standby.Port)
	if settings.Password != "" {
		config += fmt.Sprintf("sentinel auth-pass %s %q", MasterName, settings.Password)
	}
	for range 3 {
		n, err := s.add(config, "--sentinel")
		if err != nil {
			return s, err
		}
		s.Sentinels = append(s.Sentinels, n)
	}
	s.setURL(s.Sentinels, url.Values{"master_name": {MasterName}})
	for _, n := range s.Sentinels {
		err = errors.Join(err, n.Await("OK 3 usable", "SENTINEL", "CKQUORUM", MasterName))
	}
	return s, errors.Join(err, standby.Await("master_link_status:up", "INFO", "replication"))
}

// Roles waits until the Sentinels agree on a master that the standby follows.
func (s *SentinelSet) Roles() (master, standby *RedisNode, err error) {
	err = Until(func(ctx context.Context) error {
		i, err := s.elected(ctx)
		if err != nil {
			return err
		}
		master, standby = s.Servers[i], s.Servers[1-i]
		if master.Client.InfoMap(ctx, "replication").Item("Replication", "role") != "master" {
			return errors.New("the elected server is not a master")
		}
		info := standby.Client.InfoMap(ctx, "replication")
		if info.Item("Replication", "role") == "master" {
			// The Sentinels would demote an old master too, but only after eight seconds.
			return errors.Join(errors.New("there are two masters"), standby.Client.Do(ctx, "REPLICAOF", loopback, master.Port).Err(), standby.Client.ConfigRewrite(ctx).Err())
		} else if info.Item("Replication", "master_link_status") != "up" {
			return errors.New("the standby is not in step")
		}
		return nil
	})
	return master, standby, err
}

func (s *SentinelSet) elected(ctx context.Context) (int, error) {
	var ports []string
	for _, n := range s.Sentinels {
		address, err := n.Client.Do(ctx, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", MasterName).StringSlice()
		if err != nil {
			return 0, err
		}
		ports = append(ports, address[1])
	}
	if len(slices.Compact(ports)) > 1 {
		return 0, errors.New("the Sentinels disagree")
	}
	return slices.IndexFunc(s.Servers, func(n *RedisNode) bool { return n.Port == ports[0] }), nil
}

// FailOver kills the master, waits for the Sentinels to promote the standby, and
// brings the old master back as the new standby. If lag is not zero, replication
// breaks that long before the kill, so the last writes are lost.
func (s *SentinelSet) FailOver(lag time.Duration) error {
	master, standby, err := s.Roles()
	if err != nil {
		return err
	}
	if ctx := context.Background(); lag > 0 {
		err := errors.Join(master.Client.Do(ctx, "ACL", "SETUSER", "default", "-psync", "-sync").Err(), master.Client.Do(ctx, "CLIENT", "KILL", "TYPE", "replica").Err())
		if err != nil {
			return err
		}
		time.Sleep(lag)
	}
	if err := master.Kill(); err != nil {
		return err
	}
	for _, n := range s.Sentinels {
		if err := n.Await(standby.Port, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", MasterName); err != nil {
			return n.failure(err)
		}
	}
	if err := master.Start(); err != nil {
		return err
	}
	_, _, err = s.Roles()
	return err
}
