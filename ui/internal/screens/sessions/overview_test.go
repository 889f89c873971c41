package sessions_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// small is what an 80×24 terminal leaves between its header and its footer.
var small = screen.Area{Width: 80, Height: 22}

func rounding() model.Work {
	return model.Work{
		Prompt: "Totals are off by a cent. Round half to even.", Reply: "I will run the tests first.",
		Tasks: []model.Task{
			{Text: "Find the cause", Status: model.TaskCompleted}, {Text: "Round once", Status: model.TaskInProgress}, {Text: "Tell the team", Status: model.TaskPending},
		},
		Calls: []model.ToolCall{
			{Name: "Edit", Subject: "/src/billing/invoice/total.go", Result: model.ResultRan, Added: 10, Removed: 5},
			{Name: "Edit", Subject: "/src/billing/invoice/total.go", Result: model.ResultRan, Added: 2},
			{Name: "Bash", Subject: "go test ./invoice", Result: model.ResultError},
			{Name: "Bash", Subject: "go test ./invoice", Result: model.ResultError},
			{Name: "Bash", Subject: "go test ./invoice", Result: model.ResultRan},
		},
		Files: []model.FileDiff{{Path: "invoice/total.go", Status: model.FileModified, Added: 42, Removed: 7}, {Path: "logo.png", Status: model.FileAdded, Note: "binary"}},
		Notes: []string{"Another session shares this folder."},
	}
}

func finished(r *screentest.Rig) model.Session {
	s := screentest.Session("billing", model.StateDone, "Done: Totals now round once.", r.Now)
	s.Topic, s.Message, s.ContextTokens, s.Entrypoint = "Invoice rounding", "Totals now round once.", 84_000, "cli"
	s.Changes, s.Tasks = &model.DiffStat{Files: 3, Added: 42, Removed: 7}, &model.Progress{Done: 1, Total: 3}
	s.Usage = &model.Usage{Model: "claude-opus-4-5-20251101", InputTokens: 1_240_000, OutputTokens: 12_000, CostUSD: 0.42}
	return s
}

// serving returns a rig whose bridge gives every session this work, as it is at the time of each call.
func serving(t *testing.T, work *model.Work) *screentest.Rig {
	t.Helper()
	r := screentest.New(t, sessions.New)
	r.Bridge.Routes.HandleFunc("GET /v1/sessions/{session}/work", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(work) })
	return r
}

func wantReads(t *testing.T, r *screentest.Rig, want int) {
	t.Helper()
	if got := r.Bridge.Count("/work"); got != want {
		t.Fatalf("work was read %d times, want %d", got, want)
	}
}

func TestTheDetailTellsWhatASessionDid(t *testing.T) {
	t.Parallel()
	r := serving(t, new(rounding()))
	r.Room = screen.Area{Width: 140, Height: 38}
	r.Put(finished(r)).WantText(
		"billing · main · opus-4-5 · 84k", "Invoice rounding", "Done 0s", "› Totals are off by a cent", "Totals now round once.",
		"Tasks 1/3", "[x] Find the cause", "[›] Round once", "[ ] Tell the team",
		"Changed 3 files +42 −7 · 2 shown", "M invoice/total.go", "+42 −7", "A logo.png", "binary",
		"✓ Edit  invoice/total.go", "2 edits +12 −5", "✗ Bash  go test ./invoice", "×2", "✓ Bash  go test ./invoice",
		"1.2M in · 12k out · $0.42", "Another session shares",
	).WantNoText("pid 4242").WantNoText("run the tests first")
	r.Press("i").WantText("Session  billing", "pid 4242", "cli", "the agent runs there").Press("esc").WantNoText("pid 4242")
}

func TestNothingIsSaidTwice(t *testing.T) {
	t.Parallel()
	prompt := "Queries in German find nothing, and the index starts over after every crash. Fix both."
	r := serving(t, &model.Work{Prompt: prompt, Calls: []model.ToolCall{{Name: "Bash", Subject: "make", Result: model.ResultError}, {Name: "Bash", Subject: "make"}}})
	busy := screentest.Session("search", model.StateWorking, "Bash: make", r.Now)
	busy.Topic = prompt
	r.Put(busy).Press("o").WantText("Queries in German", "Working 0s", "● Bash: make", "✗ Bash  make").WantNoText("● Bash  make")
	r.Room = small
	r.Put().WantText("Queries in German", "Working 0s", "Fix both.").WantNoText("›")
}

func TestALongMessageLeavesRoomForTheRest(t *testing.T) {
	t.Parallel()
	r := serving(t, new(rounding()))
	r.Room = small
	done := finished(r)
	done.Message = "It starts here.\n\n" + strings.Repeat("- one more point\n", 60) + "\nIt ends here."
	r.Put(done).WantText("It starts here.", "lines", "Tasks 1/3", "Changed 3 files", "✓ Bash", "$0.42", "o open ─").WantNoText("It ends here.")
	r.Press("J").WantNoText("Tasks").Press("K").WantText("Tasks 1/3")
	r.Press("o", "G").WantText("Tell the team", "Another session shares").Press("K").WantText("It ends here.")
}

func TestWorkIsReadOnlyWhenThereIsNews(t *testing.T) {
	t.Parallel()
	work := rounding()
	r := serving(t, &work)
	rows := make([]model.Session, 20)
	for i := range rows {
		rows[i] = screentest.Session(fmt.Sprintf("job%02d", i), model.StateWorking, "Bash: make", r.Now)
	}
	r.Put(rows...).WantText("I will run the tests first.").Wait(time.Hour).Put(rows[0])
	wantReads(t, r, 1)

	r.Bridge.Edit(func() { work.Reply = "They pass." })
	for range 10 {
		rows[0].Revision++
		r.Put(rows[0])
	}
	wantReads(t, r, 2)
	wantReads(t, r.Wait(time.Second).WantText("They pass."), 3)

	for range 19 {
		r.Press("j").Wait(30 * time.Millisecond)
	}
	wantReads(t, r, 4)
	wantReads(t, r.Wait(time.Second).WantText("job19", "They pass."), 5)
	// What was read before shows at once, while the cursor is still moving.
	wantReads(t, r.Press("k", "g").WantText("/src/job00").WantText("They pass."), 6)
}

func TestWorkThatCannotBeReadLeavesWhatTheRowHas(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		code  bridgeclient.Code
		says  string
		reads int
	}{
		"an older bridge":    {bridgeclient.CodeUnknownRoute, "older release", 1},
		"a read-only caller": {bridgeclient.CodeForbidden, "not shown: no", 1},
		"a failure":          {bridgeclient.CodeInternal, "Cannot read its work: no", 2},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := screentest.New(t, sessions.New)
			r.Bridge.Routes.HandleFunc("GET /v1/sessions/{session}/work", func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(http.StatusForbidden)
				_ = json.NewEncoder(w).Encode(bridgeclient.Error{Code: test.code, Message: "no"})
			})
			done := finished(r)
			r.Put(done).Wait(time.Minute).WantText("Totals now round once.", "Tasks 1/3", "Changed 3 files +42 −7", test.says)
			done.Revision++
			wantReads(t, r.Put(done), test.reads)
		})
	}
	r := screentest.New(t, sessions.New).Info(bridgeclient.Info{})
	wantReads(t, r.Put(finished(r)).WantText("older release"), 0)
}

func TestWorkIsReadAgainAfterALostCall(t *testing.T) {
	t.Parallel()
	r := serving(t, new(rounding()))
	done := finished(r)
	r.Put(done).Bridge.Edit(func() { r.Bridge.Broken = "/work" })
	done.Revision++
	r.Wait(time.Second).Put(done).Press("o").WantText("Find the cause").Press("G").WantText("Cannot read its work")
	r.Bridge.Edit(func() { r.Bridge.Broken = "" })
	r.Wait(time.Second).WantNoText("Cannot read its work")
}

func TestContextGivesWayToARequest(t *testing.T) {
	t.Parallel()
	work := rounding()
	r := serving(t, &work)
	r.Room = small
	asking := r.Bridge.Asking("billing", screentest.Bash("go test ./invoice"), r.Now)
	r.Put(asking).WantText("$ go test ./invoice", "› Totals are off", "I will run the tests first.")
	shown := r.Frame.Shown
	before, _ := r.Action("a")

	r.Bridge.Edit(func() { work.Reply = strings.Repeat("On and on.\n\n", 100) })
	asking.Revision++
	r.Wait(time.Second).Put(asking).WantText("$ go test ./invoice", "On and on.").WantNoText("more").Press("J").WantText("$ go test ./invoice")
	if after, _ := r.Action("a"); r.Frame.Shown != shown || !r.Frame.Legible || after.Changes() != before.Changes() {
		t.Error("the context changed what the key guard follows")
	}
	r.Press("a").WantAnswer("billing", model.Answer{Outcome: model.Approved})
}

func TestCopy(t *testing.T) {
	t.Parallel()
	for want, detail := range map[string]model.Detail{
		"make \\\n\tbuild":            screentest.Bash("make \\\n\tbuild"),
		"# Move the queue":            {Content: model.Content{Kind: model.KindPlan, Tool: "ExitPlanMode", Text: "# Move the queue"}},
		"I will run the tests first.": {Content: model.Content{Tool: "Read", Subject: "a.go"}},
	} {
		if got := serving(t, new(rounding())).Asks("billing", detail).Press("y").Copied; got != want {
			t.Errorf("copied %q, want %q", got, want)
		}
	}
	r := screentest.New(t, sessions.New).WantOff("y", "nothing")
	if got := r.Put(finished(r)).Press("y").Copied; got != "Totals now round once." {
		t.Errorf("copied %q", got)
	}
}

func TestAQuestionSaysWhenItsDigitsWork(t *testing.T) {
	t.Parallel()
	asked := model.Question{Text: "Which?", Options: []model.Option{{Label: "SQLite"}, {Label: "Postgres"}}}
	r := screentest.New(t, sessions.New).Asks("docs", model.Detail{Content: model.Content{Kind: model.KindQuestion, Tool: "Ask", Questions: []model.Question{asked}}})
	r.WantText("press a, then a digit", "1 ○ SQLite", "2 ○ Postgres").Press("a", "2").WantText("2 ● Postgres").Press("enter")
	r.WantAnswer("docs", model.Answer{Outcome: model.Approved, Choices: [][]string{{"Postgres"}}})
}

func TestTheEmptyScreenKnowsOfTheHooks(t *testing.T) {
	t.Parallel()
	for installed, want := range map[bool]string{true: "The hooks are installed", false: "Run `agenttui install`"} {
		r, checks := screentest.New(t, sessions.New), 0
		r.Env.Installed = func() bool {
			checks++
			return installed
		}
		if r.Wait(time.Second).Wait(time.Hour).WantText(want); checks != 1 {
			t.Errorf("%d checks", checks)
		}
	}
}
