package bridgeclient_test

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/server"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// serve runs a real bridge that looks at nothing outside dir.
func serve(dir string) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	ready, exited := make(chan struct{}), make(chan struct{})
	check(os.WriteFile(home.At(dir).Config, []byte("notify_desktop = false\n"), 0o600))
	go func() {
		defer close(exited)
		check(server.Run(ctx, server.Options{
			Home: home.At(dir), Log: slog.Default(), Now: time.Now,
			Ready:  func() { close(ready) },
			Getenv: func(name string) string { return map[string]string{"HOME": dir}[name] },
		}))
	}()
	<-ready
	return func() {
		cancel()
		<-exited
	}
}

// TestMain gives the examples a bridge on which this process asks to run a command.
func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "client")
	check(err)
	defer os.RemoveAll(dir)
	// With no PATH, the bridge cannot find the tmux that the tests may be run in.
	check(errors.Join(os.Setenv("AGENTTUI_HOME", dir), os.Setenv("PATH", dir)))
	defer serve(dir)()

	client, ctx := bridgeclient.New(dir), context.Background()
	check(client.Launch(ctx, bridgeclient.Launch{Session: model.SessionKey{Agent: "shim", ID: "s1"}, Cwd: "/src/billing"}))
	check(client.PostState(ctx, bridgeclient.AgentState{
		Event: bridgeclient.StateApprovalRequest, AgentID: "s1", RequestID: "1", Tool: "Bash", PromptB64: "bWFrZSBidWlsZA==",
	}))
	m.Run()
}

func TestAWatchBeginsAgainWithEachBridge(t *testing.T) {
	t.Parallel()
	dir, stop := t.TempDir(), func() {}
	defer func() { stop() }()
	revive := func(context.Context) error {
		stop = serve(dir)
		return nil
	}
	var seen []string
	for update, err := range bridgeclient.New(dir).Watch(t.Context(), bridgeclient.WatchOptions{Revive: revive}) {
		if errors.Is(err, bridgeclient.ErrUnreachable) {
			seen = append(seen, "lost")
		} else if update.Reset {
			seen = append(seen, "snapshot")
			stop()
		}
		if len(seen) == 4 {
			break
		}
	}
	if got := strings.Join(seen, " "); got != "lost snapshot lost snapshot" {
		t.Errorf("the watch gave %q", got)
	}
}

// rewriting makes a client look like one from a later release.
type rewriting struct {
	net.Conn
	*strings.Replacer
}

func (c rewriting) Write(p []byte) (int, error) {
	_, err := io.WriteString(c.Conn, c.Replace(string(p)))
	return len(p), err
}

func TestANewerClientWithAnOlderBridge(t *testing.T) {
	t.Parallel()
	endpoint, err := bridgeclient.ReadEndpoint(os.Getenv("AGENTTUI_HOME"))
	check(err)
	newer := bridgeclient.NewWithDialer(func(ctx context.Context) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", endpoint.Socket)
		return rewriting{conn, strings.NewReplacer("Bearer", "Bearer "+endpoint.Secret, "/v1/info", "/v1/later", `"full"`, `"next"`)}, err
	})
	if _, err := newer.History(t.Context(), model.HistoryFilter{Full: true}); err != nil {
		t.Errorf("an unknown field gave %v", err)
	}
	if _, err := newer.Info(t.Context()); !bridgeclient.HasCode(err, bridgeclient.CodeUnknownRoute) || !strings.Contains(err.Error(), "bridge stop") {
		t.Errorf("an unknown route gave %v", err)
	}
}
