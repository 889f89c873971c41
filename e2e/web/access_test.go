package web

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
)

// get returns the reply's body too. The headers are names and values in turn.
func get(t *testing.T, url, body string, headers ...string) (int, http.Header, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var reply []byte
	if response.StatusCode != http.StatusSwitchingProtocols {
		reply, _ = io.ReadAll(response.Body) // the caller checks what came
	}
	return response.StatusCode, response.Header, string(reply)
}

func TestAForeignHostOrOriginGetsNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Claude("billing").Prompt("ship it").Asks("make build")
	server := s.Start("agenttui", "web", "--listen", "localhost:0", "--url", "HTTPS://Desk.Example:443/")
	var lines []string
	s.Eventually(func() error {
		lines = strings.Split(server.Output().Stdout, "\n")
		return scene.Unless(len(lines) > 3, "it has printed %q", lines)
	})
	if lines[0] != "https://desk.example/" || !strings.Contains(lines[2], "no terminal") {
		t.Fatalf("it printed %q", lines)
	}
	local := "http://" + strings.TrimSuffix(strings.TrimPrefix(lines[1], "Its tunnel must lead to "), ".")
	socket := func(headers ...string) []string {
		return append(headers, "Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13", "Sec-WebSocket-Key", "MDEyMzQ1Njc4OWFiY2RlZg==")
	}
	for name, test := range map[string]struct {
		path, body string
		headers    []string
		want       int
	}{
		"the page":                     {"/", "", nil, 200},
		"through the tunnel":           {"/", "", []string{"Host", "desk.example"}, 200},
		"another name for us":          {"/", "", []string{"Host", "rebound.example"}, 403},
		"another port of the tunnel's": {"/", "", []string{"Host", "desk.example:8443"}, 403},
		"another site's script":        {"/page.js", "", []string{"Origin", "https://other.example"}, 403},
		"a body":                       {"/", "{}", nil, 413},
		"the bridge's routes":          {"/v1/sessions", "", nil, 404},
		"the socket":                   {"/socket", "", socket("Origin", local), 101},
		"a tunnel that changes Host":   {"/socket", "", socket("Origin", "https://desk.example"), 101},
		"a socket with no Origin":      {"/socket", "", socket(), 403},
		"one from a sandboxed frame":   {"/socket", "", socket("Origin", "null"), 403},
		"one from a dev server":        {"/socket", "", socket("Origin", "http://127.0.0.1:3000"), 403},
		"one from the tunnel's http":   {"/socket", "", socket("Origin", "http://desk.example"), 403},
	} {
		status, header, body := get(t, local+test.path, test.body, test.headers...)
		policy := header.Get("Content-Security-Policy")
		if status != test.want || strings.Contains(body, "billing") || !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s: got %d with the policy %q and %.200s", name, status, policy, body)
		}
	}
}

func TestWithoutAGoodTokenNothingIsShownOrChanged(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	place := "request=" + string(build.Request.ID)
	served := s.Page("web")
	revoked, kept := served.Pair("Pixel"), served.Pair("pixel")
	open := served.Open(revoked, place).WantText("make build")
	approval := open.Tap("approve", "")

	if listed := s.Must("agenttui", "web", "devices"); !strings.Contains(listed, "Pixel  ") || !strings.Contains(listed, "pixel 2") {
		t.Errorf("the devices are:\n%s", listed)
	}
	s.MustFail("no device has the name", "agenttui", "web", "revoke", "Pixel", "iPad")
	if got := s.Run("agenttui", "web", "revoke"); got.Code != 64 {
		t.Errorf("revoking nothing gave %+v", got)
	}
	s.Must("agenttui", "web", "revoke", "Pixel")

	for name, tab := range map[string]*scene.Tab{
		"revoked while open":  open,
		"revoked":             served.Open(revoked, place),
		"no token":            served.Open("", place),
		"made up":             served.Open("../endpoint", place),
		"the bridge's secret": served.Open(s.Endpoint().Secret, place),
		"no hello":            served.Dial(),
	} {
		if got := tab.Send(approval).WantClosed(); len(got) != 1 || !got[0].Unpaired || got[0].Screen != nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for name, tab := range map[string]*scene.Tab{
		"a long hello":   served.Open(kept, strings.Repeat("x", 5<<10)),
		"a long message": served.Open(kept, place).WantText("make build").Send(scene.Fields{"place": strings.Repeat("x", 1<<20)}),
		"nonsense":       served.Open(kept, place).WantText("make build").Send(scene.Fields{"tap": "approve"}),
	} {
		if got := tab.Send(approval).WantClosed(); len(got) != 0 {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	build.WantHeld()
	served.Open(kept, place).WantText("make build").Send(approval).WantResult(true, "Approved by you")

	_ = filepath.WalkDir(s.State, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); strings.Contains(path+string(data), kept) {
			t.Errorf("%s has a device's token", path)
		}
		return nil
	})
}

func TestACodePairsOneDeviceAndOnlyWithTheDesksWord(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	served := s.Page("web")
	apply := func(code, name string) *scene.Tab {
		return served.Dial().Send(scene.Fields{"pair": scene.Fields{"code": code, "name": name}})
	}
	wantRefused := func(tab *scene.Tab, why string) {
		t.Helper()
		if got := tab.WantClosed(); len(got) == 0 || got[len(got)-1].Token != "" || !strings.Contains(got[len(got)-1].Refused, why) {
			t.Fatalf("got %+v, want a refusal with %q", got, why)
		}
	}

	code := served.PairingCode()
	wantRefused(apply(code, "\x1b[2J"), "cannot be shown")
	stranger := apply(code, "Stranger")
	stranger.Want("a number", func(m scene.TabMessage) bool { return m.Number != "" })
	wantRefused(apply(code, "Pixel"), "wrong, used or expired")
	served.Confirm("Stranger", "y")
	wantRefused(stranger, "not confirmed")

	served.Desk.WantWritten("shows another number")
	code = served.PairingCode()
	for range 5 {
		wantRefused(apply("AAAAA-AAAAA", "Guesser"), "wrong, used or expired")
	}
	wantRefused(apply(code, "Pixel"), "wrong, used or expired")
	served.Desk.WantWritten("withdrawn after 5 wrong tries")
	if listed := s.Must("agenttui", "web", "devices", "--json"); listed != "" {
		t.Errorf("these are paired: %s", listed)
	}
}

func TestOnlyYouServeThePageAndRevokeEvenWithAStuckBridge(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Page("web").Pair("Pixel")
	claude := s.Claude("billing").Prompt("ship it")
	for _, line := range []string{"agenttui web --listen 127.0.0.1:0", "agenttui web revoke --all", "agenttui web revoke Pixel"} {
		if got := claude.Shell(line); got.Code != 1 || got.Stdout != "" || !strings.Contains(got.Stderr, "agent") {
			t.Errorf("%s: got %+v", line, got)
		}
	}
	if listed := s.Must("agenttui", "web", "devices", "--json"); !strings.Contains(listed, `"name":"Pixel"`) {
		t.Errorf("the devices are %s", listed)
	}

	s.Bridge().Signal(syscall.SIGSTOP)
	if revoked := s.Must("agenttui", "web", "revoke", "--all"); !strings.Contains(revoked, "Pixel") {
		t.Errorf("it printed %q", revoked)
	}
}

func TestPairingGoesOnAfterASpellInTheBackground(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	desk := s.Tmux().Window("desk").Enter("agenttui web --listen 127.0.0.1:0 &").WantText("#pair=")
	first := regexp.MustCompile(`#pair=\S+`).FindString(desk.Screen())
	desk.Enter("fg").WantScreen("the job in front", func(screen string) bool { return strings.Contains(screen, "fg\nagenttui web") })
	desk.Press("Enter").WantScreen("a new code", func(screen string) bool { return strings.Count(screen, "#pair=") > strings.Count(screen, first) })
}
