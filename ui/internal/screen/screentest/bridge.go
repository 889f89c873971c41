package screentest

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// Bridge answers the client's calls from canned data, and notes them.
type Bridge struct {
	Client  *bridgeclient.Client
	Details map[model.RequestID]model.Detail
	History []model.Record
	Preview []string
	Answers map[model.RequestID]model.Answer
	// Broken is the ending of the paths whose calls lose their connection.
	Broken string
	// Refusal, if set, is the reason for which every answer is refused.
	Refusal string
	Rules   Rules
	// Filter is that of the latest call for History.
	Filter model.HistoryFilter
	// Routes serves the calls whose patterns a test has given it, under the same lock as [Bridge.Edit].
	Routes http.ServeMux

	mu    sync.Mutex
	calls []string
}

func (b *Bridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	b.mu.Lock()
	defer b.mu.Unlock()
	path := strings.TrimPrefix(r.URL.Path, "/v1/")
	b.calls = append(b.calls, path)
	if b.Broken != "" && strings.HasSuffix(path, b.Broken) {
		panic(http.ErrAbortHandler)
	}
	if _, pattern := b.Routes.Handler(r); pattern != "" {
		b.Routes.ServeHTTP(w, r)
		return
	}
	if b.serveRules(w, r, path) {
		return
	}
	parts := append(strings.Split(path, "/"), "", "")
	id, reply := model.RequestID(parts[1]), json.NewEncoder(w)
	switch parts[0] + " " + parts[2] {
	case "requests ":
		_ = reply.Encode(b.Details[id])
	case "requests answer":
		if b.Refusal != "" {
			w.WriteHeader(http.StatusConflict)
			_ = reply.Encode(bridgeclient.Error{Code: bridgeclient.CodeConflict, Message: b.Refusal})
			return
		}
		var answer model.Answer
		_ = json.NewDecoder(r.Body).Decode(&answer)
		b.Answers[id] = answer
		_ = reply.Encode(model.Record{Request: id, Ending: model.Ending{Outcome: answer.Outcome, Actor: model.ActorUser}})
	case "requests edit":
		b.serveEdit(reply, r, id)
	case "requests record":
		if at := slices.IndexFunc(b.History, func(r model.Record) bool { return r.Request == id }); at >= 0 {
			_ = reply.Encode(b.History[at])
			return
		}
		w.WriteHeader(http.StatusConflict)
		_ = reply.Encode(bridgeclient.Error{Code: bridgeclient.CodeConflict, Message: "still open"})
	case "history ":
		b.Filter = model.HistoryFilter{}
		_ = json.NewDecoder(r.Body).Decode(&b.Filter)
		_ = reply.Encode(b.History)
	case "sessions preview":
		_ = reply.Encode(model.Preview{Lines: b.Preview})
	default:
		_ = reply.Encode(model.Session{ID: model.SessionID(id)})
	}
}

// serveEdit gives an edited command the warnings of the request, and takes its approval as an answer.
func (b *Bridge) serveEdit(reply *json.Encoder, r *http.Request, id model.RequestID) {
	if strings.HasSuffix(r.URL.Path, "/preview") {
		_ = reply.Encode(bridgeclient.EditPreview{Verdict: model.Verdict{Warnings: b.Details[id].Warnings}})
		return
	}
	var edit bridgeclient.Edit
	_ = json.NewDecoder(r.Body).Decode(&edit)
	b.Answers[id] = model.Answer{Outcome: model.Approved}
	ending := model.Ending{Outcome: model.Approved, Actor: model.ActorUser, EditedCommand: edit.Command}
	_ = reply.Encode(bridgeclient.EditResult{Record: model.Record{Request: id, Ending: ending}})
}

// Edit runs a function that reads or changes the fields.
func (b *Bridge) Edit(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
}

// Count returns the number of calls whose path ends in this way.
func (b *Bridge) Count(path string) (n int) {
	b.Edit(func() { n = strings.Count(strings.Join(b.calls, "\n")+"\n", path+"\n") })
	return n
}

// NewBridge starts a bridge that knows nothing, and stops it when the test ends.
func NewBridge(tb testing.TB) *Bridge {
	tb.Helper()
	b := &Bridge{Details: map[model.RequestID]model.Detail{}, Answers: map[model.RequestID]model.Answer{}}
	server := httptest.NewServer(b)
	b.Client = bridgeclient.NewWithDialer(func(ctx context.Context) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	})
	tb.Cleanup(server.Close)
	tb.Cleanup(b.Client.Close)
	return b
}

// Session returns a session whose id is its title.
func Session(title string, state model.State, summary string, since time.Time) model.Session {
	return model.Session{
		ID: model.SessionID(title), Agent: "claude", State: state, Section: state.Section(), Title: title, Summary: summary,
		Cwd: "/src/" + title, Branch: "main", PID: 4242, Program: "claude", Alive: true, Since: since, Heard: since,
		Pane: &model.Pane{ID: "%3", Source: model.SourceTerminal, Address: "work:2.1"},
	}
}

// Asking returns a session with one request, whose id is the session's title and whose detail the bridge now serves.
func (b *Bridge) Asking(title string, detail model.Detail, since time.Time) model.Session {
	content := detail.Content.Readable()
	state := model.StateApproval
	if content.Kind == model.KindQuestion || content.Kind == model.KindPlan {
		state = model.State(content.Kind)
	}
	session, id := Session(title, state, content.Summary(), since), model.RequestID(title)
	session.Requests = []model.Request{{
		ID: id, Tool: content.Tool, Summary: session.Summary, Kind: content.Kind, Answerable: true, Opened: since, Cwd: content.Cwd,
	}}
	b.Edit(func() { b.Details[id] = detail })
	return session
}

// Bash returns a request to run a command.
func Bash(command string) model.Detail {
	return model.Detail{Content: model.Content{Tool: "Bash", Command: command, CanStop: true}, Payload: []byte(`{"tool_name":"Bash"}`)}
}
