package launch

import (
	"errors"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
)

type account struct{ uid, gid int }

// newFolder makes a folder of one program's own under parent, and gives its absolute path.
func newFolder(parent, program string) (string, error) {
	parent, err := filepath.Abs(parent)
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, program+"-")
}

// dropRoot gives the program and its folder to nobody if we are root, which databases refuse to be.
func (p *Process) dropRoot() error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return err
	}
	p.owner = &account{uid, gid}
	return errors.Join(os.Chown(p.Dir, uid, gid), allowPassage(filepath.Dir(p.Dir)))
}

// allowPassage lets other users pass through, but not list, dir and the temporary folders above it.
func allowPassage(dir string) error {
	for {
		info, err := os.Stat(dir)
		if err != nil {
			return err
		}
		if err := os.Chmod(dir, info.Mode()|0o001); err != nil {
			return err
		}
		dir = filepath.Dir(dir)
		if !strings.HasPrefix(dir, filepath.Clean(os.TempDir())+string(filepath.Separator)) {
			return nil
		}
	}
}

// writeFile puts a file that the program can read in its folder, and gives its path.
func (p *Process) writeFile(name, text string) (string, error) {
	path := filepath.Join(p.Dir, name)
	return path, os.WriteFile(path, []byte(text), 0o644) // the folder itself is private
}
