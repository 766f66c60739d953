//go:build servers

package inbox_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/shopbell/shopbell/internal/launch"
)

// The proxy has its defaults; the rest keeps nginx in one process and one folder.
const nginxConfig = `daemon off; master_process off; pid nginx.pid; events {}
http {
	server { listen %s; location / { proxy_pass %s; } }
	access_log off;
	client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
}`

func TestAStreamPassesThroughDefaultNginx(t *testing.T) {
	s, dir := start(t), t.TempDir()
	address, _, err := launch.FreeAddress()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil, nginxConfig, address, s.URL), 0o600))
	nginx := &launch.Process{
		Path: "nginx", Args: []string{"-p", dir, "-c", "nginx.conf", "-e", "stderr"}, Dir: dir,
		Ready: launch.AnswersOK("http://" + address + "/readyz"),
	}
	require.NoError(t, nginx.Start())
	t.Cleanup(func() { require.NoError(t, nginx.Kill()) })

	// The stream never ends or fills a buffer, so a proxy that held events back would pass none of these.
	stream := listen(t, "http://"+address+ann+"/stream?token="+s.token("ann")).gets("unread 0")
	s.post("at once")
	stream.gets("message at once", "unread 1")
	// nginx closes an upstream that is silent for 60 s.
	for range 5 {
		s.Clock.Advance(15 * time.Second)
		stream.gets("heartbeat")
	}
}
