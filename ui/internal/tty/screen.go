package tty

import (
	"bytes"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// placeholder is the only frame that Bubble Tea's own renderer is given. It is
// an application command, which a terminal would ignore if it ever saw it.
const placeholder = "\x1b_agenttui\x1b\\"

// Program is a Bubble Tea program that a panic ends in the ordinary way.
type Program struct {
	*tea.Program
	catcher *panicCatcher
}

// Panic returns what ended the program, if a panic did. Call it after Run.
func (p *Program) Panic() Panic { return p.catcher.caught }

// NewProgram returns a full-screen program that paints each frame as soon as the
// model has it. Bubble Tea's renderer paints only on a tick, which makes a new
// request wait half a frame on average, and wakes an idle dashboard sixty times
// a second. Everything else about the terminal is still Bubble Tea's.
func NewProgram(model tea.Model, out *os.File, options ...tea.ProgramOption) *Program {
	options = append(options, tea.WithAltScreen(), tea.WithOutput(modesOnly{out}), tea.WithFPS(1))
	catcher := &panicCatcher{Model: &screen{Model: model, out: out}}
	return &Program{tea.NewProgram(catcher, options...), catcher}
}

// modesOnly passes on Bubble Tea's changes of terminal mode, and drops its frames.
type modesOnly struct{ *os.File }

func (out modesOnly) Write(p []byte) (int, error) {
	if bytes.Contains(p, []byte(placeholder)) {
		return len(p), nil
	}
	return out.File.Write(p)
}

// screen is a model, and the lines of it that the terminal shows.
type screen struct {
	tea.Model
	out           *os.File
	width, height int
	shown         []string
}

func (s *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		s.width, s.height, s.shown = msg.Width, msg.Height, nil
	case tea.ResumeMsg:
		s.shown = nil
	}
	var cmd tea.Cmd
	s.Model, cmd = s.Model.Update(msg)
	if changes := s.changesTo(s.Model.View()); changes != "" {
		// With wrap off, a character that the terminal thinks wider than we do cannot
		// push the screen up. It is on again after each write, so no exit has to restore it.
		_, _ = s.out.WriteString(ansi.ResetModeAutoWrap + changes + ansi.SetModeAutoWrap) // a lost terminal ends the input too
	}
	return s, cmd
}

func (*screen) View() string { return placeholder }

// changesTo returns what turns the lines shown into this frame.
func (s *screen) changesTo(frame string) string {
	lines := make([]string, s.height)
	copy(lines, strings.Split(frame, "\n"))
	var changes strings.Builder
	for row, line := range lines {
		if s.shown != nil && s.shown[row] == line {
			continue
		}
		changes.WriteString(ansi.CursorPosition(1, row+1) + line)
		if ansi.StringWidth(line) < s.width { // after a full line, it would erase the last cell
			changes.WriteString(ansi.EraseLineRight)
		}
	}
	s.shown = lines
	return changes.String()
}
