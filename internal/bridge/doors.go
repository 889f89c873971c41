package bridge

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/version"
)

const (
	privateFile = 0o600
	// removalCheckInterval is for removals that no notice tells of, such as a parent folder's move.
	removalCheckInterval = 30 * time.Second
)

func newSecret() string { return rand.Text() + rand.Text() }

// doors are the ways in: the listeners, and the file that names them.
type doors struct {
	listeners []net.Listener
	socket    string
	endpoint  string
	// files are the ones without which this bridge cannot go on, as they were at its start.
	files map[string]fs.FileInfo
}

func openDoors(ctx context.Context, folder home.Home, tcpAddress, secret string) (_ *doors, err error) {
	d := &doors{endpoint: folder.Endpoint(), files: map[string]fs.FileInfo{}}
	defer func() {
		if err != nil {
			d.close()
		}
	}()
	if d.socket, err = folder.PrepareSocket(); err != nil {
		return nil, err
	}
	endpoint := bridgeclient.Endpoint{Socket: d.socket, Secret: secret, PID: os.Getpid(), Version: version.String()}
	if tcpAddress != "" {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", tcpAddress)
		if err != nil {
			return nil, fmt.Errorf("the listen setting: %w", err)
		}
		d.listeners = append(d.listeners, listener)
		endpoint.URL = "http://" + listener.Addr().String()
	}
	if err := d.listenUnix(); err != nil {
		return nil, fmt.Errorf("open the bridge's socket: %w", err)
	}
	if err := writeEndpoint(d.endpoint, endpoint); err != nil {
		return nil, fmt.Errorf("write the endpoint file: %w", err)
	}
	for _, path := range []string{d.socket, d.endpoint, folder.LockFile()} {
		if d.files[path], err = os.Stat(path); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *doors) listenUnix() error {
	if err := os.Remove(d.socket); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: d.socket, Net: "unix"})
	if err != nil {
		return err
	}
	listener.SetUnlinkOnClose(false) // by then the path may be a newer bridge's
	d.listeners = append(d.listeners, listener)
	return os.Chmod(d.socket, privateFile)
}

// writeEndpoint replaces the file in one step, so that no client reads half of it.
func writeEndpoint(path string, endpoint bridgeclient.Endpoint) error {
	text, err := json.Marshal(endpoint)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".endpoint-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(append(text, '\n'))
	if err := errors.Join(err, draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}

func (d *doors) isOurs(path string) bool {
	present, err := os.Stat(path)
	return err == nil && os.SameFile(present, d.files[path])
}

// awaitRemoval returns an error once a vital file has gone. A bridge that
// nobody can find must make way for a new one.
func (d *doors) awaitRemoval(ctx context.Context) error {
	// One file stands for the folder, a watch on which would wake at every journal write.
	var notices <-chan fsnotify.Event
	if watcher, err := fsnotify.NewWatcher(); err == nil {
		defer watcher.Close()
		_ = watcher.Add(d.endpoint) // the ticker covers for a failure
		notices = watcher.Events
	}
	ticker := time.NewTicker(removalCheckInterval)
	defer ticker.Stop()
	for {
		for path := range d.files {
			if !d.isOurs(path) {
				return fmt.Errorf("%s was removed", path)
			}
		}
		select {
		case <-notices:
		case <-ticker.C:
		case <-ctx.Done():
			return nil
		}
	}
}

func (d *doors) close() {
	for _, listener := range d.listeners {
		listener.Close()
	}
	for _, path := range []string{d.endpoint, d.socket} {
		if d.isOurs(path) {
			os.Remove(path)
		}
	}
}
