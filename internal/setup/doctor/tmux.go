package doctor

import (
	"context"
	"fmt"
	"os"

	"github.com/agenttui/agenttui/internal/agent"
)

func checkTmux(ctx context.Context) Check {
	about := subject{name: "tmux"}
	path, found := agent.FindProgram(os.Getenv, "tmux")
	if !found {
		return about.warn("not on the PATH, so there is no preview, jump or reply", "Install tmux, and run your agents in it.")
	}
	version, err := output(ctx, path, "-V")
	if err != nil {
		return about.warn(fmt.Sprintf("%s -V failed: %v", path, err), "Install tmux again.")
	}
	return about.ok(version)
}
