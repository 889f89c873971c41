package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/aymanbagabas/go-udiff"

	"github.com/agenttui/agenttui/internal/sys/safefile"
)

const (
	privateFile = 0o600
	privateDir  = 0o700
	maxBytes    = 4 << 20
	// maxLinks is where the kernel, too, calls a chain of links a loop.
	maxLinks = 40
)

// ErrChanged says that another program saved a file after it was read.
var ErrChanged = errors.New("changed while it was being edited; try again")

// Read returns a file's bytes. They are nil only if there is no such file.
func Read(path string) ([]byte, error) {
	content, err := safefile.ReadFile(path, maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// Change is an edit to one file that has yet to be made. Nil stands for no file.
type Change struct {
	Path          string
	Before, After []byte
}

// IsEmpty reports whether the file would stay as it is.
func (c Change) IsEmpty() bool { return same(c.Before, c.After) }

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// Diff returns the change as a unified diff.
func (c Change) Diff() string {
	label := func(content []byte) string {
		if content == nil {
			return os.DevNull
		}
		return c.Path
	}
	return udiff.Unified(label(c.Before), label(c.After), string(c.Before), string(c.After))
}

// Apply makes the change in one step, so that an agent never reads half a file.
// It writes through a symbolic link, and keeps the file's mode and owner.
func (c Change) Apply() error {
	if c.IsEmpty() {
		return nil
	}
	target, err := followLinks(c.Path)
	if err != nil {
		return err
	}
	if c.After == nil {
		if err := c.checkUnchanged(); err != nil {
			return err
		}
		return os.Remove(target)
	}
	if err := os.MkdirAll(filepath.Dir(target), privateDir); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(target), ".agenttui-*.tmp")
	if err != nil {
		return fmt.Errorf("write %s: %w", c.Path, err)
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(writeDraft(draft, c.After, target), draft.Close()); err != nil {
		return fmt.Errorf("write %s: %w", c.Path, err)
	}
	if err := c.checkUnchanged(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), target)
}

// checkUnchanged guards against an agent that saves its settings as we work.
func (c Change) checkUnchanged() error {
	now, err := Read(c.Path)
	if err == nil && !same(now, c.Before) {
		return fmt.Errorf("%s %w", c.Path, ErrChanged)
	}
	return err
}

// writeDraft writes the draft, and gives it the mode and owner of the file it replaces.
func writeDraft(draft *os.File, content []byte, replaces string) error {
	mode := fs.FileMode(privateFile)
	if info, err := os.Stat(replaces); err == nil {
		mode = info.Mode().Perm()
		if owner, ok := info.Sys().(*syscall.Stat_t); ok {
			_ = draft.Chown(int(owner.Uid), int(owner.Gid)) // only root can differ from the owner and succeed
		}
	}
	if _, err := draft.Write(content); err != nil {
		return err
	}
	return errors.Join(draft.Chmod(mode), draft.Sync())
}

// followLinks returns the file that a path stands for, which need not exist.
func followLinks(path string) (string, error) {
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil //nolint:nilerr // it is not a link
		}
		if !filepath.IsAbs(target) {
			dir, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return "", fmt.Errorf("%s: %w", path, syscall.ELOOP)
}

// IsSameFile reports whether two paths lead to one file or folder.
func IsSameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
