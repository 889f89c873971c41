package conversation

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keymap"
	"github.com/agenttui/agenttui/ui/internal/rowset"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
)

// beneath is a view with one row selected.
type beneath struct {
	row     *rowset.Row
	request *model.Request
}

func (*beneath) Sync(bool) tea.Cmd                        { return nil }
func (*beneath) View(*screen.Frame, screen.Area) []string { return []string{"the view beneath"} }
func (*beneath) Actions() []screen.Action                 { return nil }
func (*beneath) Count(bool) int                           { return 0 }
func (*beneath) Leave()                                   {}
func (*beneath) Hints() []keymap.Binding                  { return nil }
func (b *beneath) Selected() *rowset.Row                  { return b.row }
func (b *beneath) SelectedRequest() *model.Request        { return b.request }

// transcript serves a conversation in pages. A cursor is an index into its items.
type transcript struct {
	items     []model.Item
	subagents map[string][]model.Item
	perPage   int
	note      string
	// changed are sent again with the next page that follows the conversation.
	changed []model.Item
	reset   bool
	refusal *bridgeclient.Error
}

func (t *transcript) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if t.refusal != nil {
		w.WriteHeader(http.StatusConflict)
		_ = json.NewEncoder(w).Encode(t.refusal)
		return
	}
	var query model.ConversationQuery
	_ = json.NewDecoder(r.Body).Decode(&query)
	all := t.items
	if query.Subagent != "" {
		all = t.subagents[query.Subagent]
	}
	got := model.Conversation{Note: t.note, Reset: t.reset}
	at, _ := strconv.Atoi(string(query.Before + query.After))
	from, to := max(len(all)-t.perPage, 0), len(all)
	switch {
	case t.reset:
	case query.Before != "":
		from, to = max(at-t.perPage, 0), at
	case query.After != "":
		from, to = at, min(at+t.perPage, len(all))
		got.Items, t.changed = t.changed, nil
	}
	got.Items, got.Newer, got.More = append(got.Items, all[from:to]...), model.Cursor(strconv.Itoa(to)), to < len(all)
	if t.reset = false; from > 0 {
		got.Older = model.Cursor(strconv.Itoa(from))
	}
	_ = json.NewEncoder(w).Encode(got)
}

// add numbers items, and puts them at the end.
func (t *transcript) add(items ...model.Item) {
	for _, item := range items {
		item.ID = model.ItemID(strconv.Itoa(len(t.items)))
		t.items = append(t.items, item)
	}
}

type rig struct {
	*screentest.Rig
	t          *testing.T
	view       *beneath
	session    model.Session
	transcript *transcript
}

// newRig has the session billing selected, at 80×22.
func newRig(t *testing.T, items ...model.Item) *rig {
	t.Helper()
	r := &rig{t: t, view: &beneath{}, transcript: &transcript{perPage: 40}}
	r.Rig = screentest.New(t, func(*screen.Env) screen.Screen { return r.view })
	r.Room = screen.Area{Width: 80, Height: 22}
	r.transcript.add(items...)
	r.Bridge.Routes.Handle("POST /v1/sessions/{id}/conversation", r.transcript)
	r.put(screentest.Session("billing", model.StateWorking, "", r.Now))
	return r
}

func (r *rig) put(session model.Session) *rig {
	r.session = session
	r.Put(session)
	r.view.row = r.Env.Store.Rows.Find(rowset.ID{Session: session.Key()})
	return r
}

func (r *rig) open() *rig {
	r.Open(New)
	return r
}

// says adds items, and changes the row's revision.
func (r *rig) says(items ...model.Item) *rig {
	r.Bridge.Edit(func() { r.transcript.add(items...) })
	r.session.Revision++
	return r.put(r.session)
}

func (r *rig) reader() *reader {
	r.t.Helper()
	top, ok := r.Env.Stack.Top().(*reader)
	if !ok {
		r.t.Fatalf("the top screen is %T", r.Env.Stack.Top())
	}
	return top
}

func (r *rig) painted() []string { return r.Env.Stack.Top().View(&screen.Frame{}, r.Room) }

// body is the plain lines inside the box.
func (r *rig) body() []string {
	lines := strings.Split(ansi.Strip(strings.Join(r.painted(), "\n")), "\n")
	return lines[1 : len(lines)-1]
}

func (r *rig) calls() int { return r.Bridge.Count("conversation") }

func (r *rig) find(words string) *rig {
	r.Press("/", words, "enter")
	return r
}

// wantCursor checks that a line under the cursor has a text.
func (r *rig) wantCursor(text string) *rig {
	r.t.Helper()
	body := r.body()
	if !slices.ContainsFunc(body, func(line string) bool { return strings.ContainsAny(line, "▌█") && strings.Contains(line, text) }) {
		r.t.Fatalf("want the cursor on %q:\n%s", text, strings.Join(body, "\n"))
	}
	return r
}

func (r *rig) wantNotice(text string) {
	r.t.Helper()
	if got, _ := r.Env.Notice.Current(); !strings.Contains(got, text) {
		r.t.Fatalf("the notice is %q, want %q", got, text)
	}
}

func prompt(text string) model.Item { return model.Item{Kind: model.ItemPrompt, Text: text} }
func reply(text string) model.Item  { return model.Item{Kind: model.ItemReply, Text: text} }

func called(call model.ToolCall) model.Item {
	return model.Item{Kind: model.ItemTool, Text: call.Name + ": " + call.Subject, Tool: &call}
}

func ran(command, output string) model.Item {
	return called(model.ToolCall{Name: "Bash", Subject: command, Output: output, Result: model.ResultRan})
}

// turns are a prompt, a call and a reply each, numbered from 1.
func turns(count int) (items []model.Item) {
	for i := 1; i <= count; i++ {
		items = append(items, prompt(fmt.Sprintf("ask %d.", i)), ran(fmt.Sprintf("make t%d.", i), fmt.Sprintf("built %d.", i)), reply(fmt.Sprintf("answer %d.", i)))
	}
	return items
}

func commands(from, to int) (items []model.Item) {
	for i := from; i <= to; i++ {
		items = append(items, ran(fmt.Sprintf("step %d.", i), fmt.Sprintf("result %d.", i)))
	}
	return items
}
