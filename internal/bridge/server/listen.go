package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/version"
)

const (
	privateFile = 0o600
	// removalCheckInterval catches removals that fsnotify misses, such as a parent folder's move.
	removalCheckInterval = 30 * time.Second
)

// listeners are the bridge's socket and its TCP port, and the endpoint file that names them.
type listeners struct {
	folder home.Home
	serve  func(net.Listener)
	unix   net.Listener

	mu         sync.Mutex
	tcp        net.Listener
	tcpAddress string
	endpoint   bridgeclient.Endpoint
	// files are the ones without which this bridge cannot go on, as it left them.
	files map[string]fs.FileInfo
}

// listen opens the listeners, writes the endpoint file, and hands each listener to serve.
func listen(ctx context.Context, folder home.Home, tcpAddress, secret string, serve func(net.Listener)) (*listeners, error) {
	socket, err := folder.PrepareSocket()
	if err != nil {
		return nil, err
	}
	l := &listeners{
		folder: folder, serve: serve, files: map[string]fs.FileInfo{},
		endpoint: bridgeclient.Endpoint{Socket: socket, Secret: secret, PID: os.Getpid(), Version: version.String()},
	}
	if l.unix, err = listenUnix(socket); err != nil {
		return nil, fmt.Errorf("open the bridge's socket: %w", err)
	}
	if err = errors.Join(l.noteFile(socket), l.noteFile(folder.LockFile())); err == nil {
		err = l.moveTCP(ctx, tcpAddress)
	}
	if err != nil {
		l.close()
		return nil, err
	}
	serve(l.unix)
	return l, nil
}

func listenUnix(path string) (net.Listener, error) {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false) // by then the path may be a newer bridge's
	if err := os.Chmod(path, privateFile); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}

// moveTCP listens on another address, or with none closes the port, and writes
// the endpoint file. If it fails, nothing has changed.
func (l *listeners) moveTCP(ctx context.Context, address string) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	path := l.folder.Endpoint()
	if address == l.tcpAddress && l.files[path] != nil {
		return nil
	}
	var tcp net.Listener
	endpoint := l.endpoint
	if endpoint.URL = ""; address != "" {
		if tcp, err = new(net.ListenConfig).Listen(ctx, "tcp", address); err != nil {
			return fmt.Errorf("the listen setting: %w", err)
		}
		endpoint.URL = "http://" + tcp.Addr().String()
	}
	if err = writeEndpoint(path, endpoint); err != nil {
		closeListener(tcp)
		return fmt.Errorf("write the endpoint file: %w", err)
	}
	closeListener(l.tcp)
	if l.tcp, l.tcpAddress, l.endpoint = tcp, address, endpoint; tcp != nil {
		l.serve(tcp)
	}
	return l.noteFile(path)
}

func closeListener(listener net.Listener) {
	if listener != nil {
		listener.Close()
	}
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

func (l *listeners) noteFile(path string) (err error) {
	l.files[path], err = os.Stat(path)
	return err
}

func (l *listeners) isOursLocked(path string) bool {
	present, err := os.Stat(path)
	return err == nil && os.SameFile(present, l.files[path])
}

func (l *listeners) checkFiles() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for path := range l.files {
		if !l.isOursLocked(path) {
			return fmt.Errorf("%s was removed", path)
		}
	}
	return nil
}

// awaitRemoval returns an error once one of the files has gone. A bridge that
// nobody can find must make way for a new one.
func (l *listeners) awaitRemoval(ctx context.Context) error {
	var notices <-chan fsnotify.Event
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		notices = watcher.Events
	}
	ticker := time.NewTicker(removalCheckInterval)
	defer ticker.Stop()
	for {
		// One file stands for the folder, a watch on which would wake at every journal
		// write. It is added each time, since a change of port replaces it.
		if watcher != nil {
			_ = watcher.Add(l.folder.Endpoint()) // the ticker covers for a failure
		}
		if err := l.checkFiles(); err != nil {
			return err
		}
		select {
		case <-notices:
		case <-ticker.C:
		case <-ctx.Done():
			return nil
		}
	}
}

func (l *listeners) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	closeListener(l.tcp)
	closeListener(l.unix)
	for _, path := range []string{l.folder.Endpoint(), l.endpoint.Socket} {
		if l.isOursLocked(path) {
			os.Remove(path)
		}
	}
}
