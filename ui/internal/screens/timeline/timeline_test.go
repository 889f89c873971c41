package timeline_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/timeline"
)

// now is the rig's time.
var now = time.Date(2026, 1, 2, 15, 4, 5, 0, time.UTC)

// bridge serves a timeline, and notes what it is asked.
type bridge struct {
	*screentest.Bridge
	timeline model.Timeline
	sinces   []string
	// loading, if set, is called during each load.
	loading func()
	looks   []model.TimelineCursor
}

func serve(on *screentest.Bridge, entries ...model.TimelineEntry) *bridge {
	b := &bridge{Bridge: on, timeline: model.Timeline{Looked: now.Add(-time.Hour), Seen: 10, Latest: 20, Entries: entries}}
	on.Routes.HandleFunc("GET /v1/timeline", func(w http.ResponseWriter, r *http.Request) {
		if b.loading != nil {
			b.loading()
		}
		b.sinces = append(b.sinces, r.URL.Query().Get("since"))
		_ = json.NewEncoder(w).Encode(b.timeline)
	})
	on.Routes.HandleFunc("POST /v1/timeline/look", func(w http.ResponseWriter, r *http.Request) {
		var look bridgeclient.Look
		_ = json.NewDecoder(r.Body).Decode(&look)
		b.looks, b.timeline.Seen, b.timeline.Looked = append(b.looks, look.Through), look.Through, now
		w.WriteHeader(http.StatusNoContent)
	})
	return b
}

func (b *bridge) wantCalls(t *testing.T, want string) {
	t.Helper()
	b.Edit(func() {
		if got := fmt.Sprint("since ", b.sinces, " looks ", b.looks); got != want {
			t.Errorf("the calls are %s, want %s", got, want)
		}
	})
}

// add puts an entry first, and reports that as a revision.
func (b *bridge) add(r *screentest.Rig, entry model.TimelineEntry) *screentest.Rig {
	var revision int
	b.Edit(func() {
		b.timeline.Entries = slices.Insert(b.timeline.Entries, 0, entry)
		b.timeline.Latest++
		revision = int(b.timeline.Latest)
	})
	return r.Update(model.Update{Timeline: model.TimelineSummary{Revision: revision, Unseen: 1}})
}

// visit opens the view afresh on a bridge that has these entries.
func visit(t *testing.T, entries ...model.TimelineEntry) (*screentest.Rig, *bridge) {
	t.Helper()
	r := screentest.New(t, timeline.New)
	b := serve(r.Bridge, entries...)
	r.Env.Stack.Current().Leave()
	return r.Wait(0), b
}

func turn(title string, kind model.TimelineKind, message string, minutesAgo int) model.TimelineEntry {
	return model.TimelineEntry{
		ID: title + message, Kind: kind, Time: now.Add(-time.Duration(minutesAgo) * time.Minute), New: minutesAgo < 60,
		Agent: "claude", Session: model.SessionID(title), Title: title, Cwd: "/src/" + title, Branch: "main", Task: "work on " + title, Message: message,
	}
}

func calls(title string, kind model.TimelineKind, count int, command string, minutesAgo int) model.TimelineEntry {
	entry := turn(title, kind, "", minutesAgo)
	entry.ID, entry.Task, entry.Count = command, "", count
	for range min(count, 3) {
		entry.Calls = append(entry.Calls, model.TimelineCall{Request: model.RequestID(title), Time: entry.Time, Summary: "Bash: " + command, Rule: "some rule"})
	}
	return entry
}

func afternoon() []model.TimelineEntry {
	billing := turn("billing", model.TimelineFinished, "## Summary\n**Rounding** fixed\n\nTotals now round `once`.", 4)
	billing.Changes, billing.Usage = &model.DiffStat{Files: 3, Added: 42, Removed: 7}, &model.Usage{Model: "opus", InputTokens: 84_000, OutputTokens: 2000}
	return []model.TimelineEntry{
		billing,
		calls("billing", model.TimelineAllowed, 31, "go test", 5),
		calls("web", model.TimelineDenied, 1, "npm install", 6),
		turn("api", model.TimelineFailed, "rate limit", 7),
		turn("docs\x1b[2J", model.TimelineDied, "Bash: make\x1b]0;x\a", 90),
		turn("old", "paused", "by a later bridge", 24*60),
	}
}

func TestItSaysWhatHappenedSinceTheLastLook(t *testing.T) {
	t.Parallel()
	r, b := visit(t, afternoon()...)
	r.Room = screen.Area{Width: 80, Height: 22}
	r.Wait(0).WantText(
		"Since 14:04: 1 finished, 1 failed, 1 denied by a rule, 31 allowed by rules", "New",
		"✓ billing", "Rounding fixed", "+42 −7", "15:00", "31 allowed by rules: Bash: go test", "! web", "Denied by a rule: Bash: npm install",
		"✗ api", "Failed: rate limit", "Earlier", "† docs", "Died: Bash: make", "Paused: by a later bridge", "Jan 1 15:04",
		"session ended", "Finished 15:00", "3 files +42 −7", "› work on billing", "Totals now round ", "once", "opus · 84k in",
	)
	b.wantCalls(t, "since [0] looks [20]")
	if r.Press("y"); r.Copied != afternoon()[0].Message {
		t.Errorf("copied %q", r.Copied)
	}
	r.Press("j").WantText("31 allowed by rules 14:59", "14:59  Bash: go test", "some rule", "and 28 more", "Cannot read how it ended")
}

func TestACallShowsItsEnding(t *testing.T) {
	t.Parallel()
	r, b := visit(t, afternoon()...)
	b.Edit(func() {
		b.Details["web"] = screentest.Bash("npm install left-pad")
		b.History = []model.Record{{Request: "web", Ending: model.Ending{Outcome: model.Denied, Actor: model.ActorRule, Rule: "deny npm", Reason: "use pnpm"}}}
	})
	r.Press("j", "j", "y").WantText("Denied by a rule 14:58", "npm install left-pad", "deny npm", "use pnpm").WantNoText("you")
	if r.Copied != "npm install left-pad" {
		t.Errorf("copied %q", r.Copied)
	}
}

func TestAnUndeliveredMessageCanBeReadAndCopiedWhole(t *testing.T) {
	t.Parallel()
	const text = "use the new rates\nand test them"
	content := model.Content{Tool: "Message", Text: text}
	lost, stopped := calls("billing", model.TimelineUndelivered, 1, "lost", 1), calls("web", model.TimelineInterrupted, 1, "make", 2)
	lost.Calls[0].Summary = content.Summary()
	r, b := visit(t)
	b.Edit(func() {
		b.Details["billing"] = model.Detail{Content: content}
		b.History = []model.Record{{Request: "billing", Ending: model.Ending{Outcome: model.Undelivered, Actor: model.ActorUser, Reason: "the session ended"}}}
		b.timeline.Entries = []model.TimelineEntry{stopped}
	})
	b.add(r.Wait(time.Second), lost).Press("y").WantText("1 message undelivered, 1 interrupted").
		WantText("! billing  Message undelivered: use the new rates", "○ web      Interrupted: Bash: make").
		WantText("│ and test them", "From", "user", "the session ended")
	if r.Copied != text {
		t.Errorf("copied %q", r.Copied)
	}
}

func TestItFollowsLiveAndKeepsItsPlace(t *testing.T) {
	t.Parallel()
	r, b := visit(t, afternoon()...)
	view := r.Env.Stack.Current()
	b.add(r, turn("infra", model.TimelineFinished, "Applied", 0)).WantNoText("Applied") // so soon after the last load
	if r.Wait(time.Second).WantText("Since 14:04: 2 finished", "Applied"); view.Selected().ID != "infra" {
		t.Errorf("the cursor is on %s, not on the newest", view.Selected().ID)
	}
	b.add(r.Press("j").Wait(time.Second), turn("cli", model.TimelineExited, "Bash: ls", 0)).WantText("1 exited", "Exited: Bash: ls")
	if view.Selected().ID != "billing" || view.Count(false) != 1 || view.Count(true) != 0 {
		t.Errorf("the cursor is on %s, and the tab counts %d", view.Selected().ID, view.Count(false))
	}
	view.Leave()
	r.Wait(time.Minute).WantText("Since 15:04")
	b.wantCalls(t, "since [0 10 10 0] looks [20 21 22 22]")
}

func TestAFilterMarksNothingAsSeen(t *testing.T) {
	t.Parallel()
	r, b := visit(t, afternoon()...)
	r.Press("/", "npm denied", "enter").WantText("npm install").WantNoText("billing")
	b.add(r.Wait(time.Second), turn("infra", model.TimelineFinished, "Applied", 0)).WantNoText("Applied")
	b.wantCalls(t, "since [0 10] looks [20]")
	r.Press("/", "zzz", "enter").WantText("Nothing matches").Press("esc").WantText("Applied")
	b.wantCalls(t, "since [0 10] looks [20 21]")
}

func TestTheSelectedRowIsTheLiveOneIfThereIsOne(t *testing.T) {
	t.Parallel()
	r, _ := visit(t, afternoon()...)
	view := r.Env.Stack.Current()
	if row := view.Selected(); row.Key() != (model.SessionKey{Agent: "claude", ID: "billing"}) || row.Alive || row.Cwd != "/src/billing" {
		t.Errorf("the row is %+v", row)
	}
	r.WantOff("enter", "has ended").WantOff("r", "has ended")
	r.Put(screentest.Session("billing", model.StateDone, "Done", now)).WantNoText("session ended").Press("r").WantText("Message to billing")
	if view.Selected().PID == 0 {
		t.Error("the row is not the store's")
	}
}

func TestMutedSessionsStayOutOfTheWay(t *testing.T) {
	t.Parallel()
	muted := turn("plugin", model.TimelineFinished, "Noted", 1)
	muted.Muted = true
	r, _ := visit(t, muted)
	r.WantText("Since 14:04: 1 muted", "Only muted sessions").WantNoText("Noted").Press("z").WantText("Noted")
}

func TestItSaysWhyThereIsNothing(t *testing.T) {
	t.Parallel()
	r, b := visit(t)
	r.WantText("nothing new", "Nothing has happened yet").WantOff("y", "nothing").WantOff("enter", "No session").WantOff("z", "No muted")
	b.Edit(func() { b.timeline.Notes = []string{"2 lines were damaged"} })
	b.add(r.Wait(time.Second), afternoon()[0]).WantText("⚠ 2 lines were damaged", "Rounding fixed")
	b.Edit(func() { b.Broken = "timeline" })
	b.add(r.Wait(time.Second), afternoon()[3]).WantText("Cannot read the timeline", "Rounding fixed")

	r.Info(bridgeclient.Info{}).Env.Stack.Current().Leave()
	r.Wait(0).WantText("older than this dashboard", "No timeline to show")
}

func TestEveryLineFitsAtEverySize(t *testing.T) {
	t.Parallel()
	r, _ := visit(t, afternoon()...)
	for range afternoon() {
		for width := 20; width <= 200; width += 9 {
			for _, height := range []int{3, 8, 12, 22, 58} {
				lines := r.Env.Stack.Current().View(&screen.Frame{}, screen.Area{Width: width, Height: height})
				if len(lines) != height || slices.ContainsFunc(lines, func(line string) bool { return paint.Width(line) != width || model.Line(line) != line }) {
					t.Fatalf("at %d×%d: %q", width, height, lines)
				}
			}
		}
		r.Press("j")
	}
}

func TestACallThatCouldNotBeReadIsReadOnceTheBridgeIsBack(t *testing.T) {
	t.Parallel()
	entry := turn("billing", model.TimelineBlocked, "", 1)
	entry.Count, entry.Calls = 1, []model.TimelineCall{{Request: "call", Time: now, Summary: "Bash: make"}}
	r, b := visit(t, entry)
	r.WantText("Cannot read how it ended").Lose()
	b.Edit(func() { b.History = []model.Record{{Request: "call", Time: now}} })
	r.Update(model.Update{Reset: true}).WantNoText("Cannot read")
}

func TestASlowListingIsLoadedLessOften(t *testing.T) {
	t.Parallel()
	r, b := visit(t)
	b.Edit(func() { b.loading = func() { r.Now = r.Now.Add(300 * time.Millisecond) } })
	b.add(r.Wait(time.Second), turn("billing", model.TimelineFinished, "Rounded", 2)).WantText("Rounded")
	b.add(r, turn("search", model.TimelineFinished, "Indexed", 1)).Wait(2 * time.Second).WantNoText("Indexed").Wait(time.Second).WantText("Indexed")
}
