package identity_test

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func callerOver(t *testing.T, network, address string) identity.Caller {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), network, address)
	must(t, err)
	defer listener.Close()
	client, err := new(net.Dialer).DialContext(t.Context(), network, listener.Addr().String())
	must(t, err)
	defer client.Close()
	conn, err := listener.Accept()
	must(t, err)
	defer conn.Close()
	return identity.Identify(conn)
}

func TestOnlyTheUnixSocketNamesItsCaller(t *testing.T) {
	t.Parallel()
	dir, err := os.MkdirTemp("", "caller")
	must(t, err)
	defer os.RemoveAll(dir)
	if caller := callerOver(t, "unix", filepath.Join(dir, "s")); caller.Self().PID != os.Getpid() || caller.Chain[1].PID != os.Getppid() {
		t.Errorf("over the socket it is %+v", caller)
	}
	if caller := callerOver(t, "tcp", "127.0.0.1:0"); !caller.IsOverTCP() || len(caller.Chain) > 0 {
		t.Errorf("over TCP it is %+v", caller)
	}
}

func TestAWrapperIsAnAgentOnlyWhileTheConfigSaysSo(t *testing.T) {
	t.Parallel()
	cmd := exec.CommandContext(t.Context(), "/bin/cat")
	cmd.Args[0], cmd.Env = "claude-work", []string{}
	input, err := cmd.StdinPipe()
	must(t, errors.Join(err, cmd.Start()))
	// The rest of the chain is left out, since the tests themselves may be run by an agent.
	chain, recognizer := identity.CallerOf(cmd.Process.Pid).Chain[:1], identity.NewRecognizer(noListing)
	if found, ok := recognizer.Nearest(chain); ok {
		t.Errorf("with no setting it is %+v", found)
	}
	recognizer.SetWrappers(map[string]model.Agent{"claude-work": "claude"})
	if found, ok := recognizer.Nearest(chain); !ok || found.Program != "claude-work" || found.Ancestors[0].PID != os.Getpid() {
		t.Errorf("with the setting it is %+v", found)
	}

	must(t, errors.Join(input.Close(), cmd.Wait()))
	if caller := identity.CallerOf(cmd.Process.Pid); !errors.Is(caller.Err, identity.ErrCallerGone) {
		t.Errorf("after its exit it is %+v", caller)
	}
}
