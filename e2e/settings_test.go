package e2e_test

import (
	"net"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestAnEditToTheConfigAppliesToARunningBridge(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pid := s.Endpoint().PID
	claude := s.Claude("billing").Prompt("go")
	build := claude.Asks("make build")

	s.Configure(`request_timeout = "1s"`, `listen = "127.0.0.1:0"`)
	build.WantSilentHook().WantOutcome(model.Expired, model.ActorBridge)
	build.AllowInPane().WantPhase(steer.Ran)
	address := strings.TrimPrefix(s.Endpoint().URL, "http://")
	dial := func() error {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
		if err == nil {
			conn.Close()
		}
		return err
	}
	if err := dial(); err != nil {
		t.Fatal(err)
	}

	dashboard := s.Dashboard(120, 30)
	s.Configure(`request_timeout = "1h"`, `orphan_afer = "1s"`)
	wantDiagnosis(t, s, "config", "fail", "orphan_afer")
	dashboard.WantText("orphan_afer")
	claude.Use(scene.Bash("make test")).WantSilentHook() // the last good time limit still applies

	s.Configure("")
	dashboard.WantNoText("orphan_afer")
	s.Eventually(func() error { return scene.Unless(s.Endpoint().URL == "" && dial() != nil, "the port is still open") })
	if now := s.Bridge().PID; now != pid {
		t.Errorf("the bridge was replaced by %d", now)
	}
}

func TestAPortThatIsTakenKeepsTheLastGoodSettings(t *testing.T) {
	t.Parallel()
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("go").Asks("make build")

	s.Configure(`request_timeout = "1ms"`, `listen = "`+taken.Addr().String()+`"`)
	wantDiagnosis(t, s, "config", "fail", "listen")
	build.WantHeld()
}
