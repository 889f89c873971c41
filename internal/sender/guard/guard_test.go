package guard

import (
	"os/exec"
	"testing"

	"github.com/agenttui/agenttui/internal/sender/fakebridge"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/model"
)

// The CLI is a shell that joins its input and output to two pipes of the test.
func TestMain(m *testing.M) {
	fakebridge.Main(m, func(folder home.Home) int {
		status, err := Run([]string{"sh", "-c", "cat <&3 4>&- & cat >&4; exit 7", "sh", "--permission-prompt-tool", "stdio"}, Options{Home: folder})
		if err != nil {
			return 1
		}
		return status
	})
}

const (
	askLine    = `{"type":"control_request","request_id":"r-1","request":{"subtype":"can_use_tool","tool_name":"Bash","input":{"command":"make"}}}`
	hostAllows = `{"type":"control_response","response":{"subtype":"success","request_id":"r-1","response":{"behavior":"allow"}}}`
)

// guarded is a real guard process. The test speaks for the host and for the CLI.
type guarded struct {
	bridge    *fakebridge.Bridge
	host, cli *fakebridge.Peer
	process   *exec.Cmd
}

func start(t *testing.T) guarded {
	t.Helper()
	t.Parallel()
	bridge := fakebridge.Start(t)
	cli, cliSays, cliHears := fakebridge.NewPeer(t)
	host, process := bridge.StartSender(cliSays, cliHears)
	fakebridge.Next(t, bridge.Launches)
	return guarded{bridge: bridge, host: host, cli: cli, process: process}
}

// ask has the CLI ask, and waits until both the host and the bridge have the request.
func (g guarded) ask() model.RequestID {
	g.cli.Send(askLine)
	g.host.Want(askLine)
	return g.bridge.NextRequest().Resumes
}

func (g guarded) wantReceipt(t *testing.T, want model.Receipt) {
	t.Helper()
	for got := (model.Receipt{}); got != want; {
		got = fakebridge.Next(t, g.bridge.Receipts)
		t.Logf("got %+v, want %+v", got, want)
	}
}

func TestADecisionReachesTheCLIOnceAndClosesTheHostsDialog(t *testing.T) {
	g := start(t)
	g.bridge.End(g.ask(), model.Ending{Outcome: model.Denied, Actor: model.ActorUser, Reason: "not now"})
	g.host.Want("control_cancel_request", "r-1")
	g.cli.Want(`"behavior":"deny"`, "not now")
	g.wantReceipt(t, model.Receipt{Delivered: true})

	g.host.Send(hostAllows)
	g.host.Send("the next line")
	g.cli.Want("the next line")
}

func TestAnEndingThatIsNoDecisionIsLeftToTheHost(t *testing.T) {
	g := start(t)
	g.bridge.End(g.ask(), model.Ending{Outcome: model.Expired})
	g.host.Send(hostAllows)
	g.cli.Want(hostAllows)
	g.wantReceipt(t, model.Receipt{Outcome: model.AnsweredElsewhere, Host: model.HostAllowed})
}

func TestALostHostIsAnErrorAndNoDenial(t *testing.T) {
	g := start(t)
	g.ask()
	g.host.HangUp()
	g.cli.Want(`"subtype":"error"`, "permission request failed: transport closed")
	g.wantReceipt(t, model.Receipt{Outcome: model.TransportLost, Host: model.HostLost})
}

func TestARequestThatTheCLICancelsIsWithdrawn(t *testing.T) {
	g := start(t)
	g.ask()
	g.cli.Send(`{"type":"control_cancel_request","request_id":"r-1"}`)
	g.host.Want("control_cancel_request")
	g.wantReceipt(t, model.Receipt{Outcome: model.Withdrawn})
}

func TestAStalledBridgeStopsNeitherSideAndHearsOfTheTurnLater(t *testing.T) {
	g := start(t)
	g.ask()
	wake := g.bridge.Stall()
	g.host.Send(hostAllows)
	g.cli.Want(hostAllows)
	g.cli.Send(`{"type":"result","subtype":"success","result":"Built."}`)
	g.host.Want("Built.")
	wake()

	if event := fakebridge.Next(t, g.bridge.Reports).Event; event.Kind != model.EventDone || event.Text != "Built." {
		t.Errorf("got %+v", event)
	}
}

func TestGuardExitsWithTheCLIsStatusThoughTheBridgeIsStalled(t *testing.T) {
	g := start(t)
	g.bridge.Stall()
	g.cli.Send(`{"type":"result","subtype":"success"}`)
	g.host.Want("result")
	g.host.HangUp()
	exited := make(chan error, 1)
	go func() { exited <- g.process.Wait() }()
	if err := fakebridge.Next(t, exited); g.process.ProcessState.ExitCode() != 7 {
		t.Errorf("got %v, want status 7", err)
	}
}
