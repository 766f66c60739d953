package launch

import (
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
)

// outsideSetting matches the variables that would point a trial run at somebody's real systems.
var outsideSetting = regexp.MustCompile(`^SHOPBELL_(CONFIG|DATABASE|REDIS|WEBHOOK|SMTP)`)

// Build compiles the product into dir and gives the binary's path. It works anywhere inside
// the module. Call it once, and start any number of servers from the result.
func Build(dir string) (string, error) {
	binary := filepath.Join(dir, "shopbell")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	out, err := exec.Command("go", "build", "-o", binary, "github.com/shopbell/shopbell/cmd/shopbell").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("build shopbell: %w\n%s", err, out)
	}
	return filepath.Abs(binary)
}

// Server is a running `shopbell serve`.
type Server struct {
	Process
	Address string // host:port
	URL     string
	Key     string // the admin key
	DataDir string
}

// trialKey is shared, so that servers on one database accept the same requests.
var trialKey = rand.Text() + rand.Text()

// Shopbell serves from a new data dir, with args added to the command line. It inherits our
// environment, except for the settings that name a database, a Redis, a channel or a config file.
func Shopbell(binary, dir string, args ...string) (*Server, error) {
	dir, err := newFolder(dir, "shopbell")
	if err != nil {
		return nil, err
	}
	address, _, err := FreeAddress()
	if err != nil {
		return nil, err
	}
	s := &Server{Address: address, URL: "http://" + address, Key: trialKey, DataDir: filepath.Join(dir, "data")}
	s.Process = Process{
		Path: binary, Dir: dir, Ready: AnswersOK(s.URL + "/readyz"),
		Args: append([]string{"serve", "--listen", address, "--data-dir", s.DataDir}, args...),
		Env:  append(slices.DeleteFunc(os.Environ(), outsideSetting.MatchString), "SHOPBELL_API_KEY="+s.Key),
	}
	return s, s.Start()
}
