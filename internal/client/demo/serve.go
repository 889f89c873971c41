package demo

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

const (
	// The subagents' requests must still be there once a phone has been paired.
	settings     = "notify_desktop = false\nhold_unwatched = true\nhidden_prompt_timeout = \"1h\"\n"
	startTimeout = 20 * time.Second
	pollInterval = 10 * time.Millisecond
)

// server runs the demo's processes in a folder of their own.
type server struct {
	root      string
	home      home.Home
	processes sync.WaitGroup
}

// Serve runs the bridge and the agents in a temporary folder until input
// closes, and then removes it. It writes the bridge's folder to out once
// the bridge answers.
func Serve(ctx context.Context, input io.Reader, out io.Writer) error {
	// A broken pipe, when the dashboard dies early, must not skip the cleaning up.
	ctx, release := signal.NotifyContext(ctx, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE)
	defer release()
	root, err := os.MkdirTemp("", "agenttui-demo-")
	if err != nil {
		return fmt.Errorf("create the demo's folder: %w", err)
	}
	defer os.RemoveAll(root)
	s := &server{root: root, home: home.At(filepath.Join(root, "state"))}
	defer s.processes.Wait()
	ctx, cancel := whileOpen(ctx, input)
	defer cancel()

	if err := s.linkPrograms(); err != nil {
		return err
	}
	running, err := openRunningPipe(root)
	if err != nil {
		return err
	}
	defer running.Close()
	client := bridgeclient.New(s.home.Dir)
	defer client.Close()
	if err := s.startBridge(ctx, client); err != nil {
		return err
	}
	if _, err := fmt.Fprintln(out, s.home.Dir); err != nil {
		return err
	}
	for i, session := range sessions() {
		if err := s.startAgent(ctx, session); err != nil {
			return err
		}
		// The agents start one at a time, and the first asks before the next starts,
		// so that the demo always opens the same way.
		await(ctx, client, func(row model.Session) bool {
			return filepath.Base(row.Cwd) == session.project && (i > 0 || len(row.Requests) > 0)
		})
	}
	s.postUnknown(ctx, client)
	<-ctx.Done()
	return nil
}

// linkPrograms puts git and tmux, where there are any, on a PATH that has nothing else.
func (s *server) linkPrograms() error {
	bin := filepath.Join(s.root, "bin")
	err := os.Mkdir(bin, 0o700)
	for _, name := range []string{"git", "tmux"} {
		if path, missing := exec.LookPath(name); missing == nil {
			err = errors.Join(err, os.Symlink(path, filepath.Join(bin, name)))
		}
	}
	return err
}

func (s *server) startAgent(ctx context.Context, session session) error {
	if session.inPane && s.startInPane(ctx, session.project) == nil {
		return nil
	}
	return s.start(ctx, "demo", "agent", session.project)
}

func (s *server) startBridge(ctx context.Context, client *bridgeclient.Client) error {
	if err := writeFile(s.home.Config, settings); err != nil {
		return err
	}
	if err := s.start(ctx, "bridge", "--home", s.home.Dir, "--until-stdin-closes"); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for {
		_, err := client.Info(ctx)
		if !errors.Is(err, bridgeclient.ErrUnreachable) || !wire.Pause(ctx, pollInterval) {
			return err
		}
	}
}

// await waits until one of the bridge's rows is ready, or until that has taken too long.
func await(ctx context.Context, client *bridgeclient.Client, ready func(model.Session) bool) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for wire.Pause(ctx, pollInterval) {
		if snapshot, _ := client.Snapshot(ctx); slices.ContainsFunc(snapshot.Sessions, ready) {
			return
		}
	}
}

// environment has nothing of the person's own.
func (s *server) environment() []string {
	return []string{
		"HOME=" + s.root, "TMPDIR=" + s.root, "TMUX_TMPDIR=" + s.root, "PATH=" + filepath.Join(s.root, "bin"), "GIT_CONFIG_NOSYSTEM=1",
		"AGENTTUI_HOME=" + s.home.Dir, "CLAUDE_CONFIG_DIR=" + filepath.Join(s.root, ".claude"),
	}
}

// start runs this program.
func (s *server) start(ctx context.Context, args ...string) error {
	cmd, err := selfCommand(ctx, args...)
	if err != nil {
		return err
	}
	cmd.Dir, cmd.Stderr, cmd.Env = s.root, os.Stderr, s.environment()
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start %s: %w", args[0], err)
	}
	s.processes.Go(func() { _ = cmd.Wait() })
	return nil
}

// postUnknown posts a request that no agent sent. The bridge refuses it, which puts
// an entry in Quarantine.
func (s *server) postUnknown(ctx context.Context, client *bridgeclient.Client) {
	_ = client.PostState(ctx, bridgeclient.AgentState{
		Event: bridgeclient.StateApprovalRequest, RequestID: "probe-1", AgentID: "unknown", Framework: "script",
		Cwd:       filepath.Join(s.root, "probe"),
		PromptB64: base64.StdEncoding.EncodeToString([]byte(`{"session_id":"probe","cwd":"/tmp"}`)),
	})
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}
