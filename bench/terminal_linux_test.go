package bench

import (
	"io"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
)

const columns, rows = 120, 40

// terminal is a program on a pseudo-terminal, with an emulator at the other end.
type terminal struct {
	*scene.Process
	b        *testing.B
	keyboard *os.File
	// opened is when the program was asked to start.
	opened time.Time

	mu      sync.Mutex
	screen  *vt.Emulator
	painted time.Time
	waiter  *waiter
}

// waiter wants the time at which the screen first looks a certain way.
type waiter struct {
	wants func(screen string) bool
	at    chan time.Time
}

func openTerminal(b *testing.B, s *scene.Scene, argv ...string) *terminal {
	b.Helper()
	keyboard, device, err := pty.Open()
	check(b, err)
	check(b, pty.Setsize(keyboard, &pty.Winsize{Cols: columns, Rows: rows}))
	t := &terminal{b: b, keyboard: keyboard, screen: vt.NewEmulator(columns, rows), opened: time.Now()}
	b.Cleanup(func() {
		device.Close()
		keyboard.Close()
	})
	go io.Copy(keyboard, t.screen) //nolint:errcheck // the emulator's answers to queries
	go t.emulate()
	// A session leader takes the first terminal that it opens as its own.
	t.Process = s.Start("sh", "-c", "exec "+shellquote.Line(argv...)+" <>"+device.Name()+" >&0 2>&0")
	return t
}

// openDashboard returns once the first full frame is up.
func openDashboard(b *testing.B, s *scene.Scene) *terminal {
	b.Helper()
	t := openTerminal(b, s, "agenttui")
	t.await(showing("● connected"))
	return t
}

func (t *terminal) emulate() {
	for buffer := make([]byte, 64<<10); ; {
		n, err := t.keyboard.Read(buffer)
		arrived := time.Now() // the emulator's own time is not the program's
		if err != nil {
			return
		}
		t.mu.Lock()
		t.painted = arrived
		_, _ = t.screen.Write(buffer[:n]) // it fails only once closed
		t.notifyLocked()
		t.mu.Unlock()
	}
}

func (t *terminal) notifyLocked() {
	if t.waiter != nil && t.waiter.wants(t.screen.String()) {
		t.waiter.at <- t.painted
		t.waiter = nil
	}
}

// expect starts to watch for a screen. The function that it returns waits for
// that screen, and gives the time at which its last bytes arrived.
func (t *terminal) expect(wants func(screen string) bool) func() time.Time {
	at := make(chan time.Time, 1)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.waiter = &waiter{wants, at}
	t.notifyLocked()
	return func() time.Time {
		t.b.Helper()
		select {
		case painted := <-at:
			return painted
		case <-time.After(scene.Patience):
			t.mu.Lock()
			defer t.mu.Unlock()
			t.b.Fatalf("the screen never came; the last was:\n%s", t.screen.String())
			return time.Time{}
		}
	}
}

func (t *terminal) await(wants func(screen string) bool) time.Time {
	t.b.Helper()
	return t.expect(wants)()
}

func showing(text string) func(string) bool {
	return func(screen string) bool { return strings.Contains(screen, text) }
}

func (t *terminal) press(key string) {
	t.b.Helper()
	_, err := t.keyboard.WriteString(key)
	check(t.b, err)
}

// between returns a sample that times j and k in turn, given what shows with the cursor on its row and on the one below.
func (t *terminal) between(upper, lower string) func() time.Duration {
	keys, shows, turn := [2]string{"j", "k"}, [2]string{lower, upper}, 1
	return func() time.Duration {
		rest(frame, frame)
		turn = 1 - turn
		return t.answer(keys[turn], shows[turn])
	}
}
