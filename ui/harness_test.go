package ui

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"
	"go.uber.org/goleak"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC //nolint:reassign // the golden screens show times
	_ = flag.Set("rapid.seed", "1")
	goleak.VerifyTestMain(m)
}

var epoch = time.Date(2026, 1, 2, 15, 4, 5, 0, time.UTC)

// fakeBridge answers the client's calls from canned data, and notes them.
type fakeBridge struct {
	mu      sync.Mutex
	details map[model.RequestID]model.Detail
	history []model.Record
	preview []string
	answers map[model.RequestID]model.Answer
	calls   []string
	// broken is the ending of the paths whose calls lose their connection.
	broken string
}

func (b *fakeBridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	path := strings.TrimPrefix(r.URL.Path, "/v1/")
	b.calls = append(b.calls, path)
	if b.broken != "" && strings.HasSuffix(path, b.broken) {
		panic(http.ErrAbortHandler)
	}
	parts := append(strings.Split(path, "/"), "", "")
	id, reply := model.RequestID(parts[1]), json.NewEncoder(w)
	switch parts[0] + " " + parts[2] {
	case "requests ":
		_ = reply.Encode(b.details[id])
	case "requests answer":
		var answer model.Answer
		_ = json.NewDecoder(r.Body).Decode(&answer)
		b.answers[id] = answer
		_ = reply.Encode(model.Record{Request: id, Ending: model.Ending{Outcome: answer.Outcome, Actor: model.ActorUser}})
	case "requests record":
		if at := slices.IndexFunc(b.history, func(r model.Record) bool { return r.Request == id }); at >= 0 {
			_ = reply.Encode(b.history[at])
			return
		}
		w.WriteHeader(http.StatusConflict)
		_ = reply.Encode(bridgeclient.Error{Code: bridgeclient.CodeConflict, Message: "still open"})
	case "history ":
		_ = reply.Encode(b.history)
	case "sessions preview":
		_ = reply.Encode(model.Preview{Lines: b.preview})
	default:
		_ = reply.Encode(model.Session{ID: model.SessionID(id)})
	}
}

func (b *fakeBridge) edit(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
}

func (b *fakeBridge) count(path string) (n int) {
	b.edit(func() { n = strings.Count(strings.Join(b.calls, "\n")+"\n", path+"\n") })
	return n
}

// harness drives a dashboard by a fake clock, and runs its commands in line.
type harness struct {
	*dashboard
	tb      testing.TB
	time    time.Time
	timers  []time.Time
	bridges map[string]*fakeBridge
	written bytes.Buffer
	wakes   int
	quit    bool
}

// newHarness returns a connected dashboard, with a fake bridge for each of
// options.Hosts or else for this machine alone.
func newHarness(tb testing.TB, width, height int, options Options) *harness {
	tb.Helper()
	h := &harness{tb: tb, time: epoch, bridges: map[string]*fakeBridge{}}
	if options.Hosts == nil {
		options.Hosts = []Host{{Jump: func(context.Context, model.Session) error { return nil }}}
	}
	for i, host := range options.Hosts {
		bridge := &fakeBridge{details: map[model.RequestID]model.Detail{}, answers: map[model.RequestID]model.Answer{}}
		server := httptest.NewServer(bridge)
		client := bridgeclient.NewWithDialer(func(ctx context.Context) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
		})
		tb.Cleanup(server.Close)
		tb.Cleanup(client.Close)
		h.bridges[host.Name], options.Hosts[i].Client = bridge, client
	}
	keys, err := keymap.New(options.Keys)
	if err != nil {
		tb.Fatal(err)
	}
	h.dashboard = newDashboard(tb.Context(), options, keys)
	h.theme = paint.NewTheme(paint.Look{Profile: termenv.ANSI256})
	h.clock, h.burst, h.terminal = func() time.Time { return h.time }, func() bool { return false }, &h.written
	h.sleep = func(d time.Duration) tea.Cmd {
		h.timers = append(h.timers, h.time.Add(d))
		return nil
	}
	h.resize(width, height)
	for _, host := range options.Hosts {
		h.update(host.Name, model.Update{Reset: true})
	}
	return h
}

func (h *harness) send(msg tea.Msg) *harness {
	switch msg := msg.(type) {
	case nil:
	case tea.QuitMsg:
		h.quit = true
	case tea.BatchMsg:
		for _, cmd := range msg {
			h.send(cmd())
		}
	default:
		if _, cmd := h.Update(msg); cmd != nil {
			h.send(cmd())
		}
	}
	return h
}

func (h *harness) resize(width, height int) *harness {
	return h.send(tea.WindowSizeMsg{Width: width, Height: height})
}

func (h *harness) update(host string, update model.Update) *harness {
	return h.send(arrivalsMsg{{host: host, update: update}})
}

func (h *harness) put(sessions ...model.Session) *harness {
	return h.update("", model.Update{Sessions: sessions})
}

func (h *harness) lose(host string) *harness {
	return h.send(arrivalsMsg{{host: host, err: bridgeclient.ErrUnreachable}})
}

// wait lets time pass, and wakes the dashboard only when it has asked to be woken.
func (h *harness) wait(d time.Duration) *harness {
	end := h.time.Add(d)
	for {
		slices.SortFunc(h.timers, time.Time.Compare)
		if len(h.timers) == 0 || h.timers[0].After(end) {
			h.time = end
			return h
		}
		h.time, h.timers = h.timers[0], h.timers[1:]
		h.wakes++
		h.send(wakeMsg{})
	}
}

var namedKeys = map[string]tea.KeyType{
	"enter": tea.KeyEnter, "esc": tea.KeyEsc, "tab": tea.KeyTab, "space": tea.KeySpace,
	"up": tea.KeyUp, "down": tea.KeyDown, "pgdown": tea.KeyPgDown,
}

// hit presses a key at once. Several characters come as one run, as from a paste.
func (h *harness) hit(key string) *harness {
	if kind, named := namedKeys[key]; named {
		return h.send(tea.KeyMsg{Type: kind, Runes: map[string][]rune{"space": {' '}}[key]})
	}
	return h.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)})
}

// tap presses each key after time to read the screen.
func (h *harness) tap(keys ...string) *harness {
	for _, key := range keys {
		h.wait(1100 * time.Millisecond).hit(key)
	}
	return h
}

// typeOut types text at an ordinary speed.
func (h *harness) typeOut(text string) *harness {
	for _, r := range text {
		h.wait(120 * time.Millisecond).hit(strings.NewReplacer(" ", "space", "\n", "enter").Replace(string(r)))
	}
	return h
}

func (h *harness) screen() string { return ansi.Strip(h.View()) }

func (h *harness) wantText(texts ...string) *harness {
	h.tb.Helper()
	for _, text := range texts {
		if !strings.Contains(h.screen(), text) {
			h.tb.Fatalf("want %q on the screen:\n%s", text, h.screen())
		}
	}
	return h
}

func (h *harness) wantNoText(text string) *harness {
	h.tb.Helper()
	if strings.Contains(h.screen(), text) {
		h.tb.Fatalf("want no %q on the screen:\n%s", text, h.screen())
	}
	return h
}

type answers map[model.RequestID]model.Answer

var approved, denied = model.Answer{Outcome: model.Approved}, model.Answer{Outcome: model.Denied}

func (h *harness) wantAnswersOn(host string, want answers) *harness {
	h.tb.Helper()
	var diff string
	bridge := h.bridges[host]
	bridge.edit(func() { diff = cmp.Diff(want, answers(bridge.answers)) })
	if diff != "" {
		h.tb.Fatalf("answers (-want +got):\n%s\n%s", diff, h.screen())
	}
	return h
}

func (h *harness) wantAnswers(want answers) *harness {
	h.tb.Helper()
	return h.wantAnswersOn("", want)
}

func (h *harness) session(title string, state model.State, summary string) model.Session {
	return model.Session{
		ID: model.SessionID(title), Agent: "claude", State: state, Section: state.Section(), Title: title, Summary: summary,
		Cwd: "/src/" + title, Branch: "main", PID: 4242, Program: "claude", Alive: true, Since: h.time, Heard: h.time,
		Pane: &model.Pane{ID: "%3", Source: model.SourceTerminal, Address: "work:2.1"},
	}
}

// asking returns a session with one request, whose id is the session's title.
func (h *harness) asking(host, title string, detail model.Detail) model.Session {
	content := detail.Content.Readable()
	state := model.State(content.Kind)
	if content.Kind == model.KindUnknown {
		state = model.StateApproval
	}
	session := h.session(title, state, content.Summary())
	id := model.RequestID(title)
	session.Requests = []model.Request{{ID: id, Tool: content.Tool, Summary: session.Summary, Kind: content.Kind, Answerable: true, Opened: h.time}}
	bridge := h.bridges[host]
	bridge.edit(func() { bridge.details[id] = detail })
	return session
}

func (h *harness) asks(title string, detail model.Detail) *harness {
	return h.put(h.asking("", title, detail))
}

// works ends a session's request, as the bridge would after an answer.
func (h *harness) works(title string) *harness {
	return h.put(h.session(title, model.StateWorking, "Working"))
}

func bash(command string) model.Detail {
	return model.Detail{Content: model.Content{Tool: "Bash", Command: command, CanStop: true}, Payload: []byte(`{"tool_name":"Bash"}`)}
}

var (
	grantable = model.Detail{Warnings: []string{"rewrites remote history"}, Content: model.Content{
		Tool: "Bash", Command: "git push --force origin fix/rounding", Description: "Push the rebased branch",
		Grants: []model.Grant{{Allows: "Bash(git push:*)", Stored: ".claude/settings.local.json"}, {Allows: "accept edits", Stored: "this session", ChangesMode: true}},
	}}
	edit = model.Detail{
		Content: model.Content{Tool: "Edit", Subject: "token.go", File: &model.FileChange{Path: "/src/auth/token.go", Edits: []model.Edit{{Old: "<", New: "<="}}}},
		Diff:    "--- a\n+++ b\n@@ -9,3 +9,3 @@\n \t}\n-\treturn now < expiry\n+\treturn now <= expiry\n }\n",
	}
	questions = model.Detail{Content: model.Content{Kind: model.KindQuestion, Tool: "AskUserQuestion", Questions: []model.Question{
		{Text: "Which database?", Header: "Storage", Options: []model.Option{{Label: "SQLite", Description: "Nothing to install"}, {Label: "Postgres"}}},
		{Text: "Which extras?", Multiple: true, Options: []model.Option{{Label: "Tests"}, {Label: "Docs"}, {Label: "CI"}}},
	}}}
	plan    = model.Detail{Content: model.Content{Kind: model.KindPlan, Tool: "ExitPlanMode", Text: "# Move the queue\n\n1. Add `queue_v2`.\n2. Drain the old one."}}
	unknown = model.Detail{Content: model.Content{Kind: model.KindUnknown}, Payload: []byte(`{"session_id":"qa3"}`)}
)
