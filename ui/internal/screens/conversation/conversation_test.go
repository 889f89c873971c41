package conversation

import (
	"slices"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const patch = "@@ -1 +1 @@\n-round early\n+round late\n"

// everyKind has one item of each kind, with words wherever an agent can put some.
func everyKind(words string) []model.Item {
	return []model.Item{
		prompt("round it " + words),
		reply("## Summary\n\n- totals " + words + "\n\n```go\n" + words + "\n```"),
		called(model.ToolCall{Name: "Edit" + words, Subject: "total.go" + words, Input: words, Patch: patch + "+" + words, Added: 12, Removed: 5, Result: model.ResultRan}),
		called(model.ToolCall{Name: "Bash", Subject: "go test", Output: "FAIL total" + words, Result: model.ResultError}),
		called(model.ToolCall{Name: "Bash", Subject: "rm -r out", Result: model.ResultRefused}),
		called(model.ToolCall{Name: "Agent", Subject: "Find callers" + words, Subagent: "a1", Result: model.Result("later" + words)}),
		{Kind: model.ItemPlan, Text: "1. measure " + words},
		{Kind: model.ItemCompaction, Text: "Compacted to 900 tokens" + words},
		{Kind: model.ItemError, Text: "Overloaded " + words},
		{Kind: model.ItemNote, Text: "Interrupted " + words},
		{Kind: model.ItemKind("hologram" + words), Text: "From a later bridge " + words},
		{Kind: model.ItemTool, Text: "A call with no parts " + words},
		reply(""),
	}
}

func TestEachKindOfItemReadsAsWhatItIs(t *testing.T) {
	t.Parallel()
	r := newRig(t, everyKind("")...)
	r.Room.Height, r.transcript.note = 60, "Only hooks tell of this conversation"
	r.open().WantText("billing", "Working", "› round it", "Summary", "totals",
		"✓ Edit  total.go  +12 −5", "✗ Bash  go test", "⊘ Bash  rm -r out  not allowed", "Agent Find callers", "→ subagent",
		"≡ Plan", "measure", "── Compacted to 900 tokens ──", "✗ Overloaded", "· Interrupted", "· From a later bridge", "· A call with no parts", "Only hooks tell").
		WantNoText("##").WantNoText("FAIL")
	r.Press("z").WantText("round early", "round late", "→ FAIL total")
	r.Press("z").WantNoText("round late")
}

func TestEveryFrameFitsAndNoTextCanDriveTheTerminal(t *testing.T) {
	t.Parallel()
	const hostile = " \x1b]52;c;aGk=\x07\x1b[2J\u009b31m\r\u202e\xff\t漢字👩‍🔬 é " + "wwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwwww"
	r := newRig(t, slices.Concat(commands(1, 8), everyKind(hostile))...)
	r.transcript.note, r.session.Title = hostile, hostile
	r.Env.Theme = paint.NewTheme(paint.Look{Profile: termenv.ANSI256})
	r.asks(hostile).open().find("字").Press("z")
	for width := 8; width <= 130; width += 1 + width/40 {
		for _, height := range []int{3, 7, 200} {
			r.Room = screen.Area{Width: width, Height: height}
			lines := r.painted()
			if len(lines) != height {
				t.Fatalf("%d×%d has %d lines", width, height, len(lines))
			}
			for _, line := range lines {
				if paint.Width(line) != width || strings.ContainsAny(line, "\a\r\n\t\u009b\u202e") || strings.Contains(line, "\x1b]") || strings.Contains(line, "\x1b[2J") {
					t.Fatalf("%d×%d has the line %q, of width %d", width, height, line, paint.Width(line))
				}
			}
		}
	}
}

func TestACallWithNoResultRunsOnlyWhileItsTurnDoes(t *testing.T) {
	t.Parallel()
	r := newRig(t, prompt("one"), unfinished("make old"), prompt("two"), unfinished("make new")).open()
	r.WantText("○ Bash  make old  no result", "● Bash  make new")
	r.session.State = model.StateOrphan
	r.put(r.session).WantText("○ Bash  make new  no result")
}

func TestALongRunOfCallsFolds(t *testing.T) {
	t.Parallel()
	failed := called(model.ToolCall{Name: "Edit", Subject: "a.go", Added: 2, Removed: 1, Result: model.ResultError})
	r := newRig(t, slices.Concat([]model.Item{prompt("go"), failed}, commands(1, 9))...).open()
	r.WantText("▸ 7 calls  Bash ×6, Edit ×1  +2 −1  1 failed", "step 7.", "step 9.").WantNoText("step 6.")
	r.Press("k", "k", "k", "enter").WantText("▾ 7 calls", "a.go", "step 1.", "step 9.")
	r.Press("j", "j", "enter").WantText("step 1.", "→ result 1.", "step 2.")
	r.Press("k", "k", "enter").WantNoText("step 1.")
	r.wantCursor("▸ 7 calls")
}

func TestMovingByItemSkipsNoLineOfALongReply(t *testing.T) {
	t.Parallel()
	var want []string
	for _, item := range commands(1, 70) {
		want = append(want, item.Tool.Subject)
	}
	r := newRig(t, prompt("first"), reply(strings.Join(want, "\n\n")), prompt("last")).open()
	for _, key := range []string{"k", "j"} {
		var seen string
		for range 30 {
			seen += strings.Join(r.body(), "\n")
			r.Press(key)
		}
		for _, line := range want {
			if !strings.Contains(seen, line) {
				t.Fatalf("%s never showed %q", key, line)
			}
		}
	}
	r.wantCursor("last")
}

func TestPromptsAndEndsAreFoundOnAnyPage(t *testing.T) {
	t.Parallel()
	r := newRig(t, slices.Concat(turns(50), commands(1, 200), []model.Item{prompt("again"), reply("done")})...).open()
	r.Press("[")
	r.wantCursor("again").Press("[")
	r.wantCursor("ask 50.").Press("[", "]", "]")
	r.wantCursor("again").Press("g").WantText("↓ more").WantNoText("↑ more")
	r.wantCursor("ask 1.").Press("[")
	r.wantNotice("no earlier prompt")
	r.Press("G").WantNoText("↓")
	r.wantCursor("done")
}

func TestASubagentIsEnteredAndLeft(t *testing.T) {
	t.Parallel()
	r := newRig(t, called(model.ToolCall{Name: "Agent", Subject: "Find callers", Subagent: "a1"}), reply("Three callers"))
	r.transcript.subagents = map[string][]model.Item{"a1": {ran("grep -r Round", "")}}
	r.open().WantOff("o", "started a subagent").Press("k", "o").WantText("billing › Find callers", "grep -r Round").WantNoText("Three callers")
	r.Press("esc").WantText("Three callers")
	r.wantCursor("Find callers").Press("esc").WantText("the view beneath")
}

func TestCopyTakesWhatShows(t *testing.T) {
	t.Parallel()
	script := called(model.ToolCall{Name: "Bash", Subject: "cd api⏎make", Input: "cd api\nmake"})
	r := newRig(t, script, ran("make build", "built"), reply("**Done**")).open()
	for _, step := range []struct{ keys, want string }{{"y", "**Done**"}, {"k y", "make build"}, {"enter y", "built"}, {"k y", "cd api\nmake"}} {
		if r.Press(strings.Fields(step.keys)...); r.Copied != step.want {
			t.Errorf("%s copied %q, want %q", step.keys, r.Copied, step.want)
		}
	}
}

func TestTheMouseScrollsSelectsAndUnfolds(t *testing.T) {
	t.Parallel()
	r := newRig(t, turns(10)...).open()
	point := func(button tea.MouseButton, y int) {
		r.Frame.Point(tea.MouseMsg{Button: button, X: 5, Y: y})
		r.Wait(0)
	}
	point(tea.MouseButtonWheelUp, 5)
	r.WantText("↓ more").WantNoText("answer 10.")
	y := 1 + slices.IndexFunc(r.body(), func(line string) bool { return strings.Contains(line, "make t8.") })
	point(tea.MouseButtonLeft, y)
	r.wantCursor("make t8.").WantNoText("built 8.")
	point(tea.MouseButtonLeft, y)
	r.WantText("built 8.")
}

func TestTimesAreLocalAndDatedUnlessToday(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	then, now := prompt("before"), prompt("since")
	then.At, now.At = r.Now.Add(-72*time.Hour), r.Now
	r.says(then, now).open().WantText("before", then.At.Local().Format("Jan 2 15:04"), "since", "  "+now.At.Local().Format("15:04"))
}

func TestItSaysWhyItIsOff(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	want := func(why string) {
		t.Helper()
		if got := Off(r.Env); !strings.Contains(got, why) || (got == "") != (why == "") {
			t.Errorf("Off is %q, want %q", got, why)
		}
	}
	want("")
	r.open().WantText("Nothing has been said yet")
	want("This is the conversation")
	r.Press("j", "k", "g", "G", "[", "]", "z", "esc").Info(bridgeclient.Info{})
	want("too old")
	r.view.row = nil
	want("Select a session")
	r.open().WantText("No session is selected")
}

func TestNoKeyDecidesAndEachIsListedWithNothingSelected(t *testing.T) {
	t.Parallel()
	empty, full := New(screen.NewEnv(t.Context())).Actions(), newRig(t, turns(1)...).asks("make").open().reader().Actions()
	if len(empty) != len(full) {
		t.Errorf("an empty screen lists %d actions, and a full one %d", len(empty), len(full))
	}
	for _, action := range full {
		if action.Decides() || action.Target != nil || action.Name == "" {
			t.Errorf("%+v decides, or cannot be rebound", action.Binding)
		}
	}
}

func TestAHugeItemIsCutAndSaysSo(t *testing.T) {
	t.Parallel()
	r := newRig(t, prompt(strings.Repeat("a pasted line\n", 100_000))).open()
	if body := ansi.Strip(strings.Join(r.body(), "\n")); !strings.Contains(body, "too long to draw") {
		t.Errorf("no word of the cut:\n%s", body)
	}
}

func TestSubjectsLineUpButForThoseOfVeryLongNames(t *testing.T) {
	t.Parallel()
	call := func(name string) model.Item {
		return called(model.ToolCall{Name: name, Subject: "it", Result: model.ResultRan})
	}
	newRig(t, call("Bash"), call("WebSearch"), call("mcp__tracker__list")).open().WantText("✓ Bash      it", "✓ WebSearch it", "✓ mcp__tracker__list it")
}

func TestGoingToATabEmptiesTheScreen(t *testing.T) {
	t.Parallel()
	r := newRig(t, turns(3)...).open()
	closed := r.reader()
	if r.Env.Stack.Show(0); closed.list.Len() > 0 {
		t.Errorf("it still has %d rows", closed.list.Len())
	}
}
