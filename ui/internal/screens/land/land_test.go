package land_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/review"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// rig has one finished session in a worktree. Its bridge's lock guards the other fields.
type rig struct {
	*screentest.Rig
	t       *testing.T
	landing model.Landing
	// reply ends the reply to each order.
	reply  bridgeclient.LandingUpdate
	orders []model.LandingOrder
	sent   []string
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{Rig: screentest.New(t, sessions.New), t: t, reply: bridgeclient.LandingUpdate{Result: &model.LandingResult{}}, landing: model.Landing{
		Worktree: "/src/round", Branch: "round", Base: "main", Commits: 2, Loose: 1, Message: "Round once", Ignored: []string{".env"}, Digest: "first",
	}}
	r.Bridge.Routes.HandleFunc("GET /v1/sessions/billing/landing", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(r.landing) })
	r.Bridge.Routes.HandleFunc("POST /v1/sessions/billing/landing", func(w http.ResponseWriter, call *http.Request) {
		var order model.LandingOrder
		_ = json.NewDecoder(call.Body).Decode(&order)
		if r.orders = append(r.orders, order); r.reply.Result != nil {
			r.landing.Landed, r.landing.Digest = true, "landed"
		}
		_ = json.NewEncoder(w).Encode(r.reply)
	})
	r.Bridge.Routes.HandleFunc("POST /v1/sessions/billing/messages", func(w http.ResponseWriter, call *http.Request) {
		var message bridgeclient.Reply
		_ = json.NewDecoder(call.Body).Decode(&message)
		r.sent = append(r.sent, message.Text)
		_ = json.NewEncoder(w).Encode(model.Message{State: model.MessageDelivered})
	})
	r.Put(r.session(model.StateDone)).Press("g")
	return r
}

func (r *rig) session(state model.State) model.Session {
	session := screentest.Session("billing", state, "Rounded", r.Now)
	session.Branch, session.Worktree = "round", "round"
	return session
}

func (r *rig) with(change func()) *rig {
	r.Bridge.Edit(change)
	return r
}

func (r *rig) wantOrders(want ...model.LandingOrder) {
	r.t.Helper()
	r.with(func() {
		if !slices.Equal(r.orders, want) {
			r.t.Errorf("the orders were %+v, want %+v", r.orders, want)
		}
	})
}

func TestSquashThenRemove(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Press("W").WantText("Land billing", "round", "main", "/src/round", "2 commits, 1 loose file", ".env", "Merge into main", "Squash", "Discard the work, and end the session")
	r.Press("s").WantText("Commit message", "Round once").Press(", at the end", "enter")
	r.WantText("Squashed round into main", "nothing that main lacks", "Remove the worktree and its branch, and end the session")
	r.Press("x").WantText("Removed the worktree of round").WantNoText("Branch  ")
	r.wantOrders(
		model.LandingOrder{Action: model.LandingSquash, Message: "Round once, at the end", Digest: "first"},
		model.LandingOrder{Action: model.LandingRemove, Digest: "landed"},
	)
}

func TestAMergeAsksForAMessageOnlyIfItCommitsFiles(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Press("W", "m").WantText("Commit message for the loose files").Press("esc")
	r.with(func() { r.landing.Loose = 0 }).Press("l", "m").WantText("Merged round into main")
	r.wantOrders(model.LandingOrder{Action: model.LandingMerge, Digest: "first"})
}

func TestAFailureShowsWholeAndKeepsTheMessage(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	output := "the hook failed:\x1b[2J\n" + strings.Repeat("a complaint\n", 60) + "the last complaint"
	r.with(func() { r.reply = bridgeclient.LandingUpdate{Failure: &bridgeclient.LandingError{Message: output}} })
	r.Press("W", "s", "!", "enter").WantText("Could not squash round into main", "the hook failed:<U+001B>[2J")
	r.Press("G").WantText("the last complaint", "Squash into main").Press("s").WantText("Round once!")
}

func TestADiscardAsksAgainAndItsResultStays(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.with(func() { r.reply.Result.Undo = "agenttui discard --undo round" })
	r.Press("W", "d").WantText("Discard the work on round?", "ends the session").Press("esc").WantText("Merge into main")
	r.wantOrders()
	r.Press("d", "enter").Update(model.Update{Removed: []model.SessionKey{r.session("").Key()}}).Wait(time.Hour)
	if r.WantText("Discarded the work on round", "To get it back", "--undo round").Press("y"); r.Copied != "agenttui discard --undo round" {
		t.Errorf("copied %q", r.Copied)
	}
	r.wantOrders(model.LandingOrder{Action: model.LandingDiscard, Digest: "first"})
}

func TestWorkWithNoBaseCanOnlyBeDiscarded(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.with(func() { r.landing = model.Landing{Worktree: "/src/round", CannotLand: "it has no base"} })
	r.Press("W").WantText("Cannot land: it has no base").WantNoText("Remove").WantNoText("nothing that").Press("d").WantText("Discard the work on the detached HEAD?")
}

func TestAConflictOffersARebase(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.with(func() { r.landing.Conflicts = []string{"total.go", "tax.go"} })
	r.Press("W").WantText("Conflicts with main: total.go, tax.go", "Ask the agent to rebase").WantNoText("Merge into").WantOff("m", "conflicts").WantOff("s", "conflicts")
	r.Press("r").WantText("Message to billing", "total.go, tax.go").Press("enter").WantNoText("Land billing")
	r.with(func() {
		if !slices.Equal(r.sent, []string{r.landing.RebaseMessage()}) {
			t.Errorf("sent %q", r.sent)
		}
	})
	r.Press("W").Update(model.Update{Removed: []model.SessionKey{r.session("").Key()}}).WantOff("r", "has exited")
}

func TestItLooksAgainWhenTheTurnEnds(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.with(func() { r.landing.CannotLand, r.landing.CannotRemove = "it is working", "it is working" })
	r.Put(r.session(model.StateWorking)).Press("W").WantText("Cannot land or discard: it is working").WantOff("m", "working").WantOff("d", "working")
	before := r.Frame.Shown
	r.with(func() { r.landing.CannotLand, r.landing.CannotRemove, r.landing.Digest = "", "", "second" })
	r.Put(r.session(model.StateDone)).WantText("Merge into main")
	for _, key := range []string{"m", "s", "d"} {
		if action, _ := r.Action(key); action.Needs < keyguard.TimeToRead || r.Frame.Shown == before {
			t.Errorf("%s would act on work that has not been on screen", key)
		}
	}
}

func TestALostBridgeLeavesTheResultUnknown(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Press("W", "s")
	r.with(func() { r.Bridge.Broken = "landing" }).Press("enter").Lose().WantText("unknown result", "the work is in /src/round", "bridge is lost")
	r.with(func() { r.Bridge.Broken, r.landing.Landed = "", true })
	r.Put(r.session(model.StateDone)).WantText("unknown result", "nothing that main lacks")
}

func TestAResultBringsAClosedDialogBack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Press("W", "d")
	discard, _ := r.Action("enter")
	work, ok := discard.Run()().(tea.BatchMsg)
	if !ok {
		t.Fatal("want the commands of an operation")
	}
	r.Wait(0).WantText("Discarding the work on round").Press("esc").WantNoText("Land billing")

	handle := func(cmd tea.Cmd) tea.Cmd {
		result, ok := cmd().(loop.Result)
		if !ok {
			t.Fatal("want a result")
		}
		return result()
	}
	later := handle(work[0])
	r.Wait(0).WantNoText("Land billing") // a key was pressed just now, and another may follow
	r.Wait(time.Minute)
	handle(later)
	r.Wait(0).WantText("Land billing", "Discarded the work on round")
}

func TestItIsOffAndSaysWhy(t *testing.T) {
	t.Parallel()
	screentest.New(t, sessions.New).WantOff("W", "No session")
	r := newRig(t)
	r.Info(bridgeclient.Info{}).WantOff("W", "too old")
	r.Info(bridgeclient.Info{ReadOnly: "it runs under an agent"}).WantOff("W", "read-only")
	r = newRig(t)
	r.Put(screentest.Session("billing", model.StateDone, "", r.Now)).WantOff("W", "not in a git worktree")
	r.Lose().WantOff("W", "lost")
}

func TestItIsForOneRow(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Press("space").WantOff("W", "clear the marks").Press("esc")
	for _, title := range []string{"api", "web"} {
		asking := r.Bridge.Asking(title, screentest.Bash("make"), r.Now)
		asking.Worktree, asking.Requests[0].Digest = title, "same"
		r.Put(asking)
	}
	r.Press("g").WantText("2 rows").WantOff("W", "unfold this line")
}

func TestADiscardDoesNotSayThatNoSessionIsLeft(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Put(screentest.Session("shop", model.StateWorking, "Working", r.Now)).Press("W", "d", "enter")
	r.Update(model.Update{Removed: []model.SessionKey{r.session("").Key()}}).WantText("shop", "Discarded").WantNoText("No sessions yet")
}

func TestAReviewClosesWithItsWorktree(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Bridge.ServeReviews()
	if r.Open(review.New).Press("W", "esc"); !review.Is(r.Env.Stack.Top()) {
		t.Fatal("the review closed, though nothing was removed")
	}
	if r.Press("W", "d", "enter").WantText("Discarded").Press("esc"); r.Env.Stack.Covered() {
		t.Error("the review of a worktree that has gone is still open")
	}
}

func TestItFitsAnyRoom(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Press("W")
	for r.Room.Height = 3; r.Room.Height < 30; r.Room.Height++ {
		r.Room.Width = 20 + 3*r.Room.Height
		lines := r.Env.Stack.Top().View(&r.Frame, r.Room)
		if len(lines) != r.Room.Height || slices.ContainsFunc(lines, func(line string) bool { return paint.Width(line) > r.Room.Width }) {
			t.Fatalf("in %+v:\n%s", r.Room, strings.Join(lines, "\n"))
		}
	}
}
