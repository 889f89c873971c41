package doctor

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

const (
	// attempts allows for a busy machine, on which a hook gives up sooner than we do.
	attempts = 3
	// arrival is how long a report may take to show once its hook has exited.
	arrival = time.Second
	// standInScript runs the hook line in $0 for each payload, and ends its output with a line break.
	standInScript = `while IFS= read -r payload; do printf %s "$payload" | { eval "$0"; }; echo; done`
)

func checkRoundTrip(ctx context.Context, site agents.Site, command agent.HookCommand, bridge *bridge) Check {
	about := subject{name: "round trip", agent: site.Name()}
	if err := bridge.ensure(ctx); err != nil {
		return about.fail(fmt.Sprintf("there is no bridge to try it with: %v", err), "Mend what is listed above, or run `agenttui bridge` to see more.")
	}
	if err := roundTrip(ctx, site, command, bridge.client); err != nil {
		return about.fail(err.Error(), installFix(site)+" If it still fails, see "+bridge.folder.Log()+".")
	}
	return about.ok("a session reported through the installed command showed up")
}

// roundTrip has a shell stand in for the agent and start a session. The session
// is idle, so it leaves with the shell and nothing is recorded.
func roundTrip(ctx context.Context, site agents.Site, command agent.HookCommand, client *bridgeclient.Client) error {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	session := model.SessionID("doctor-" + rand.Text())
	greeting := site.Greeting(session)
	shell, err := startStandIn(ctx, command.Line(greeting.Args...))
	if err != nil {
		return err
	}
	defer func() {
		shell.stop()
		await(ctx, patience, func(ctx context.Context) bool {
			return !hasRow(ctx, client, func(row model.Session) bool { return row.PID == shell.cmd.Process.Pid })
		})
	}()

	// It is launched under another id, so that only the hook can make this one appear.
	launch := bridgeclient.Launch{Session: model.SessionKey{Agent: site.Name(), ID: session + "-launch"}, Child: shell.cmd.Process.Pid, Program: "agenttui doctor"}
	if err := client.Launch(ctx, launch); err != nil {
		return fmt.Errorf("the bridge refused a test session: %w", err)
	}
	for range attempts {
		if err := shell.runHook(greeting.Payload); err != nil {
			return err
		}
		if await(ctx, arrival, func(ctx context.Context) bool {
			return hasRow(ctx, client, func(row model.Session) bool { return row.ID == session })
		}) {
			return nil
		}
	}
	return errors.New("the installed command ran, but its report never reached the bridge")
}

func hasRow(ctx context.Context, client *bridgeclient.Client, matches func(model.Session) bool) bool {
	snapshot, err := client.Snapshot(ctx)
	return err == nil && slices.ContainsFunc(snapshot.Sessions, matches)
}

type standIn struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

// startStandIn gives the shell no terminal, so that it takes no pane.
func startStandIn(ctx context.Context, hookLine string) (*standIn, error) {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", standInScript, hookLine)
	cmd.Dir, cmd.Env = "/", standInEnv()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &standIn{cmd: cmd, in: in, out: bufio.NewReader(out)}, cmd.Start()
}

// standInEnv keeps what a portable hook or a shim needs. It drops whatever names
// agenttui's folder, a pane, or the agent that may be running the doctor.
func standInEnv() []string {
	dropped := []string{"AGENTTUI_", "XDG_STATE_HOME=", "TMUX", "CLAUDE", "CODEX", "CURSOR", "GEMINI", "COPILOT"}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc(dropped, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
}

func (s *standIn) runHook(payload []byte) error {
	if _, err := fmt.Fprintf(s.in, "%s\n", payload); err != nil {
		return fmt.Errorf("run the installed command: %w", err)
	}
	printed, err := s.out.ReadString('\n')
	if err != nil {
		return errors.New("the installed command did not finish")
	}
	if printed = strings.TrimSpace(printed); printed != "" {
		return fmt.Errorf("the installed command printed %q, which the agent would read", printed)
	}
	return nil
}

func (s *standIn) stop() {
	_ = s.cmd.Cancel()
	_ = s.cmd.Wait() // it was killed
}
