// Release builds an archive of a static binary for each platform, and their checksums.
// Run it at the root of a clone: go run ./internal/release
package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"
)

const product = "./cmd/shopbell"

type release struct {
	Version string   `help:"What shopbell --version prints. By default, what git describe does."`
	Target  []string `default:"linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64" help:"Platforms, as OS/ARCH."`
	Out     string   `default:"dist" help:"The folder for the archives."`
}

// A version goes into file names and the linker's flags.
var versionForm = regexp.MustCompile(`^\w[\w.+-]*$`)

func main() {
	command := kong.Parse(&release{})
	command.FatalIfErrorf(command.Run())
}

func (r *release) Run() (err error) {
	if r.Version == "" {
		if r.Version, err = output(nil, "git", "describe", "--tags", "--always", "--dirty"); err != nil {
			return fmt.Errorf("outside a clone, give --version: %w", err)
		}
	}
	if !versionForm.MatchString(r.Version) {
		return fmt.Errorf("--version: %q is not a version such as v1.2.0", r.Version)
	}
	if err := os.MkdirAll(r.Out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range r.Target {
		name, content, err := r.build(target)
		if err == nil {
			err = os.WriteFile(filepath.Join(r.Out, name), content, 0o644)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), name)
		fmt.Println(filepath.Join(r.Out, name))
	}
	return os.WriteFile(filepath.Join(r.Out, "SHA256SUMS"), sums, 0o644)
}

func (r *release) build(target string) (name string, content []byte, err error) {
	system, arch, ok := strings.Cut(target, "/")
	if !ok {
		return "", nil, fmt.Errorf("expected OS/ARCH, such as linux/amd64")
	}
	stage, err := os.MkdirTemp("", "shopbell-release-")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)

	name = fmt.Sprintf("shopbell_%s_%s_%s", r.Version, system, arch)
	folder := filepath.Join(stage, name)
	env := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + arch}
	if _, err := output(env, "go", "build", "-trimpath", "-ldflags=-s -w -X main.version="+r.Version, "-o", folder+string(filepath.Separator), product); err != nil {
		return "", nil, err
	}
	if err := addPapers(folder, env); err != nil {
		return "", nil, err
	}
	pack, extension := tarball, ".tar.gz"
	if system == "windows" {
		pack, extension = zipped, ".zip"
	}
	content, err = pack(os.DirFS(stage))
	return name + extension, content, err
}

func output(env []string, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Env, command.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
