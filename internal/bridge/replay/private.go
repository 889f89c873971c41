package replay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge"
	"github.com/agenttui/agenttui/internal/bridge/api"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/workspace"
)

// never is for the time limits on requests: the recording says which of them passed.
const never = 100 * 365 * 24 * time.Hour

// private is a bridge in a temporary folder, which is also its HOME. Its clock stands still until it is set.
type private struct {
	*bridge.Service
	steps  bridge.Stepper
	root   string
	secret string
	drops  *health.Drops
	clock  atomic.Pointer[time.Time]
	web    *http.Server
}

func openPrivate(ctx context.Context, start time.Time) (*private, error) {
	workspace.Seal()
	root, err := os.MkdirTemp("", "agenttui-replay-")
	if err != nil {
		return nil, fmt.Errorf("create the replay's folder: %w", err)
	}
	p := &private{root: root, secret: journal.MintID(), drops: &health.Drops{}}
	p.clock.Store(&start)
	settings := config.Default()
	settings.NotifyDesktop, settings.Retention, settings.RequestTimeout, settings.HiddenPromptTimeout = false, 0, never, never
	if err = p.home().Prepare(); err == nil {
		p.Service, err = bridge.New(ctx, bridge.Options{
			Home: p.home(), Config: settings, Secret: p.secret, Drops: p.drops, Log: slog.New(slog.DiscardHandler), Now: p.now, Getenv: p.getenv,
		})
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(root))
	}
	p.steps = bridge.NewStepper(p.Service)
	return p, nil
}

func (p *private) home() home.Home { return home.At(filepath.Join(p.root, "state")) }

func (p *private) now() time.Time { return *p.clock.Load() }

func (p *private) getenv(name string) string {
	if name == "HOME" {
		return p.root
	}
	return ""
}

// listen lets a dashboard watch. It cannot answer, since nothing in a replay may be the user's doing.
func (p *private) listen(ctx context.Context) error {
	socket, err := p.home().PrepareSocket()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", socket)
	if err != nil {
		return fmt.Errorf("listen for the dashboard: %w", err)
	}
	p.web = &http.Server{
		Handler: api.New(api.Options{Service: p.Service, Drops: p.drops, Secret: p.secret}),
		ConnContext: func(ctx context.Context, _ net.Conn) context.Context {
			return api.WithReader(ctx, "this is a replay, where requests end as they did")
		},
	}
	go p.web.Serve(listener) //nolint:errcheck // it fails only when it is closed
	endpoint, err := json.Marshal(bridgeclient.Endpoint{Socket: socket, Secret: p.secret, PID: os.Getpid()})
	return errors.Join(err, os.WriteFile(p.home().Endpoint(), endpoint, 0o600))
}

func (p *private) close() {
	if p.web != nil {
		p.web.Close()
	}
	p.Close()
	os.RemoveAll(p.root)
}
