// Package home names the files in agenttui's folder, and keeps the folder private.
package home

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/agenttui/agenttui/internal/wire"
)

const (
	// maxSocketPath is what fits in a socket address on macOS.
	maxSocketPath = 103
	privateDir    = 0o700
)

// Home is where one bridge keeps its files. Both paths are absolute.
type Home struct {
	Dir    string
	Config string
}

// Find returns the folder named by the --home flag, by $AGENTTUI_HOME or by the
// XDG defaults. It creates nothing.
func Find(flag string) (Home, error) {
	usual, err := wire.DefaultHome()
	dir := usual
	if flag != "" {
		dir, err = filepath.Abs(flag)
	}
	if err != nil {
		return Home{}, err
	}
	// The commands that we write out name even the usual folder, which must not lose it its config.
	if dir != usual || os.Getenv("AGENTTUI_HOME") != "" {
		return At(dir), nil
	}
	config := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(config) {
		config = filepath.Join(os.Getenv("HOME"), ".config")
	}
	return Home{Dir: dir, Config: filepath.Join(config, "agenttui", "config.toml")}, nil
}

// At returns the home that keeps everything in dir.
func At(dir string) Home { return Home{Dir: dir, Config: filepath.Join(dir, "config.toml")} }

// Rules is the file of rules, which lies beside the config.
func (h Home) Rules() string { return filepath.Join(filepath.Dir(h.Config), "rules.toml") }

// Endpoint is the file that tells clients where the bridge is.
func (h Home) Endpoint() string { return wire.EndpointPath(h.Dir) }

// Journal is the SQLite database.
func (h Home) Journal() string { return filepath.Join(h.Dir, "journal.db") }

// Spool is the folder in which hooks leave what a slow bridge did not take in time.
func (h Home) Spool() string { return filepath.Join(h.Dir, "spool") }

// Devices is the folder of those that are paired with the page.
func (h Home) Devices() string { return filepath.Join(h.Dir, "devices") }

func (h Home) socket() string { return filepath.Join(h.Dir, "bridge.sock") }

// Log is where a detached bridge writes its errors.
func (h Home) Log() string { return filepath.Join(h.Dir, "bridge.log") }

// Prepare creates the folder, or makes an existing one private.
func (h Home) Prepare() error {
	if err := os.MkdirAll(h.Dir, privateDir); err != nil {
		return fmt.Errorf("create agenttui's folder: %w", err)
	}
	return makePrivate(h.Dir, os.Stat)
}

// PrepareSocket returns the path for the bridge's socket. A folder whose path is
// too long for one gets a private folder under /tmp.
func (h Home) PrepareSocket() (string, error) {
	if path := h.socket(); len(path) <= maxSocketPath {
		return path, nil
	}
	dir := fmt.Sprintf("/tmp/agenttui-%d", os.Getuid())
	if err := os.Mkdir(dir, privateDir); err != nil && !os.IsExist(err) {
		return "", fmt.Errorf("create a folder for the socket: %w", err)
	}
	// Anyone can plant a link in /tmp, so this one is not followed.
	if err := makePrivate(dir, os.Lstat); err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(h.Dir))
	return filepath.Join(dir, hex.EncodeToString(sum[:10])+".sock"), nil
}

func makePrivate(dir string, stat func(string) (fs.FileInfo, error)) error {
	info, err := stat(dir)
	if err != nil {
		return fmt.Errorf("check folder: %w", err)
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	if owner, ok := info.Sys().(*syscall.Stat_t); ok && int(owner.Uid) != os.Getuid() {
		return fmt.Errorf("%s is owned by another user (uid %d), who could read the secret; choose another folder with --home", dir, owner.Uid)
	}
	if info.Mode()&fs.ModeSticky != 0 && info.Mode().Perm()&0o002 != 0 {
		return fmt.Errorf("%s is a shared folder, open to all; choose a folder of its own with --home", dir)
	}
	if info.Mode().Perm() == privateDir {
		return nil
	}
	if err := os.Chmod(dir, privateDir); err != nil {
		return fmt.Errorf("make folder private: %w", err)
	}
	return nil
}
