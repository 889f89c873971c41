// Package server runs a bridge in a folder: it takes the lock, listens, tells
// clients where to find it, and follows the config file.
package server

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/api"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/proc"
)

const (
	headerTimeout = 5 * time.Second
	idleTimeout   = 15 * time.Second
	// shutdownGrace lets the reply to `bridge stop` get out.
	shutdownGrace  = 100 * time.Millisecond
	maxHeaderBytes = 16 << 10
)

// Options say where a bridge runs. All are required.
type Options struct {
	Home home.Home
	Log  *slog.Logger
	// Ready is called once clients can connect.
	Ready  func()
	Now    func() time.Time
	Getenv agent.Getenv
}

// Run serves a folder until ctx ends, a client stops it, or the folder is
// removed. It returns [home.ErrLocked] if another bridge has the folder, or a
// [home.SharedError] if that one is on another machine.
func Run(parent context.Context, options Options) error {
	settings, err := config.Load(options.Home.Config)
	if err != nil {
		return err
	}
	lock, err := lockFolder(parent, options.Home)
	if err != nil {
		return err
	}
	defer lock.Close()

	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	secret, drops := rand.Text()+rand.Text(), &health.Drops{}
	service, err := bridge.New(ctx, bridge.Options{
		Home: options.Home, Config: settings, Secret: secret, Drops: drops, Log: options.Log, Now: options.Now, Getenv: options.Getenv,
	})
	if err != nil {
		return err
	}
	defer service.Close()

	web, shutDown := newHTTPServer(ctx, api.New(api.Options{Service: service, Drops: drops, Secret: secret, Stop: func() { stop(nil) }}))
	var jobs sync.WaitGroup
	defer jobs.Wait()
	listeners, err := listen(ctx, options.Home, settings.Listen, secret, func(listener net.Listener) {
		jobs.Go(func() {
			if err := web.Serve(&fileLimitListener{Listener: listener, drops: drops, done: ctx.Done()}); !errors.Is(err, net.ErrClosed) {
				stop(err)
			}
		})
	})
	if err != nil {
		return err
	}
	defer listeners.close()
	jobs.Go(func() { stop(listeners.awaitRemoval(ctx)) })
	jobs.Go(func() { followConfig(ctx, options.Home.Config, listeners, service) })
	options.Ready()

	<-ctx.Done()
	service.Freeze()
	shutDown()
	if cause := context.Cause(ctx); parent.Err() == nil && !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

// newHTTPServer returns a server whose calls are cut off only by shutDown, so that the state can be frozen first.
func newHTTPServer(ctx context.Context, handler http.Handler) (web *http.Server, shutDown func()) {
	ctx = context.WithoutCancel(ctx)
	calls, cutOff := context.WithCancel(ctx)
	web = &http.Server{
		Handler:           handler,
		BaseContext:       func(net.Listener) context.Context { return calls },
		ConnContext:       api.WithCaller,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
	}
	return web, func() {
		cutOff()
		grace, cancel := context.WithTimeout(ctx, shutdownGrace)
		defer cancel()
		if web.Shutdown(grace) != nil {
			web.Close()
		}
	}
}

// followConfig applies each edit whole, or not at all.
func followConfig(ctx context.Context, path string, listeners *listeners, service *bridge.Service) {
	for settings, mistake := range config.Watch(ctx, path) {
		if mistake == nil {
			mistake = listeners.moveTCP(ctx, settings.Listen)
		}
		service.Configure(settings, mistake)
	}
}

// lockFolder waits out a killed bridge, whose lock can outlast it by a moment.
func lockFolder(ctx context.Context, folder home.Home) (*os.File, error) {
	if err := folder.Prepare(); err != nil {
		return nil, err
	}
	if err := folder.CheckShared(ctx); err != nil {
		return nil, err
	}
	for giveUp := time.Now().Add(time.Second); ; time.Sleep(10 * time.Millisecond) {
		lock, err := folder.Lock()
		if !errors.Is(err, home.ErrLocked) || time.Now().After(giveUp) {
			return lock, err
		}
		endpoint, _ := bridgeclient.ReadEndpoint(folder.Dir)
		if _, gone := proc.Read(endpoint.PID); gone == nil {
			return nil, err
		}
	}
}
