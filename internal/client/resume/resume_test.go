package resume

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/client/launch"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

var noon = time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)

// machine has a home of its own, and a bridge with fixed rows.
type machine struct {
	Sessions
	t *testing.T
}

// newMachine with no entries has a bridge from before the timeline.
func newMachine(t *testing.T, rows []model.Session, entries ...model.TimelineEntry) machine {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch out := json.NewEncoder(w); {
		case r.URL.Path == "/v1/sessions":
			_ = out.Encode(model.Snapshot{Sessions: rows})
		case r.URL.Path == "/v1/timeline" && entries != nil:
			_ = out.Encode(model.Timeline{Entries: entries})
		default:
			w.WriteHeader(http.StatusNotFound)
			_ = out.Encode(bridgeclient.Error{Code: bridgeclient.CodeUnknownRoute})
		}
	}))
	t.Cleanup(server.Close)
	client := bridgeclient.NewWithDialer(func(ctx context.Context) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	})
	t.Cleanup(client.Close)
	env := map[string]string{"HOME": t.TempDir()}
	return machine{Sessions{Home: home.At(env["HOME"]), Client: client, Getenv: func(name string) string { return env[name] }}, t}
}

func (m machine) write(name, content string, at time.Time) {
	m.t.Helper()
	path := filepath.Join(m.Home.Dir, name)
	for _, err := range []error{os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, at, at)} {
		if err != nil {
			m.t.Fatal(err)
		}
	}
}

func (m machine) transcript(name, cwd, prompt string, at time.Time) {
	m.write(".claude/projects/"+name+".jsonl", fmt.Sprintf(`{"type":"user","message":{"content":%q},"cwd":%q}`, prompt, cwd), at)
}

func (m machine) list() []model.PastSession {
	m.t.Helper()
	sessions, err := m.List(m.t.Context(), func(key model.SessionKey) string { return map[model.SessionID]string{"named": "Tax"}[key.ID] })
	if err != nil {
		m.t.Fatal(err)
	}
	return sessions
}

func self(t *testing.T) model.Process {
	info, err := proc.Read(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	return info.Process
}

func TestTheListMergesFilesRowsAndTheTimeline(t *testing.T) {
	t.Parallel()
	at := func(minutes int) time.Time { return noon.Add(time.Duration(minutes) * time.Minute) }
	m := newMachine(t, []model.Session{
		{ID: "live", Agent: "opencode", Title: "web", Cwd: "/src/web", Alive: true, Heard: at(9)},
		{ID: "orphan", Agent: "copilot", Title: "api", Topic: "retry", Cwd: "/src/api", Heard: at(8)},
		{ID: "qabcdefg234", Agent: "claude", Title: "a row that the bridge made", Heard: at(7)},
		{ID: "mine", Agent: "my-agent", Heard: at(7)},
		{ID: "--help", Agent: "gemini", Heard: at(7)},
	},
		model.TimelineEntry{Session: "turns", Agent: "gemini", Title: "docs", Task: "second", Cwd: "/src/docs", Time: at(6)},
		model.TimelineEntry{Session: "named", Agent: "claude", Title: "billing", Task: "yes", Cwd: "/src/billing/web", Branch: "fix", Time: at(5)},
		model.TimelineEntry{Session: "turns", Agent: "gemini", Title: "docs", Task: "first", Cwd: "/src/docs", Time: at(0)},
	)
	m.transcript("a/named", "/src/billing", "round\n  once", at(4))
	m.transcript("a/copied", "/src/old", "stale", at(1))
	m.transcript("b/copied", "/src/cli", strings.Repeat("é", 5000), at(3))
	m.transcript("b/json", "/src/cli", `{"type":"x"}`, at(2))
	m.transcript("b/-p", "/src/cli", "a flag", at(2))
	want := []model.PastSession{
		{ID: "live", Agent: "opencode", Title: "web", Cwd: "/src/web", Active: at(9), Live: true},
		{ID: "orphan", Agent: "copilot", Title: "api", Topic: "retry", Cwd: "/src/api", Active: at(8)},
		{ID: "turns", Agent: "gemini", Title: "docs", Topic: "second", Cwd: "/src/docs", Active: at(6)},
		{ID: "named", Agent: "claude", Title: "Tax", Topic: "round once", Cwd: "/src/billing", Branch: "fix", Active: at(5)},
		{ID: "copied", Agent: "claude", Title: "cli", Topic: strings.Repeat("é", maxTopic-1) + "…", Cwd: "/src/cli", Active: at(3)},
		{ID: "json", Agent: "claude", Title: "cli", Cwd: "/src/cli", Active: at(2)},
	}
	if diff := cmp.Diff(want, m.list()); diff != "" {
		t.Errorf("the list (-want +got):\n%s", diff)
	}
}

func TestWhatCountsAsRunning(t *testing.T) {
	t.Parallel()
	me, key := self(t), model.SessionKey{Agent: "claude", ID: "s1"}
	listed := func(started, more string) func(machine) {
		return func(m machine) {
			m.write(fmt.Sprintf(".claude/sessions/%d.json", me.PID), fmt.Sprintf(`{"pid":%d,"sessionId":"s1","procStart":%q%s}`, me.PID, started, more), noon)
		}
	}
	noted := func(process model.Process) func(machine) {
		return func(m machine) { noteOpened(m.Home, opened{Session: key, Process: process}) }
	}
	for what, test := range map[string]struct {
		rows    []model.Session
		prepare func(machine)
		want    bool
	}{
		"a live row":                        {[]model.Session{{ID: "s1", Agent: "claude", Alive: true}}, func(machine) {}, true},
		"an orphan":                         {[]model.Session{{ID: "s1", Agent: "claude"}}, func(machine) {}, false},
		"a listing with no row yet":         {nil, listed(proc.StartText(me), ""), true},
		"a listing from before a reboot":    {nil, listed("1", ""), false},
		"an old listing of another program": {nil, listed("", ""), false},
		"a listing that was parked":         {nil, listed(proc.StartText(me), `,"parkedJobId":"j"`), false},
		"a process that has yet to report":  {[]model.Session{{ID: "s1", Agent: "claude"}}, noted(me), true},
		"a process whose pid is reused":     {nil, noted(model.Process{PID: me.PID, Start: me.Start + 1}), false},
		"a process in another session now":  {[]model.Session{{ID: "s2", Agent: "claude", Alive: true, PID: me.PID}}, noted(me), false},
		"damaged notes":                     {nil, func(m machine) { m.write("resumed.json", "[{", noon) }, false},
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, test.rows)
			m.transcript("a/s1", "/src/billing", "go", noon)
			test.prepare(m)
			if session, err := Find(m.list(), "s1"); err != nil || session.Live != test.want {
				t.Errorf("found %+v, %v; want Live to be %v", session, err, test.want)
			}
		})
	}
}

func TestNothingStartsThatShouldNot(t *testing.T) {
	t.Parallel()
	m := newMachine(t, []model.Session{{ID: "live", Agent: "claude", Alive: true, State: model.StateIdle, PID: 42}})
	for why, session := range map[string]model.PastSession{
		"already running, as process 42, but the session is in no tmux pane": {ID: "live", Agent: "claude", Cwd: "/"},
		"its folder is gone: /no/such/worktree":                              {ID: "s1", Agent: "claude", Cwd: "/no/such/worktree"},
		"its folder is not known":                                            {ID: "s1", Agent: "claude", Cwd: "."},
		`"--help" is no id`:                                                  {ID: "--help", Agent: "codex", Cwd: "/"},
		"does not know how my-agent resumes":                                 {ID: "s1", Agent: "my-agent", Cwd: "/"},
	} {
		_, err := m.unlessRunning(t.Context(), session, func(launch.Command) error { return nil })
		if err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("resuming %+v gave %v, want %q", session, err, why)
		}
	}
}

func TestOneCallerAtATimeResumes(t *testing.T) {
	t.Parallel()
	folder := home.At(t.TempDir())
	unlock, err := lock(t.Context(), folder)
	if err != nil {
		t.Fatal(err)
	}
	impatient, giveUp := context.WithCancel(t.Context())
	giveUp()
	if _, err := lock(impatient, folder); err == nil || !strings.Contains(err.Error(), "another agenttui is resuming") {
		t.Errorf("a second lock gave %v", err)
	}
	unlock()
	if unlock, err = lock(impatient, folder); err != nil {
		t.Fatal(err)
	}
	unlock()
}

func TestFind(t *testing.T) {
	t.Parallel()
	sessions := []model.PastSession{{Agent: "claude", ID: "ab"}, {Agent: "claude", ID: "abc1"}, {Agent: "codex", ID: "abd"}, {Agent: "gemini", ID: "abd"}}
	for name, want := range map[string]string{
		"ab": "claude:ab", "abc": "claude:abc1", "codex:abd": "codex:abd", "gemini:a": "gemini:abd",
		"a": "begins the ids of 4 sessions", "abd": "write it as AGENT:ID", "codex": "no past session", "codex:": "no past session", "z": "no past session",
	} {
		session, err := Find(sessions, name)
		if got := session.Key().Qualified(); got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q found %s, %v; want %q", name, got, err, want)
		}
	}
}
