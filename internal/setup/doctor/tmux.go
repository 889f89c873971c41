package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/model"
)

var aboutTmux = subject{name: "tmux"}

// checkPanes checks that the tmux servers in use answer both this process, which
// stands for the dashboard, and the bridge, whose PATH may be another.
func checkPanes(ctx context.Context, b *bridge) Check {
	const fix = "Put the tmux that started the server first on the PATH, or start the server again. Then run `agenttui bridge stop`, and open the dashboard."
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	var program string
	for server, row := range serversInUse(ctx, b) {
		found, err := server.Program(ctx)
		if err == nil {
			_, err = server.Layout(ctx)
		}
		if errors.Is(err, tmux.ErrNoServer) {
			continue
		}
		if err != nil {
			return aboutTmux.warn(fmt.Sprintf("the server at %s gives no preview, jump or reply: %v", server, err), fix)
		}
		if err := bridgeFault(ctx, b, row); err != nil {
			return aboutTmux.warn(fmt.Sprintf("the bridge cannot reach the server at %s: %v", server, err), fix)
		}
		if found != tmux.OnPath {
			program = found
		}
	}
	if program == "" {
		return checkTmux(ctx)
	}
	version, _ := output(ctx, program, "-V") // it has just answered
	return aboutTmux.ok(fmt.Sprintf("%s, through the server's own program, %s", version, program))
}

// serversInUse returns the server that this process runs under, and those of the
// bridge's rows, each with one of its rows if it has any.
func serversInUse(ctx context.Context, b *bridge) map[tmux.Server]model.SessionKey {
	servers := map[tmux.Server]model.SessionKey{}
	if own := tmux.Claim(os.Getenv).Socket; own != "" {
		servers[tmux.Server(own)] = model.SessionKey{}
	}
	if b.stopped || b.broken != nil {
		return servers
	}
	snapshot, _ := b.client.Snapshot(ctx) // a bridge that fails has a check of its own
	for _, row := range snapshot.Sessions {
		if row.Pane != nil {
			servers[tmux.Server(row.Pane.Socket)] = row.Key()
		}
	}
	return servers
}

// bridgeFault has the bridge read a row's pane. Only the lack of a program
// counts: a pane may have closed, and an agent that runs doctor may read none.
func bridgeFault(ctx context.Context, b *bridge, row model.SessionKey) error {
	if row == (model.SessionKey{}) {
		return nil
	}
	if _, err := b.client.Preview(ctx, row); err != nil && strings.Contains(err.Error(), tmux.ErrNoProgram.Error()) {
		return err
	}
	return nil
}

// checkTmux checks the program on the PATH.
func checkTmux(ctx context.Context) Check {
	path, found := agent.FindProgram(os.Getenv, "tmux")
	if !found {
		return aboutTmux.warn("not on the PATH, and no server is in use, so there is no preview, jump or reply", "Install tmux, and run your agents in it.")
	}
	version, err := output(ctx, path, "-V")
	if err != nil {
		return aboutTmux.warn(fmt.Sprintf("%s -V failed: %v", path, err), "Install tmux again.")
	}
	return aboutTmux.ok(version)
}
