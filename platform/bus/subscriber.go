package bus

import (
	"context"
	"time"

	"github.com/ThreeDotsLabs/watermill-redisstream/pkg/redisstream"
	"github.com/ThreeDotsLabs/watermill/message"

	"github.com/shopbell/shopbell/platform/clock"
	"github.com/shopbell/shopbell/platform/redis"
)

const (
	// Without even a heartbeat for this long, the subscription is taken for dead.
	silence     = 4 * heartbeat
	resubscribe = 200 * time.Millisecond
)

// subscribe feeds a consumer with pages. Watermill's subscriber does not
// survive a flushed or restarted Redis, so any trouble makes a new one.
func (b *Bus) subscribe(ctx context.Context, c *Consumer) {
	for {
		if err := b.listen(ctx, c); err != nil {
			c.log.Debug("cannot subscribe", "error", err)
		}
		if clock.Pause(ctx, resubscribe) != nil {
			return
		}
	}
}

func (b *Bus) listen(ctx context.Context, c *Consumer) error {
	// Ending the context is how to stop it: Close would close the shared client.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	in, err := redisstream.NewSubscriber(redisstream.SubscriberConfig{
		Client:                        redis.Blocking(b.redis),
		Unmarshaller:                  payloadOnly{},
		Consumer:                      b.member,
		ConsumerGroup:                 c.Name,
		BlockTime:                     2 * heartbeat,
		DisableIndefiniteInitialBlock: true,
		ShouldStopOnReadErrors:        func(error) bool { return true },
	}, nil)
	if err != nil {
		return err
	}
	messages, err := in.Subscribe(ctx, b.topic(c.Source))
	if err != nil {
		return err
	}
	for quiet := time.NewTimer(silence); ; quiet.Reset(silence) {
		select {
		case <-ctx.Done():
			return nil
		case <-quiet.C:
			return nil
		case m, open := <-messages:
			if !open {
				return nil
			}
			// The checkpoint is what counts, so nothing is gained by acknowledging later.
			m.Ack()
			if p, err := decodePage(m.Payload); err == nil {
				c.offer(p)
			}
		}
	}
}

// payloadOnly never fails, where the default would end the subscription at an
// entry that something else had put in the stream.
type payloadOnly struct{}

func (payloadOnly) Unmarshal(values map[string]any) (*message.Message, error) {
	payload, _ := values["payload"].(string)
	return message.NewMessage("", []byte(payload)), nil
}
