package doctor

import (
	"context"
	"errors"
	"fmt"
	"syscall"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/daemon"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/version"
	"github.com/agenttui/agenttui/model"
)

// bridge is the folder's bridge, which may be started just for the checks.
type bridge struct {
	folder home.Home
	client *bridgeclient.Client
	// stopped says that none ran when we looked, and borrowed is the one started since.
	stopped  bool
	borrowed model.Process
	// broken is why no bridge can be had.
	broken error
	// health is what the running bridge said of itself, or nil if it could not.
	health *model.Health
	// predatesRules says that a bridge runs, and is too old to apply rules.
	predatesRules bool
}

func newBridge(folder home.Home) *bridge {
	return &bridge{folder: folder, client: bridgeclient.New(folder.Dir)}
}

func (b *bridge) info(ctx context.Context) (bridgeclient.Info, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return b.client.Info(ctx)
}

func (b *bridge) readHealth(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	health, err := b.client.Health(ctx)
	if err == nil {
		b.health = &health
	}
	return err
}

func (b *bridge) check(ctx context.Context) Check {
	about := subject{name: "bridge"}
	if shared, ok := errors.AsType[*home.SharedError](b.folder.CheckShared(ctx)); ok {
		b.stopped, b.broken = true, errors.New("another machine holds the folder")
		return about.fail(shared.Problem, home.SharedFix)
	}
	info, err := b.info(ctx)
	b.predatesRules = err == nil && !info.Features.Has(bridgeclient.FeatureRules)
	if err == nil && info.Features.Has(bridgeclient.FeatureHealth) {
		err = b.readHealth(ctx)
	}
	switch {
	case errors.Is(err, bridgeclient.ErrUnreachable) && !errors.Is(err, context.DeadlineExceeded):
		b.stopped = true
		return about.ok("not running; the dashboard starts one, of version " + version.String())
	case err != nil:
		b.broken = err
		endpoint, _ := bridgeclient.ReadEndpoint(b.folder.Dir) // it was just read for the call
		return about.fail(fmt.Sprintf("it does not answer: %v", err),
			fmt.Sprintf("End it with `kill -9 %d`, and see %s. The dashboard starts another.", endpoint.PID, b.folder.Log()))
	case info.Version != version.String():
		return about.warn(fmt.Sprintf("it is version %s, and this is %s", info.Version, version.String()),
			"Run `agenttui bridge stop`. The dashboard starts the new one, and open requests carry over.")
	default:
		return about.ok(fmt.Sprintf("version %s, pid %d", info.Version, info.PID))
	}
}

// ensure starts a bridge if none runs.
func (b *bridge) ensure(ctx context.Context) error {
	if !b.stopped || b.broken != nil {
		return b.broken
	}
	b.stopped = false
	if b.broken = daemon.Ensure(ctx, b.folder); b.broken != nil {
		return b.broken
	}
	if info, err := b.info(ctx); err == nil {
		process, _ := proc.Read(info.PID) // one that has gone needs no stopping
		b.borrowed = process.Process
	}
	return nil
}

// close stops a borrowed bridge. It uses a signal, because the bridge obeys no
// caller beneath an agent, and an agent may well be asked to run the doctor.
func (b *bridge) close() {
	b.client.Close()
	if b.borrowed.PID > 0 && proc.Alive(b.borrowed) && syscall.Kill(b.borrowed.PID, syscall.SIGTERM) == nil {
		await(context.Background(), patience, func(context.Context) bool { return !proc.Alive(b.borrowed) })
	}
}
