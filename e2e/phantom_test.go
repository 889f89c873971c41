package e2e_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

// approvalRequest is the body of a post to /agent-state.
func approvalRequest(from *scene.Claude, id, tool, prompt string) *string {
	return new(fmt.Sprintf(`{"event":"approval_request","request_id":%q,"tool":%q,"prompt_b64":%q,"agent_id":%q,"pid":%d}`,
		id, tool, base64.StdEncoding.EncodeToString([]byte(prompt)), from.ID(), from.PID))
}

func TestAStrangersRequestNeverNeedsAttention(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	lastSecret := s.Endpoint().Secret
	s.Must("agenttui", "bridge", "stop")
	s.StartBridge()
	dashboard := s.Dashboard(120, 30)
	probe := new(`{"event":"approval_request","request_id":"probe-1","tool":"","prompt_b64":"","agent_id":"unknown","pid":1,"cwd":"/tmp","branch":"","framework":"claude-code"}`)

	s.Curl(scene.Request{Path: "/agent-state", Body: probe, Secret: new("")}).WantStatus(http.StatusUnauthorized)
	s.Curl(scene.Request{Path: "/agent-state", Body: probe, Secret: &lastSecret}).WantStatus(http.StatusUnauthorized)
	if ls := s.Ls(); len(ls.Sessions) != 0 || ls.Refused != 2 {
		t.Errorf("without the secret, want only a count of 2: %+v", ls)
	}

	for range 3 {
		s.Curl(scene.Request{Path: "/agent-state", Body: probe}).WantStatus(http.StatusForbidden)
	}
	rows := s.Ls().Sessions
	if len(rows) != 1 || rows[0].Section != model.SectionQuarantine || rows[0].Summary != model.UnknownRequest || rows[0].Reason == "" {
		t.Fatalf("want the repeats merged into one Unknown request in quarantine: %+v", rows)
	}
	dashboard.WantText("Quarantine (1)").WantNoText(model.UnknownRequest).Press("2").WantText(model.UnknownRequest)
	wantNoEnvelope(t, dashboard.Screen())

	s.MustFail("", "agenttui", "approve", "--force", string(rows[0].Last.ID))
	s.MustFail("purged", "agenttui", "restore", string(rows[0].ID))
	s.Must("agenttui", "purge", string(rows[0].ID))
	s.WantOnly()
}

func TestAnEnvelopeReadsAsUnknownRequest(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	dashboard := s.Dashboard(120, 30)

	body := approvalRequest(claude, "qa", "", `{"session_id":"qa3","cwd":"/tmp"}`)
	s.Curl(scene.Request{Path: "/agent-state", Body: body, From: claude}).WantStatus(http.StatusNoContent)
	request := string(claude.WantState(model.StateApproval).Requests[0].ID)
	dashboard.WantText(model.UnknownRequest, "Show details")
	wantNoEnvelope(t, dashboard.Screen()+s.Must("agenttui", "ls"))
	dashboard.Press("i").WantText("qa3").Press("i").WantNoText("qa3")

	s.MustFail("--force", "agenttui", "approve", request)
	s.Must("agenttui", "approve", "--force", request)
	wantNoEnvelope(t, s.Must("agenttui", "log"))
}

func TestAHookWithNoAgentAboveItIsRefused(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	forged := fmt.Sprintf(`{"session_id":%q,"hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":{"command":"make"}}`, claude.ID())

	if output := s.Launch(scene.Spec{Argv: []string{"agenttui", "hook", "claude"}, Stdin: forged}).Wait(); output.Code != 0 || output.Stdout != "" {
		t.Errorf("the hook gave %+v", output)
	}
	s.WantRow("a refused entry", func(row model.Session) bool { return row.Refused && row.ID != claude.ID() })
	s.WantSection(model.SectionAttention)
}

func TestOneAgentCannotSpeakForAnother(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	billing, other := s.Claude("billing").Prompt("ship it"), s.Claude("other")
	build := billing.Asks("make build")

	other.Send("Stop", fmt.Appendf(nil, `{"session_id":%q,"hook_event_name":"Stop"}`, billing.ID()))
	s.WantRow("a refused entry", func(row model.Session) bool { return row.Refused })
	s.Curl(scene.Request{Path: "/agent-state", Body: approvalRequest(billing, "1", "Bash", "make"), From: other}).WantStatus(http.StatusForbidden)
	build.WantHeld().Approve().WantPhase(steer.Ran)
}

func TestTheFolderIsPrivateWhateverTheUmask(t *testing.T) {
	t.Parallel()
	for name, before := range map[string]func(*scene.Scene) error{
		"a new folder": func(*scene.Scene) error { return nil },
		"one open to all": func(s *scene.Scene) error {
			s.Configure()
			return os.Chmod(s.State, 0o777)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.New(t)
			if err := before(s); err != nil {
				t.Fatal(err)
			}
			s.Start("sh", "-c", "umask 000; exec agenttui bridge")
			s.Bridge()
			s.Install()
			s.Claude("billing").Prompt("ship it").Asks("make build").Approve()

			paths, _ := filepath.Glob(filepath.Join(s.State, "*"))
			for _, path := range append(paths, s.State, s.Endpoint().Socket) {
				info, err := os.Stat(path)
				if err != nil {
					t.Fatal(err)
				}
				if want := map[bool]fs.FileMode{true: 0o700, false: 0o600}[info.IsDir()]; info.Mode().Perm() != want {
					t.Errorf("%s has mode %v, want %v", path, info.Mode().Perm(), want)
				}
			}
		})
	}
}

func TestAnotherUsersFolderIsRefused(t *testing.T) {
	t.Parallel()
	if os.Getuid() != 0 {
		t.Skip("skipped: only root can give a folder to another user")
	}
	s := scene.New(t)
	folder := s.Project("theirs")
	if err := os.Chown(folder, 1, 1); err != nil {
		t.Fatal(err)
	}
	s.MustFail("owned by another user", "agenttui", "bridge", "--home", folder)
}

func TestALongFolderStillGetsASocket(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.State = filepath.Join(s.Dir, strings.Repeat("long name's ", 12))
	s.Setenv("AGENTTUI_HOME", s.State)
	s.Install()
	s.StartBridge()

	s.Claude("billing").Prompt("ship it").Asks("make build").Approve().WantPhase(steer.Ran)
	s.Must("agenttui", "bridge", "stop") // its socket lies outside the scene
}
