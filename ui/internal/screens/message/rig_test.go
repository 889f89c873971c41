package message_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// rig is the first view, on a bridge that takes messages. Calls run in line, so its fields need no lock.
type rig struct {
	*screentest.Rig
	t *testing.T
	// calls has each change that was asked for, as its path and its text.
	calls []string
	// results are what becomes of a message to each session. By default it is delivered.
	results map[string]model.Message
	// refusals are the reasons for which each session's calls fail.
	refusals map[string]string
	whole    []model.Message
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{Rig: screentest.New(t, sessions.New), t: t, results: map[string]model.Message{}, refusals: map[string]string{}}
	r.Bridge.Routes.HandleFunc("GET /v1/sessions/{id}/messages", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(r.whole) })
	for _, path := range []string{"reply", "messages", "messages/"} {
		r.Bridge.Routes.HandleFunc("POST /v1/sessions/{id}/"+path, r.serveChange)
	}
	return r
}

func (r *rig) serveChange(w http.ResponseWriter, call *http.Request) {
	id := strings.TrimPrefix(call.PathValue("id"), "claude/")
	if why := r.refusals[id]; why != "" {
		w.WriteHeader(http.StatusConflict)
		_ = json.NewEncoder(w).Encode(bridgeclient.Error{Code: bridgeclient.CodeConflict, Message: why})
		return
	}
	var body bridgeclient.Reply
	_ = json.NewDecoder(call.Body).Decode(&body)
	r.calls = append(r.calls, strings.TrimSpace(id+strings.TrimPrefix(call.URL.Path, "/v1/sessions/"+call.PathValue("id"))+" "+body.Text))
	_ = json.NewEncoder(w).Encode(cmp.Or(r.results[id], model.Message{State: model.MessageDelivered}))
}

func (r *rig) session(title string, state model.State, queue ...model.Message) model.Session {
	session := screentest.Session(title, state, "On "+title, r.Now)
	session.Queued = queue
	return session
}

func (r *rig) put(title string, state model.State, queue ...model.Message) *rig {
	r.Put(r.session(title, state, queue...))
	return r
}

func (r *rig) message(id model.MessageID, state model.MessageState, text string) model.Message {
	return model.Message{ID: id, State: state, Text: text, Operator: model.Operator{Actor: model.ActorUser}, Sent: r.Now}
}

func (r *rig) wantCalls(want ...string) {
	r.t.Helper()
	if !slices.Equal(r.calls, want) {
		r.t.Fatalf("the bridge was asked %q, want %q", r.calls, want)
	}
}

// pressSlowly presses a key whose call is made and answered only when finish is called.
func (r *rig) pressSlowly(key string) (finish func()) {
	action, _ := r.Action(key)
	call := action.Run()
	r.Wait(0)
	return func() {
		call().(loop.Result)() //nolint:errcheck // anything else fails the test
		r.Wait(0)
	}
}

func paste(text string) tea.KeyMsg {
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true}
}
