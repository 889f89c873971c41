package scene

import (
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// Terminal is a bare terminal with no tmux in between. It sends only what the test types, and answers no query.
type Terminal struct {
	scene *Scene
	pty   *os.File
	pid   int

	mu      sync.Mutex
	written strings.Builder
}

// Terminal runs a program on a terminal of 120 by 30, with these variables added to the scene's.
func (s *Scene) Terminal(variables []string, argv ...string) *Terminal {
	s.tb.Helper()
	cmd := s.Command(argv...)
	cmd.Env = append(cmd.Env, variables...)
	file, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 30})
	s.check(err)
	t := &Terminal{scene: s, pty: file, pid: cmd.Process.Pid}
	go io.Copy(t, file) //nolint:errcheck // it ends with the program
	s.tb.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
		file.Close()
	})
	return t
}

// Process returns the program's process.
func (t *Terminal) Process() *Process { return t.scene.Process(t.pid) }

// Write takes the program's output.
func (t *Terminal) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.written.Write(p)
}

// Written returns every byte that the program has written.
func (t *Terminal) Written() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.written.String()
}

// Type sends bytes to the program.
func (t *Terminal) Type(bytes string) *Terminal {
	t.scene.tb.Helper()
	_, err := t.pty.WriteString(bytes)
	t.scene.check(err)
	return t
}

// Decide types a deciding key as [Pane.Decide] presses one.
func (t *Terminal) Decide(bytes string) *Terminal {
	t.scene.tb.Helper()
	time.Sleep(keyGuard)
	return t.Type(bytes)
}

// WantWritten waits until the program has written each of these, at any time.
func (t *Terminal) WantWritten(texts ...string) *Terminal {
	t.scene.tb.Helper()
	for _, text := range texts {
		t.scene.Eventually(func() error {
			written := t.Written()
			return Unless(strings.Contains(written, text), "no %q in %q", text, written)
		})
	}
	return t
}

// WantDrawn waits until the program has written a text at any time, in whatever colours.
func (t *Terminal) WantDrawn(text string) *Terminal {
	t.scene.tb.Helper()
	t.scene.Eventually(func() error {
		drawn := ansi.Strip(t.Written())
		return Unless(strings.Contains(drawn, text), "no %q in %q", text, drawn)
	})
	return t
}
