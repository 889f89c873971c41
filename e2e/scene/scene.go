// Package scene runs the built agenttui among real processes, sockets and tmux
// servers. Only the agent is a stand-in.
//
// A scenario reads as a person's steps. Each Want method waits for its
// condition, and fails the test with what it last saw.
//
//	s := scene.Ready(t)
//	build := s.Claude("billing").Prompt("ship it").Asks("make build")
//	s.Dashboard(120, 30).WantText("Needs attention (1)").Decide("a")
//	build.WantPhase(steer.Ran).WantOutcome(model.Approved, model.ActorUser)
package scene

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/steer"
)

// Patience is how long a scenario waits for anything before it fails.
const Patience = 30 * time.Second

// basicTools are on every scene's PATH, where the machine has them.
var basicTools = []string{"sh", "cat", "env", "sleep", "true", "false", "stty", "ps", "git", "tmux"}

// Scene is one scenario's world. Nothing in it inherits the test's environment,
// terminal or ancestry, and all of it is gone when the test ends.
type Scene struct {
	// Dir holds everything. Its path is short enough for a socket.
	Dir string
	// Home is $HOME, Bin is the one folder on $PATH, and State is $AGENTTUI_HOME.
	Home, Bin, State string

	tb       testing.TB
	launcher peer
	arrivals chan *Claude

	mu      sync.Mutex
	env     map[string]string
	serial  int
	tmux    *Tmux
	waiting []*Claude
	// claimed are the requests that belong to a [Call] already.
	claimed sync.Map
}

// New returns a scene with no hooks installed and no bridge running.
func New(tb testing.TB) *Scene {
	tb.Helper()
	programs := map[string]string{"agenttui": Binary(tb), "claude": Build(tb, "./e2e/standin")}
	s := &Scene{tb: tb, arrivals: make(chan *Claude)}
	dir, err := os.MkdirTemp("/tmp", "at")
	s.check(err)
	tb.Cleanup(func() { os.RemoveAll(dir) })
	s.Dir, err = filepath.EvalSymlinks(dir)
	s.check(err)
	s.Home, s.Bin, s.State = s.folder("home"), s.folder("bin"), filepath.Join(s.Dir, "state")
	s.env = map[string]string{
		"HOME": s.Home, "PATH": s.Bin, "AGENTTUI_HOME": s.State, "TMPDIR": s.folder("tmp"), "TMUX_TMPDIR": s.Dir,
		"SHELL": "/bin/sh", "PS1": "$ ", "TERM": "xterm-256color", "LANG": "C.UTF-8",
		"GORACE":        "atexit_sleep_ms=0 log_path=" + filepath.Join(s.Dir, "race"),
		steer.EnvSocket: filepath.Join(s.Dir, "standin.sock"),
	}
	for _, name := range basicTools {
		if path, err := exec.LookPath(name); err == nil {
			programs[name] = path
		}
	}
	for name, path := range programs {
		s.Link(name, path)
	}
	tb.Cleanup(s.audit)
	s.welcomeStandIns()
	s.startLauncher()
	tb.Cleanup(s.leave)
	return s
}

// Ready returns a scene with these lines in config.toml, Claude Code's hooks
// installed and a bridge running.
func Ready(tb testing.TB, config ...string) *Scene {
	tb.Helper()
	s := New(tb)
	s.Configure(config...)
	s.Install()
	s.StartBridge()
	return s
}

// Need puts programs of this machine on the scene's PATH. If one is missing the
// test is skipped, or fails when CI is set.
func (s *Scene) Need(tools ...string) {
	s.tb.Helper()
	for _, name := range tools {
		s.Link(name, Tool(s.tb, name))
	}
}

// Tool returns the path of a program of this machine, and otherwise skips as [Scene.Need] does.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "" {
		tb.Fatalf("%s is not installed, and in CI no test may be skipped", name)
	}
	if err != nil {
		tb.Skipf("skipped: %s is not installed", name)
	}
	return path
}

// Shared returns a path below ../shared, which holds recordings that are no
// part of this repository. The test is skipped where it is absent.
func Shared(tb testing.TB, path string) string {
	tb.Helper()
	full := filepath.Join(Root(tb), "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		tb.Skipf("skipped: ../shared/%s is absent", path)
	}
	return full
}

// Link puts a program on the scene's PATH under this name, in place of any other.
func (s *Scene) Link(name, program string) {
	s.tb.Helper()
	s.check(os.RemoveAll(filepath.Join(s.Bin, name)))
	s.check(os.Symlink(program, filepath.Join(s.Bin, name)))
}

// Script puts a shell script on the scene's PATH, in place of any program of that name.
func (s *Scene) Script(name, body string) string {
	s.tb.Helper()
	return s.Program(name, "#!/bin/sh\n"+body+"\n")
}

// Program puts a new executable file on the scene's PATH, and returns its path.
func (s *Scene) Program(name, content string) string {
	s.tb.Helper()
	path := filepath.Join(s.Bin, name)
	s.check(os.RemoveAll(path))
	// Written by a child: a fork elsewhere in this process could hold the file
	// open for writing, and it could then not be run.
	write := s.Command("sh", "-c", `cat >"$0"`, path)
	write.Stdin = strings.NewReader(content)
	s.check(write.Run())
	s.check(os.Chmod(path, 0o700))
	return path
}

// Setenv sets a variable for what starts from now on, except in a tmux server
// that already runs. An empty value unsets it.
func (s *Scene) Setenv(name, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.env[name] = value; value == "" {
		delete(s.env, name)
	}
}

// Env returns the environment of the scene's processes.
func (s *Scene) Env() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	env := make([]string, 0, len(s.env))
	for _, name := range slices.Sorted(maps.Keys(s.env)) {
		env = append(env, name+"="+s.env[name])
	}
	return env
}

// Project returns the folder of the project with this name, which its row takes as a title.
func (s *Scene) Project(name string) string {
	s.tb.Helper()
	return s.folder(filepath.Join("src", name))
}

// WriteFile writes a file, and the folders above it.
func (s *Scene) WriteFile(path, content string) {
	s.tb.Helper()
	s.check(os.MkdirAll(filepath.Dir(path), 0o700))
	s.check(os.WriteFile(path, []byte(content), 0o600))
}

// ReadFile returns a file's content, or nothing if it is missing.
func (s *Scene) ReadFile(path string) string {
	s.tb.Helper()
	data, err := os.ReadFile(path)
	if !os.IsNotExist(err) {
		s.check(err)
	}
	return string(data)
}

// Eventually waits until probe returns no error.
func (s *Scene) Eventually(probe func() error) {
	s.tb.Helper()
	giveUp := time.Now().Add(Patience)
	for pause := 2 * time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := probe()
		if err == nil {
			return
		}
		if time.Now().After(giveUp) {
			s.tb.Fatalf("after %v: %.30000v", Patience, err) // it may quote a request of megabytes
		}
		time.Sleep(pause)
	}
}

// Throughout fails if probe returns an error at any time in the span. It shows
// that something does not happen, where no later event could prove it.
func (s *Scene) Throughout(span time.Duration, probe func() error) {
	s.tb.Helper()
	for end := time.Now().Add(span); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		s.check(probe())
	}
	s.check(probe())
}

func (s *Scene) folder(name string) string {
	s.tb.Helper()
	path := filepath.Join(s.Dir, name)
	s.check(os.MkdirAll(path, 0o700))
	return path
}

func (s *Scene) next() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.serial++
	return s.serial
}

func (s *Scene) check(err error) {
	s.tb.Helper()
	if err != nil {
		s.tb.Fatal(err)
	}
}

// audit fails a scenario in which any agenttui raced, or the bridge crashed.
func (s *Scene) audit() {
	races, _ := filepath.Glob(filepath.Join(s.Dir, "race.*"))
	for _, report := range races {
		s.tb.Errorf("agenttui has a data race:\n%s", s.ReadFile(report))
	}
	data, _ := os.ReadFile(filepath.Join(s.State, "bridge.log"))
	log := string(data)
	for _, sign := range []string{"DATA RACE", "panic:", "panic serving", "fatal error:"} {
		if strings.Contains(log, sign) {
			s.tb.Errorf("bridge.log has %q", sign)
		}
	}
	if s.tb.Failed() && log != "" {
		s.tb.Logf("bridge.log:\n%s", log)
	}
}
