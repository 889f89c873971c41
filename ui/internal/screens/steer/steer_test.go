package steer_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/quarantine"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// rig has two working sessions, billing and web, with the cursor on billing.
type rig struct {
	*screentest.Rig
	billing, web model.Session
	// calls are those that steered, and refusal, if set, is why each fails.
	calls   []string
	refusal string
}

func newRig(t *testing.T, view func(*screen.Env) screen.Screen) *rig {
	t.Helper()
	r := &rig{Rig: screentest.New(t, view)}
	for _, verb := range []string{"interrupt", "end", "name"} {
		r.Bridge.Routes.HandleFunc("POST /v1/sessions/{session}/"+verb, func(w http.ResponseWriter, call *http.Request) {
			if r.refusal != "" {
				w.WriteHeader(http.StatusConflict)
				_ = json.NewEncoder(w).Encode(bridgeclient.Error{Code: bridgeclient.CodeConflict, Message: r.refusal})
				return
			}
			var body bridgeclient.Name
			_ = json.NewDecoder(call.Body).Decode(&body)
			r.calls = append(r.calls, strings.TrimSpace(verb+" "+strings.TrimPrefix(call.PathValue("session"), "claude:")+" "+body.Name))
			w.WriteHeader(http.StatusNoContent)
		})
	}
	r.billing = screentest.Session("billing", model.StateWorking, "Bash: make", r.Now.Add(-time.Hour))
	r.web = screentest.Session("web", model.StateWorking, "Bash: npm test", r.Now)
	r.Put(r.billing, r.web)
	return r
}

func (r *rig) wantCalls(t *testing.T, want ...string) {
	t.Helper()
	r.Bridge.Edit(func() {
		if !slices.Equal(r.calls, want) {
			t.Errorf("the calls are %q, want %q", r.calls, want)
		}
	})
}

func in(state model.State, session model.Session) model.Session {
	session.State, session.Section = state, state.Section()
	return session
}

func TestNothingStopsUntilItIsConfirmed(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.Press("I").WantText("Interrupt 1 session", "The session stays open", "· billing", "Bash: make").WantNoText("· web").Press("esc")
	r.Press("E").WantText("End 1 session", "killed if it does not", "billing").Press("esc")
	r.wantCalls(t)
	r.Press("I", "enter").WantNotice("Interrupted 1 session").Press("j", "E", "E").WantNotice("Ended 1 session")
	r.wantCalls(t, "interrupt billing", "end web")
}

func TestTheCursorFollowsAnInterruptedSession(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.Press("I", "enter").Put(in(model.StateIdle, r.billing)).Press("r").WantText("Message to billing")
}

func TestARefusalStaysInView(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.refusal = "the agent is suspended"
	r.Press("I", "enter").WantText("Interrupted 0 sessions", "billing", r.refusal).WantOff("enter", "It has been sent")
}

func TestEachSaysWhyItIsOff(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.Update(model.Update{Removed: []model.SessionKey{r.web.Key()}})
	r.Put(in(model.StateDone, r.billing)).WantOff("I", "Only a working session")
	r.Put(in(model.StateWaiting, r.billing)).WantOff("I", "would refuse in your name")
	r.Asks("billing", screentest.Bash("make")).WantOff("I", "to deny and stop")

	r.billing.Cannot = model.Cannot{Interrupt: "It has no pane", End: "It hosts others"}
	r.Put(r.billing).WantOff("I", "It has no pane").WantOff("E", "It hosts others")
	r.Info(bridgeclient.Info{})
	for _, key := range []string{"I", "E", "t"} {
		r.WantOff(key, "too old")
	}
	r.Update(model.Update{Reset: true}).WantOff("I", "No session").WantOff("E", "No session").WantOff("t", "No session")
}

func TestASessionThatChangesUnderTheConfirmationDropsOut(t *testing.T) {
	t.Parallel()
	for what, test := range map[string]struct {
		key    string
		before model.State
		change func(*rig)
	}{
		"it asks":             {"I", model.StateWorking, func(r *rig) { r.Asks("billing", screentest.Bash("make")) }},
		"its turn ends":       {"I", model.StateWorking, func(r *rig) { r.Put(in(model.StateDone, r.billing)).Put(r.billing) }},
		"it goes to work":     {"E", model.StateDone, func(r *rig) { r.Put(r.billing) }},
		"its process changes": {"E", model.StateWorking, func(r *rig) { r.billing.PID++; r.Put(r.billing) }},
	} {
		t.Run(what, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, sessions.New)
			r.Put(in(test.before, r.billing)).Press(test.key)
			test.change(r)
			r.WantText("1 dropped out").WantOff("enter", "Nothing is left")
		})
	}
}

func TestOfMarkedRowsOnlyThoseAtWorkAreInterrupted(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.Put(in(model.StateDone, r.billing)).Press("space", "space").WantOff("t", "for one row")
	r.Press("I").WantText("Interrupt 1 session · 1 left out", "web", "billing", "working session").Press("enter")
	r.wantCalls(t, "interrupt web")
}

func TestQuarantineOffersToInterruptForAWhile(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.Press("x").Put(in(model.StateQuarantined, r.billing)).WantNotice("billing: quarantined, but its agent runs on. Press I")
	r.WantText("▌● web").Press("I").WantText("Interrupt 1 session", "billing").WantNoText("web").Press("esc")
	r.Update(model.Update{Removed: []model.SessionKey{r.billing.Key()}}).WantOff("I", "has gone")
	r.Wait(time.Minute).Press("I", "enter")
	r.wantCalls(t, "interrupt web")
}

func TestQuarantineOffersNoInterruptThatWouldFail(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.billing.Cannot.Interrupt = "It has no pane"
	r.Put(r.billing).Press("x").Put(in(model.StateQuarantined, r.billing)).WantNotice("its agent runs on")
	r.Press("I").WantText("Interrupt 1 session", "web")
}

func TestAQuarantinedSessionCanBeStopped(t *testing.T) {
	t.Parallel()
	r := newRig(t, quarantine.New)
	r.Put(in(model.StateQuarantined, r.billing)).Press("I", "enter", "E", "enter")
	r.wantCalls(t, "interrupt billing", "end billing")
}

func TestANameIsGivenKeptThroughARefusalAndTakenBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	r.refusal = "the disk is full"
	r.Press("t").WantText("Rename billing").Press("fix login", "enter").WantNotice("the disk is full").WantText("› fix login")
	r.Bridge.Edit(func() { r.refusal = "" })
	r.Press("enter").WantNotice("Renamed to fix login").WantNoText("Rename billing")

	r.billing.Title, r.billing.Project = "fix login", "billing"
	r.Put(r.billing).Press("t").WantText("Rename fix login · empty for billing", "› fix login")
	r.Press("ctrl+u", "enter").WantNotice("Renamed to billing")
	r.Press("t").Update(model.Update{Removed: []model.SessionKey{r.billing.Key()}}).WantOff("enter", "has gone")
	r.wantCalls(t, "name billing fix login", "name billing")
}

func TestEachDialogFitsEverySizeSafely(t *testing.T) {
	t.Parallel()
	r := newRig(t, sessions.New)
	foreign := strings.Repeat("漢字\x1b]0;x\a\u202e\n", 20)
	r.billing.Title, r.billing.Project, r.billing.Summary, r.billing.Cwd = foreign, foreign, foreign, foreign
	r.Put(r.billing)
	for _, key := range []string{"I", "E", "t"} {
		r.Press(key)
		for _, height := range []int{6, 22} {
			for width := 20; width <= 130; width++ {
				lines := r.Env.Stack.Top().View(new(screen.Frame), screen.Area{Width: width, Height: height})
				wrong := func(line string) bool {
					return paint.Width(line) > width || strings.ContainsAny(line, "\x1b\a\u202e\n")
				}
				if len(lines) > height || slices.ContainsFunc(lines, wrong) {
					t.Fatalf("%s at %d by %d: %q", key, width, height, lines)
				}
			}
		}
		r.Press("esc")
	}
}
