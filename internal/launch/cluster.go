package launch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
)

const (
	shards = 3
	slots  = 16384
)

// RedisCluster is three masters and, after them in Servers, a standby for each.
type RedisCluster struct{ RedisGroup }

// Cluster starts a Cluster that is ready to fail over. The caller must Stop it, even after an error.
func Cluster(dir string, settings RedisSettings) (c *RedisCluster, err error) {
	c = &RedisCluster{}
	if c.RedisGroup, err = newRedisGroup(dir, settings); err != nil {
		return c, err
	}
	ctx := context.Background()
	for i := range 2 * shards {
		_, gossip, err := FreeAddress()
		if err != nil {
			return c, err
		}
		// A standby that has never had a byte from its master refuses to succeed it, hence the pings.
		n, err := c.addServer("cluster-enabled yes\ncluster-node-timeout 1500\ncluster-replica-validity-factor 0\nrepl-ping-replica-period 1\ncluster-port " + gossip)
		if err != nil {
			return c, err
		}
		if i < shards {
			err = n.Client.ClusterAddSlotsRange(ctx, i*slots/shards, (i+1)*slots/shards-1).Err()
		}
		for _, earlier := range c.Servers[:i] {
			err = errors.Join(err, earlier.Client.Do(ctx, "CLUSTER", "MEET", loopback, n.Port, gossip).Err())
		}
		if err != nil {
			return c, err
		}
	}
	for i, standby := range c.Servers[shards:] {
		master := c.Servers[i].Client.ClusterMyID(ctx).Val()
		if err := Until(func(ctx context.Context) error { return standby.Client.ClusterReplicate(ctx, master).Err() }); err != nil {
			return c, fmt.Errorf("give shard %d a standby: %w", i, err)
		}
		err = errors.Join(err, standby.Await("master_link_status:up", "INFO", "replication"))
		for _, voter := range c.Servers[:shards] {
			err = errors.Join(err, voter.Await("slave "+master, "CLUSTER", "NODES"))
		}
	}
	for _, n := range c.Servers {
		err = errors.Join(err, n.Await("cluster_state:ok", "CLUSTER", "INFO"))
	}
	c.setURL(c.Servers[:shards], url.Values{})
	return c, err
}

// FailOver kills the first master of a key, for good, and waits until its standby has taken over.
func (c *RedisCluster) FailOver(key string) error {
	slot, err := c.Servers[shards].Client.ClusterKeySlot(context.Background(), key).Result()
	if err != nil {
		return err
	}
	shard := 0
	for int(slot) >= (shard+1)*slots/shards {
		shard++
	}
	if err := c.Servers[shard].Kill(); err != nil {
		return err
	}
	return c.Servers[shards+shard].Await("role:master", "INFO", "replication")
}
