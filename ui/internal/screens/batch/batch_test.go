package batch_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/quarantine"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

var vet = screentest.Bash("go vet ./...")

// checked returns a session, newer than the last, whose request has a digest.
func checked(r *screentest.Rig, title string, detail model.Detail) model.Session {
	r.Now = r.Now.Add(time.Millisecond)
	session := r.Bridge.Asking(title, detail, r.Now)
	session.Requests[0].Digest = session.Summary
	return session
}

// folded returns the Sessions view, with sessions that all ask to run go vet.
func folded(t *testing.T, titles ...string) *screentest.Rig {
	t.Helper()
	r := screentest.New(t, sessions.New)
	for _, title := range titles {
		r.Put(checked(r, title, vet))
	}
	return r
}

func works(r *screentest.Rig, title string) *screentest.Rig {
	return r.Put(screentest.Session(title, model.StateWorking, "Working", r.Now))
}

func wantAnswered(t *testing.T, r *screentest.Rig, want ...model.RequestID) {
	t.Helper()
	r.Bridge.Edit(func() {
		if got := slices.Sorted(maps.Keys(r.Bridge.Answers)); !slices.Equal(got, want) {
			t.Errorf("answered %q, want %q", got, want)
		}
	})
}

func TestAFoldShowsEachSessionAndCanBeUnfolded(t *testing.T) {
	t.Parallel()
	r := folded(t, "api", "web")
	away := vet
	away.Content.Cwd = "/etc"
	r.Put(checked(r, "docs", away)).WantText("Needs attention (3)", "3 rows  Bash: go vet ./...", "×3").WantText("api   /src/api", "web   /src/web", "docs  /etc")
	r.WantOff("A", "unfold this line with f").WantOff("S", "unfold").WantOff("e", "unfold")
	r.Press("enter").WantNoText("×3").Press("f").WantText("×3").Press("f", "j", "a")
	wantAnswered(t, r, "web")
}

func TestOnlyRowsThatAskNothingElseFold(t *testing.T) {
	t.Parallel()
	r := folded(t, "api", "web")
	mixed, twice := checked(r, "mixed", vet), checked(r, "twice", vet)
	mixed.Requests = append(mixed.Requests, checked(r, "mixed-2", screentest.Bash("make")).Requests...)
	twice.Requests = append(twice.Requests, checked(r, "twice-2", vet).Requests...)
	r.Put(mixed, twice).WantText("Needs attention (4)", "3 rows", "×4", "mixed", "+1")
	r.Press("tab").WantText("1 of 2").Press("tab").WantText("2 of 2").Press("tab").WantText("4 identical requests").Press("a", "a")
	wantAnswered(t, r, "api", "twice", "twice-2", "web")
}

func TestAFoldHasOnlyTheRowsThatPassTheFilter(t *testing.T) {
	t.Parallel()
	r := folded(t, "web", "api-1", "api-2").Press("/", "api", "enter").WantText("Needs attention (2)", "×2", "1 filtered out").Press("a", "a")
	wantAnswered(t, r, "api-1", "api-2")
}

func TestTheCursorStaysOnAFoldAsItShrinks(t *testing.T) {
	t.Parallel()
	r := folded(t, "api", "web", "docs")
	older := checked(r, "archive", screentest.Bash("make purge"))
	older.Since = r.Now.Add(-time.Hour)
	works(r.Put(older), "api").WantText("2 identical requests")
	works(r, "web").WantNoText("identical").Press("a")
	wantAnswered(t, r, "docs")
}

func TestNothingJoinsAConfirmationAndWhatChangesDropsOut(t *testing.T) {
	t.Parallel()
	r := folded(t, "api", "ends", "warns", "edits").Press("a").WantText("Approve 4 requests", "$ go vet ./...")
	warns := checked(r, "warns", vet)
	warns.Requests[0].Warnings = model.NewWarnings("a rule says to ask")
	works(r.Put(checked(r, "late", vet), warns, checked(r, "edits", screentest.Bash("make"))), "ends").WantNoText("late")
	r.WantText("Approve 1 request · 3 dropped out", "✗ ends", "✗ warns", "✗ edits", "Left out (3)", "it has ended", "⚠ a rule says to ask", "it has changed")
	r.Put(checked(r, "warns", vet)).Press("a")
	wantAnswered(t, r, "api")
}

func TestWhatABatchNeverApproves(t *testing.T) {
	t.Parallel()
	asking := func(detail model.Detail, change func(*model.Request)) func(*screentest.Rig) model.Session {
		return func(r *screentest.Rig) model.Session {
			session := checked(r, "other", detail)
			change(&session.Requests[0])
			return session
		}
	}
	asIs := func(*model.Request) {}
	for why, other := range map[string]func(*screentest.Rig) model.Session{
		"⚠ on its row":       asking(vet, func(r *model.Request) { r.Warnings = model.NewWarnings("on its row") }),
		"⚠ in its detail":    asking(model.Detail{Content: model.Content{Tool: "Bash", Command: "make"}, Warnings: []string{"in its detail"}}, asIs),
		"has not checked it": asking(vet, func(r *model.Request) { r.Digest = "" }),
		"its process died":   asking(vet, func(r *model.Request) { r.Answerable, r.Orphaned, r.Blocked = false, true, "its process died" }),
		"a plan":             asking(model.Detail{Content: model.Content{Kind: model.KindPlan, Tool: "Plan", Text: "Do it"}}, asIs),
		"a question":         asking(model.Detail{Content: model.Content{Kind: model.KindQuestion, Tool: "Ask", Questions: []model.Question{{Text: "Which?"}}}}, asIs),
		"an unknown request": asking(model.Detail{Content: model.Content{Kind: model.KindUnknown}}, asIs),
		"too long":           asking(screentest.Bash(strings.Repeat("make\n", 20_000)), asIs),
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			r := folded(t, "api")
			r.Put(other(r)).Press("space", "space", "a").WantText("Approve 1 request · 1 left out", "Left out (1)", "other", why).Press("enter")
			wantAnswered(t, r, "api")

			r = folded(t, "api")
			r.Put(other(r)).Press("space", "space", "d").WantText("Deny 2 requests").Press("d")
			wantAnswered(t, r, "api", "other")
		})
	}
}

func TestARequestThatCannotBeReadIsNotApproved(t *testing.T) {
	t.Parallel()
	r := folded(t, "api", "web")
	r.Bridge.Edit(func() { r.Bridge.Broken = "requests/web" })
	r.Press("a").WantText("1 left out", "web", "could not be read").Press("a")
	wantAnswered(t, r, "api")
}

func TestAMarkDoesNotCoverALaterRequest(t *testing.T) {
	t.Parallel()
	r := folded(t, "api").Press("space")
	later := checked(r, "api", vet)
	later.Requests = checked(r, "later", screentest.Bash("make deploy")).Requests
	r.Put(later).Press("a").WantText("Nothing to approve", "came after you marked").WantOff("a", "Nothing is left")
}

func TestTheSameEditShowsEachOfItsDiffs(t *testing.T) {
	t.Parallel()
	r := folded(t)
	for _, title := range []string{"api", "web"} {
		write := model.Content{Tool: "Write", Subject: "a", File: &model.FileChange{Path: "a"}}
		r.Put(checked(r, title, model.Detail{Content: write, Diff: "@@ -1 +1 @@\n-old in " + title + "\n+new\n"}))
	}
	r.WantText("×2").Press("a").WantText("old in api", "/src/api", "old in web", "/src/web")
}

func TestNothingIsApprovedUnseen(t *testing.T) {
	t.Parallel()
	var script strings.Builder
	for i := range 70 {
		fmt.Fprintf(&script, "echo step-%d.\n", i)
	}
	r := folded(t)
	r.Put(checked(r, "api", screentest.Bash(script.String())), checked(r, "web", screentest.Bash(script.String())))
	r.Press("a").WantText("step-0.", "step-26.").Press("G").WantText("/src/web") // a jump skips the middle
	r.Press("a").WantText("step-27.", "step-54.").Press("a").WantText("step-55.", "/src/web")
	wantAnswered(t, r)
	r.Press("a")
	wantAnswered(t, r, "api", "web")
}

func TestAPartialFailureSaysWhichWereDecided(t *testing.T) {
	t.Parallel()
	r := folded(t, "api", "web", "docs")
	r.Bridge.Edit(func() { r.Bridge.Broken = "web/answer" })
	r.Press("a", "a").WantText("Approved 2 requests of 3", "Unconfirmed (1)", "web", "Approved (2)", "api", "docs").WantOff("a", "has been sent")

	r = folded(t, "api", "web")
	r.Bridge.Edit(func() { r.Bridge.Refusal = "the disk is full" })
	r.Press("d", "d").WantText("Denied 0 requests of 2", "Not denied (2)", "api", "the disk is full", "web", "the disk is full")
	r.Bridge.Edit(func() { r.Bridge.Refusal = "" })
	r.Press("esc", "d", "d")
	wantAnswered(t, r, "api", "web")
}

func TestMoreRequestsThanAreSentAtOnceAreAllAnswered(t *testing.T) {
	t.Parallel()
	r := folded(t)
	for i := range 50 {
		r.Put(checked(r, fmt.Sprint("p", i), vet))
	}
	if calls := r.WantText("×50").Press("d", "d").Bridge.Count("answer"); calls != 50 {
		t.Errorf("%d answers", calls)
	}
}

func wantCalls(t *testing.T, r *screentest.Rig, call string, titles ...string) {
	t.Helper()
	for _, title := range titles {
		if r.Bridge.Count(title+"/"+call) != 1 {
			t.Errorf("no one call of %s for %s", call, title)
		}
	}
	if calls := r.Bridge.Count("/" + call); calls != len(titles) {
		t.Errorf("%d calls of %s, want %d", calls, call, len(titles))
	}
}

func TestMarkedRowsAreSeenOrQuarantinedTogether(t *testing.T) {
	t.Parallel()
	marked := func() *screentest.Rig {
		r := folded(t)
		r.Put(screentest.Session("api", model.StateDone, "Done", r.Now), screentest.Session("docs", model.StateDone, "Done", r.Now))
		return works(r, "web").Press("space", "space", "space").WantOff("a", "No marked row has an open request")
	}
	r := marked().Press("m").WantText("Mark 2 rows as seen · 1 left out", "/src/api", "/src/docs", "web", "Only a finished session")
	wantCalls(t, r.Press("m").WantNoText("[x]"), "seen", "api", "docs")

	r = marked().Press("x").WantText("Quarantine 3 rows")
	r.Put(checked(r, "web", vet)).WantText("Quarantine 2 rows · 1 dropped out")
	wantCalls(t, r.Press("x"), "quarantine", "api", "docs")
}

func TestMarkedRowsArePurgedTogether(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, quarantine.New)
	for i, title := range []string{"new", "middle", "old"} {
		r.Put(screentest.Session(title, model.StateQuarantined, "", r.Now.Add(-time.Duration(i)*time.Hour)))
	}
	r.Press("space", "j", "space", "X").WantText("Purge 2 rows", "/src/new", "/src/old").Press("esc")
	wantCalls(t, r, "purge")
	wantCalls(t, r.Press("X", "X"), "purge", "new", "old")
}
