// Package shopbell assembles the product: the platform and its four modules.
package shopbell

import (
	"github.com/shopbell/shopbell/modules/notification"
	"github.com/shopbell/shopbell/modules/seckill"
	"github.com/shopbell/shopbell/platform/host"
)

// Config is every setting. Its tags make the command line's flags.
type Config struct {
	Platform     host.Config         `embed:""`
	Seckill      seckill.Config      `embed:""`
	Notification notification.Config `embed:""`
}
