package e2e_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/agenttui/agenttui/e2e/scene"
)

func TestTheDashboardSaysWhyItCannotOpen(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.MustFail("agenttui ls", "agenttui")
	s.Configure("[keys]", `aprove = "y"`)
	s.MustFail(`config.toml:2: keys.aprove: no such action; did you mean "approve"?`, "agenttui")
}

func TestTheTerminalIsLeftAsItWasFound(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Need("stty")
	pane := s.Tmux().Session("desk", 100, 24, "desk")
	modes := func(want string) {
		s.Eventually(func() error {
			got := pane.Do("display-message", "-p", "#{alternate_on} #{mouse_any_flag} #{cursor_flag} #{wrap_flag}")
			return scene.Unless(got == want, "the screen, mouse, cursor and wrap flags are %s, want %s", got, want)
		})
	}
	const inUse, asFound = "1 1 0 1", "0 0 1 1"

	pane.Enter("before=$(stty -g); agenttui").WantText("No sessions yet", "The hooks are installed")
	modes(inUse)
	pane.Press("C-z").WantText("Stopped")
	modes(asFound)
	pane.Enter(`fg; [ "$before" = "$(stty -g)" ] && echo same-$?`).WantText("● connected")
	modes(inUse)
	pane.Decide("q")
	modes(asFound)
	pane.WantText("same-0")

	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		pane.Enter(fmt.Sprintf(`sh -c 'echo $$ >"$HOME/pid"; exec agenttui'; [ $? = 0 ] && [ "$before" = "$(stty -g)" ] && echo same-$((%d))`, signal))
		pane.WantText("● connected")
		s.ProcessFromFile(filepath.Join(s.Home, "pid")).Signal(signal)
		modes(asFound)
		pane.WantText(fmt.Sprintf("same-%d", signal))
	}
}

// recording is all that a program has written to a terminal that never answers.
type recording struct {
	mu   sync.Mutex
	text strings.Builder
}

func (r *recording) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(p)
}

func (r *recording) want(s *scene.Scene, text string) {
	s.Eventually(func() error {
		r.mu.Lock()
		defer r.mu.Unlock()
		return scene.Unless(strings.Contains(r.text.String(), text), "no %q in %q", text, r.text.String())
	})
}

func TestAnAlertReachesASilentTerminal(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Setenv("TERM", "xterm-256color")
	cmd := s.Command("agenttui")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 100, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	var screen recording
	go func() { _, _ = io.Copy(&screen, terminal) }()

	screen.want(s, "No sessions yet")
	s.Claude("billing").Prompt("ship it").Asks("make build")
	screen.want(s, "\x1b]9;agenttui: billing")
	screen.want(s, "make build\x1b\\\a")
	if _, err := terminal.WriteString("q"); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestTheDemoPlaysAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*scene.Pane){
		"quit":    func(pane *scene.Pane) { pane.Decide("q") },
		"kill -9": func(pane *scene.Pane) { pane.Process().Kill() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.New(t)
			s.Need("ps")
			temporary := filepath.Join(s.Dir, "demo")
			if err := os.Mkdir(temporary, 0o700); err != nil {
				t.Fatal(err)
			}
			s.Setenv("TMPDIR", temporary)
			pane := s.Tmux().Session("demo", 140, 50, "desk", "agenttui", "demo")
			pane.WantText(" demo ", "$ git push --force", "Edit: token.go", "Unknown request", "Which database", "Plan: Move jobs", "orphan", "Idle (2)", "Quarantine (1)")
			pane.Decide("a").WantText("again to approve").Decide("a").WantText("Done: Rebased on main")

			family := descendants(s, pane.Process().PID)
			if len(family) < 10 {
				t.Fatalf("the demo has only %d processes", len(family))
			}
			end(pane)
			for _, process := range family {
				process.WantGone()
			}
			for _, pattern := range []string{temporary + "/agenttui*", s.State + "/*.db", s.Home + "/.claude/projects"} {
				if left, _ := filepath.Glob(pattern); len(left) > 0 {
					t.Errorf("the demo left %q", left)
				}
			}
		})
	}
}

// descendants returns the processes below root, but for hooks, which come and go.
func descendants(s *scene.Scene, root int) []*scene.Process {
	table := s.Must("ps", "-A", "-o", "pid=,ppid=,args=")
	var family []*scene.Process
	for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
		child := regexp.MustCompile(`(?m)^ *(\d+) +` + strconv.Itoa(queue[0]) + ` \S*agenttui (demo|bridge) `)
		for _, match := range child.FindAllStringSubmatch(table, -1) {
			pid, _ := strconv.Atoi(match[1])
			queue, family = append(queue, pid), append(family, s.Process(pid))
		}
	}
	return family
}
