package bridge

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/proc"
)

const (
	headerTimeout = 5 * time.Second
	bodyTimeout   = 10 * time.Second
	writeTimeout  = 10 * time.Second
	idleTimeout   = 15 * time.Second
	// shutdownGrace lets the reply to `bridge stop` get out.
	shutdownGrace  = 100 * time.Millisecond
	maxHeaderBytes = 16 << 10
)

// Run serves a folder until ctx ends, a client stops it, or the folder is
// removed. It returns [home.ErrLocked] if another bridge has the folder.
func Run(ctx context.Context, options Options) error {
	if err := options.Home.Prepare(); err != nil {
		return err
	}
	lock, err := lockFolder(options.Home)
	if err != nil {
		return err
	}
	defer lock.Close()
	if options.Ready != nil {
		options.Ready = sync.OnceFunc(options.Ready)
	}

	return launch(ctx, options)
}

// lockFolder waits out a killed bridge, whose lock can outlast it by a moment.
func lockFolder(folder home.Home) (*os.File, error) {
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

// launch serves with one secret and one journal, and returns why it ended.
func launch(parent context.Context, options Options) error {
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	b, err := newBridge(ctx, options, stop)
	if err != nil {
		return err
	}
	defer b.close()
	doors, err := openDoors(ctx, options.Home, options.Config.Listen, b.secret)
	if err != nil {
		return err
	}
	defer doors.close()

	// Requests are cut off only once the state is frozen.
	requests, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	server := &http.Server{
		Handler:           b.routes(),
		BaseContext:       func(net.Listener) context.Context { return requests },
		ConnContext:       withPeer,
		ReadHeaderTimeout: headerTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
	}
	var jobs sync.WaitGroup
	for _, listener := range doors.listeners {
		jobs.Go(func() { stop(server.Serve(listener)) })
	}
	jobs.Go(func() { stop(doors.awaitRemoval(ctx)) })
	if options.Ready != nil {
		options.Ready()
	}

	<-ctx.Done()
	b.freeze()
	cutOff()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		server.Close()
	}
	jobs.Wait()
	if cause := context.Cause(ctx); parent.Err() == nil && !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}
