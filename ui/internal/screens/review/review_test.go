package review_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/history"
	"github.com/agenttui/agenttui/ui/internal/screens/review"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

func numbered(word string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "%s %d.\n", word, i+1)
	}
	return text.String()
}

func TestTheFilesAndTheirLinesShowWithTheirNotes(t *testing.T) {
	t.Parallel()
	r := newRig(t, append(twoFiles(),
		model.FileDiff{Path: "logo.png", Status: model.FileAdded, Note: "It is binary."},
		model.FileDiff{Path: "new.go", OldPath: "old.go", Status: model.FileRenamed},
	)...)
	r.Whole.Notes = []string{"Another session shares this folder."}
	r.open().WantText("billing · against main · 4 files +2 −1", "0/4 viewed").WantNoText("index 1..2").
		WantText("shares this folder", "M invoice/total.go", "@@ -1,5 +1,5 @@", "4 -    round(each)", "4 +    round(sum)").
		WantText("A logo.png ─", "It is binary.", "R new.go ─", "Renamed from old.go")
}

func TestKeysGoByLineHunkAndFile(t *testing.T) {
	t.Parallel()
	long := numbered("line", 300)
	edited := strings.NewReplacer("line 10.", "ten", "line 200.", "two hundred").Replace(long)
	r := newRig(t, changed("a.txt", long, edited), changed("b.txt", "", numbered("new", 500)), changed("c.txt", "", "last\n"))
	r.open().Press("]").WantText("▌@@ -7,7").Press("]").WantText("▌@@ -197,7").Press("j").WantText("▌ 197  line 197.")
	r.Press("y", "]").WantText("▌@@ -0,0 +1,500", "file 2 of 3").Press("[").WantText("▌@@ -197,7")
	if r.Copied != "line 197." {
		t.Errorf("copied %q", r.Copied)
	}
	r.Press("tab", "tab").WantText("─ b.txt ─", "new 500.", "▌M c.txt").Press("k").WantText("▌ 500 +new 500.")
	r.Press("{", "tab", "pgdown").WantText("▌  25 +new 25.").WantNoText("new 1.")
	r.Press("G").WantText("▌   1 +last", "█").Press("g").WantText("▌M a.txt", "█", "@@ -7,7")
}

func TestALineTallerThanTheViewCanBeReadToItsEnd(t *testing.T) {
	t.Parallel()
	r := newRig(t, changed("a.js", "", strings.Repeat("x", 7000)+" the-end\n"))
	r.open().WantNoText("the-end").Press(down(8)...).WantText("the-end")
}

func TestTheMouseChoosesAndScrolls(t *testing.T) {
	t.Parallel()
	r := newRig(t, changed("a.txt", "", numbered("old", 100)), changed("b.txt", "", numbered("new", 100)))
	point := func(button tea.MouseButton, x, y int) *screentest.Rig {
		r.Frame.Point(tea.MouseMsg{Button: button, X: x, Y: y})
		return r.Wait(0)
	}
	r.open()
	point(tea.MouseButtonLeft, 5, 3).WantText("▌M b.txt")
	point(tea.MouseButtonLeft, 60, 6).WantText("▌   3 +new 3.")
	point(tea.MouseButtonWheelDown, 60, 6).WantText("▌   6 +new 6.").WantNoText("new 1.")
}

func TestAViewedMarkLapsesWhenTheFileChanges(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.open().Press("space").WantText("1/2 viewed", "✓ M invoice/total.go", "▌M notes.txt").Press("space").WantText("2/2 viewed")
	r.Whole.Files[1] = changed("notes.txt", "one\n", "one\nthree\n")
	r.Press("esc")
	r.open().WantText("1/2 viewed", "✓ M invoice/total.go").Press("space").WantText("0/2 viewed")
}

func TestTheLastLookIsTheLastVisit(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.open().WantOff("l", "first look").Press("r")
	if len(r.Looks) > 0 {
		t.Errorf("the look was recorded before leaving: %q", r.Looks)
	}
	r.Press("esc").Wait(time.Hour)
	r.Narrowed = model.Diff{Files: twoFiles()[1:], Look: "second", SinceLook: true}
	r.open().Press("l").WantText("since the last look, 1h ago · 1 file", "+two").WantNoText("total.go").Press("esc")
	if !slices.Equal(r.Looks, []model.LookID{"first", "second"}) {
		t.Errorf("the looks are %q", r.Looks)
	}
	r.Narrowed.Files = nil
	r.open().Press("l").WantText("Nothing has changed since the last look").Press("l").WantText("total.go")
}

func TestItSaysWhenTheSessionHasMovedOnAndReadsOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	counted := r.session(model.StateIdle)
	counted.Changes = &model.DiffStat{Files: 2, Added: 2, Removed: 1}
	r.open().Press(down(6)...).Put(counted).Wait(time.Hour).WantNoText("moved on")
	r.Put(r.session(model.StateWorking)).WantText("so far").Put(r.session(model.StateDone)).WantText("moved on")
	if calls := r.Bridge.Count("diff"); calls != 1 {
		t.Errorf("the diff was read %d times", calls)
	}
	r.Whole.Files[0] = changed("invoice/total.go", totalBefore, "// Totals.\n"+totalAfter)
	r.Press("r").WantNoText("moved on").WantText("▌   5 +    round(sum)")
	counted.Changes = &model.DiffStat{Files: 9}
	r.Put(counted).WantText("moved on")
	r.Refusals["diff"] = "git is gone"
	r.Press("r").WantText("round(sum)")
}

func TestWhatCannotBeReviewedSaysWhy(t *testing.T) {
	t.Parallel()
	blank := screentest.New(t, sessions.New)
	if why := review.Off(blank.Env); !strings.Contains(why, "No session") {
		t.Errorf("with nothing selected it is off for %q", why)
	}
	blank.Open(review.New).WantText("No session is selected").WantOff("enter", "no file").Press("j", "G", "]", "tab", "pgdown", "r", "esc")

	r := newRig(t)
	r.open().WantText("No file has changed").Press("esc")
	r.Refusals["diff"] = "the folder is not in a git repository"
	r.open().WantText("not in a git repository").Press("esc").Info(bridgeclient.Info{})
	if why := review.Off(r.Env); !strings.Contains(why, "too old") {
		t.Errorf("with an older bridge it is off for %q", why)
	}
}

func TestARequestShowsItsOwnChange(t *testing.T) {
	t.Parallel()
	body := "all of it\n"
	file := func(change model.FileChange) model.Content { return model.Content{Tool: "Edit", File: &change} }
	for name, c := range map[string]struct {
		detail model.Detail
		want   []string
	}{
		"a diff":     {model.Detail{Content: file(model.FileChange{Path: "a.go"}), Diff: "--- a\n+++ b\n@@ -7 +7 @@\n-x\n+y\n"}, []string{"+1 −1", "M a.go", "-x", "+y"}},
		"bare edits": {model.Detail{Content: file(model.FileChange{Path: "a.go", Edits: []model.Edit{{Old: "x", New: "y"}}}), DiffNote: "it is huge"}, []string{"It is huge", "-x", "+y"}},
		"a body":     {model.Detail{Content: file(model.FileChange{Path: "a.go", Body: &body})}, []string{"earlier content is not known", "1  all of it"}},
		"a patch": {
			model.Detail{Content: model.Content{Tool: "Patch", Patch: "*** Begin Patch\n*** Add File: a.go\n+x\n*** Delete File: b.go\n*** End Patch\n"}},
			[]string{"2 files", "A a.go", "+x", "D b.go ─"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, twoFiles()...)
			r.Asks("billing", c.detail)
			r.open().WantText("what this request would change").WantText(c.want...).WantOff("enter", "press w")
			if _, bound := r.Action("a"); bound {
				t.Error("a is a key here")
			}
			r.Press("w").WantText("round(sum)").Press("w").WantText(c.want...)
		})
	}
}

func TestARequestThatChangesNoFileShowsTheWholeDiff(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.Asks("billing", screentest.Bash("make"))
	r.open().WantText("round(sum)").WantOff("w", "not opened on a request")
}

func TestARecordShowsWhatWasAsked(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, history.New)
	r.Bridge.Details["old"] = model.Detail{Content: model.Content{Tool: "Edit", Subject: "a.go", Patch: "@@ -1 +1 @@\n-x\n+y\n"}}
	record := model.Record{Request: "old", Agent: "claude", Session: "gone", Title: "billing", Time: r.Now, Ending: model.Ending{Outcome: model.Denied}}
	r.Update(model.Update{Records: []model.Record{record}}).Open(review.New).WantText("an ended request", "M a.go", "+y")
}

func TestAnyKeysAndSizesLeaveASafeFrameThatFits(t *testing.T) {
	t.Parallel()
	const hostile = "\x1b]0;title\a\u202e\xff漢字\t│"
	files := append(twoFiles(),
		changed("d/"+strings.Repeat("漢\n", 40)+hostile, hostile+"\r\n", hostile+"x\r\n"+strings.Repeat(hostile, 400)),
		model.FileDiff{Path: hostile, OldPath: hostile, Status: hostile, Note: hostile, Patch: []byte("@@ -1 +99999999 @@" + hostile + "\n" + hostile + "\n+\n")},
		changed("long.py", numbered("a", 90), numbered("b", 70)),
	)
	keys := rapid.SampledFrom(strings.Fields("j j k g G J K ] [ tab left n N space enter C x s f r l y pgdown esc word"))
	looks := rapid.SampledFrom([]paint.Look{{}, {Profile: termenv.ANSI256, Light: true}, {Profile: termenv.ANSI}, {Profile: termenv.Ascii, ASCII: true}})
	rapid.Check(t, func(rt *rapid.T) {
		r := newRig(t, files...)
		r.Whole.Base, r.Whole.Notes = hostile, []string{hostile}
		r.Review.Comments = []model.Comment{{ID: "1", Path: "gone" + hostile, Line: 3, Code: hostile, Text: hostile}, {ID: "2", Path: "long.py", Line: 9, Code: "b 9.", Text: "?"}}
		r.Env.Theme = paint.NewTheme(looks.Draw(rt, "look"))
		r.open()
		for range 12 {
			if rapid.Bool().Draw(rt, "resize") {
				r.Room = screen.Area{Width: rapid.IntRange(30, 210).Draw(rt, "width"), Height: rapid.IntRange(3, 45).Draw(rt, "height")}
			}
			key := keys.Draw(rt, "key")
			_, types := r.Env.Stack.Top().(screen.TextTaker)
			if action, bound := r.Action(key); bound && action.Off == "" || !bound && types {
				r.Press(key)
			}
			if !r.Env.Stack.Covered() {
				r.open()
			}
			wantSafeFrame(rt, r.Env.Stack.Top().View(&r.Frame, r.Room), r.Room)
		}
	})
}

func wantSafeFrame(t *rapid.T, lines []string, room screen.Area) {
	if len(lines) != room.Height {
		t.Fatalf("%d lines in a height of %d", len(lines), room.Height)
	}
	for _, line := range lines {
		if plain := ansi.Strip(line); paint.Width(line) > room.Width || model.Line(plain) != plain || strings.Contains(line, "\x1b]") {
			t.Fatalf("in a width of %d: %q", room.Width, line)
		}
	}
}

func TestADiffThatCannotBeReadSaysSoBesideItsCommentsAndIsReadOnceTheBridgeIsBack(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.Review.Comments = []model.Comment{{ID: "1", Path: "notes.txt", Text: "Drop it"}}
	r.Refusals["diff"] = "the bridge is stopping"
	r.open().WantText("bridge is stopping", "Drop it").Lose()
	clear(r.Refusals)
	r.Put(r.session(model.StateDone)).WantText("round(sum)", "Drop it").WantNoText("stopping")
}

func TestABlankLinePartsTheFiles(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.open().Press("f", "tab").WantText("5  }", "│"+paint.Spaces(r.Room.Width-2)+"│\n│▌M notes.txt").Press("k").WantText("▌   5    5  }")
}

func TestTheWorkOfASessionThatDiedIsNotUnderWay(t *testing.T) {
	t.Parallel()
	r := newRig(t, twoFiles()...)
	r.open().Put(r.session(model.StateWorking)).Put(r.session(model.StateOrphan)).WantText("moved on").WantNoText("so far")
}
