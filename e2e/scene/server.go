package scene

import (
	"path/filepath"
	"strings"

	"github.com/agenttui/agenttui/internal/sys/shellquote"
)

// Process returns the server's process.
func (t *Tmux) Process() *Process {
	t.scene.tb.Helper()
	return t.scene.Process(t.number("", "#{pid}"))
}

// Env returns the variables by which a process claims to run in this pane.
func (p *Pane) Env() []string {
	return []string{"TMUX=" + p.Tmux.Socket + ",0,0", "TMUX_PANE=" + string(p.ID)}
}

// CountTmuxCalls returns how often the scene's processes have run tmux since this call.
func (s *Scene) CountTmuxCalls() func() int {
	s.tb.Helper()
	tally := filepath.Join(s.Dir, "tmux-calls")
	s.Script("tmux", "echo >>"+shellquote.Line(tally)+"\nexec "+shellquote.Line(Tool(s.tb, "tmux"))+` "$@"`)
	return func() int { return strings.Count(s.ReadFile(tally), "\n") }
}
