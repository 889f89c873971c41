package scene

import (
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/pane/tmux"
	"github.com/agenttui/agenttui/internal/sys/proc"
)

// AwaitClaudeIn is [Scene.AwaitClaude] for any folder, such as a worktree that agenttui makes. It does not create the folder.
func (s *Scene) AwaitClaudeIn(dir string) *Claude {
	s.tb.Helper()
	return s.awaitClaude("in "+dir, func(c *Claude) bool { return c.cwd == dir })
}

// AwaitAnyClaude returns the next session to start, wherever that is.
func (s *Scene) AwaitAnyClaude() *Claude {
	s.tb.Helper()
	return s.awaitClaude("at all", func(*Claude) bool { return true })
}

func (s *Scene) awaitClaude(where string, wanted func(*Claude) bool) *Claude {
	s.tb.Helper()
	timeout := time.After(Patience)
	for {
		if i := slices.IndexFunc(s.waiting, wanted); i >= 0 {
			c := s.waiting[i]
			s.waiting = slices.Delete(s.waiting, i, i+1)
			return c
		}
		select {
		case c := <-s.arrivals:
			s.waiting = append(s.waiting, c)
		case <-timeout:
			s.tb.Fatalf("no stand-in started %s", where)
		}
	}
}

// Pane returns the pane of the scene's own tmux server that the session runs in, as its environment names it.
func (c *Claude) Pane() *Pane {
	c.scene.tb.Helper()
	return &Pane{ID: tmux.Claim(proc.Getenv(c.PID)).ID, Tmux: c.scene.Tmux()}
}
