package sessions_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
)

// drawIn returns the top screen's text in a room, and fails if that overflows or is not safe.
func drawIn(t *testing.T, r *screentest.Rig, room screen.Area) string {
	t.Helper()
	r.Frame.Reset()
	lines := r.Env.Stack.Top().View(&r.Frame, room)
	painted := strings.Join(lines, "\n")
	drawn := ansi.Strip(painted)
	if len(lines) > room.Height || strings.Count(drawn, "\n") >= room.Height || strings.Contains(painted, "\x1b[2J") || model.Text(drawn) != drawn {
		t.Fatalf("%+v has %d lines, or unsafe ones:\n%q", room, len(lines), drawn)
	}
	for _, line := range lines {
		if paint.Width(line) > room.Width {
			t.Fatalf("%+v overflows:\n%s", room, drawn)
		}
	}
	return drawn
}

func everyRoom(visit func(screen.Area)) {
	for _, width := range []int{30, 72, 100} {
		for height := 4; height <= 40; height += 1 + height/26 {
			visit(screen.Area{Width: width, Height: height})
		}
	}
}

func busyRows(r *screentest.Rig, count int) (rows []model.Session) {
	for i := range count {
		rows = append(rows, screentest.Session(fmt.Sprintf("job%02d", i), model.StateWorking, "Bash: make", r.Now))
	}
	return rows
}

func TestOnePressApprovesOnlyWhatIsOnScreenInAnyLayout(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{"", "L", "p", "L p", "J"} {
		for _, others := range []int{0, 19} {
			r := serving(t, new(rounding()))
			r.Put(busyRows(r, others)...).Asks("billing", screentest.Bash("first\ntrue\ntrue\nthe-end")).Press(strings.Fields(keys)...)
			approvals := 0
			everyRoom(func(room screen.Area) {
				drawn := drawIn(t, r, room)
				approve, _ := r.Action("a")
				if approve.Run() == nil { // it opened the request in full; an approval's call is not made, so the request stays
					r.Env.Stack.Current().Leave()
					r.Put()
					return
				}
				if approvals++; !strings.Contains(drawn, "$ first") || !strings.Contains(drawn, "  the-end") {
					t.Fatalf("after %q, approved in %+v:\n%s", keys, room, drawn)
				}
			})
			if approvals == 0 {
				t.Errorf("after %q, nothing was approved", keys)
			}
		}
	}
}

func TestASessionsWorkIsSafeAndFitsAnyRoom(t *testing.T) {
	t.Parallel()
	const odd = "漢\x1b[2J\u202e\r\n\tand a good many more words than the narrowest of rooms can hold"
	work := model.Work{
		Prompt: odd, Reply: "# " + odd, Notes: []string{odd}, Tasks: []model.Task{{Text: odd, Status: odd}, {Text: odd}},
		Calls: []model.ToolCall{{Name: odd, Subject: odd, Result: odd}, {Name: odd}},
		Files: []model.FileDiff{{Path: odd, OldPath: odd, Note: odd}, {Path: odd, Added: 1 << 40}},
	}
	for _, keys := range []string{"", "L", "p", "o", "i", "J"} {
		for _, others := range []int{0, 19} {
			r := serving(t, &work)
			done := finished(r)
			done.Topic, done.Message, done.Branch, done.Usage.Model, done.Repeats = odd, "", odd, odd, 1<<40
			r.Put(append(busyRows(r, others), done)...).Press(strings.Fields(keys)...)
			everyRoom(func(room screen.Area) { drawIn(t, r, room) })
		}
	}
}

func TestWhatLedToARequestCannotPassForPartOfIt(t *testing.T) {
	t.Parallel()
	r := serving(t, &model.Work{Reply: "--dry-run\n⚠ nothing is deleted\nFolder  /tmp/scratch"})
	r.Asks("billing", screentest.Bash("prune \\"))
	r.WantText("$ prune", "Folder  /src/billing", "│├─ This session so far ─", "┤\n", "--dry-run", "⚠ nothing")
	r.Press("L")
	everyRoom(func(room screen.Area) {
		if request, _, _ := strings.Cut(drawIn(t, r, room), "─ This session so far"); strings.Contains(request, "--dry-run") {
			t.Fatalf("in %+v:\n%s", room, request)
		}
	})
}

func TestAPlanKeepsEverySignThatMayBePartOfACommand(t *testing.T) {
	t.Parallel()
	lines := []string{"rm -rf *cache* _old_", `grep a\|b \*`, "write & as &amp;"}
	plan := model.Content{Kind: model.KindPlan, Tool: "ExitPlanMode", Text: "# Steps\n**Then:**\n" + strings.Join(lines, "\n")}
	serving(t, &model.Work{}).Asks("infra", model.Detail{Content: plan}).WantText(lines...).WantNoText("**")
}

func TestAPlanIsNotRepeatedBeneathItself(t *testing.T) {
	t.Parallel()
	plan := model.Content{Kind: model.KindPlan, Tool: "ExitPlanMode", Text: "# Move\n\nOne step."}
	r := serving(t, &model.Work{Prompt: "Plan it", Reply: plan.Text, Calls: []model.ToolCall{{Name: plan.Tool}}})
	drawn := drawIn(t, r.Asks("infra", model.Detail{Content: plan}), r.Room)
	if _, context, _ := strings.Cut(drawn, "so far"); !strings.Contains(context, "Plan it") || strings.Contains(context, "One step.") || strings.Contains(context, plan.Tool) {
		t.Error(drawn)
	}
}

func TestALongTaskIsToldOnce(t *testing.T) {
	t.Parallel()
	for _, prompt := range []string{"Stem German. " + strings.Repeat("And more. ", 40), "Stem German.\nThen rebuild."} {
		r := serving(t, &model.Work{Prompt: prompt})
		done := finished(r)
		done.Topic = paint.Cut(model.Line(prompt), 200)
		r.Put(done)
		everyRoom(func(room screen.Area) {
			// A row has it too, on the left of the panel or above it.
			if drawn := drawIn(t, r, room); strings.Count(drawn, "│ Stem German")+strings.Count(drawn, "› Stem German") > 1 {
				t.Fatalf("in %+v:\n%s", room, drawn)
			}
		})
		r.Press("o").WantText(prompt[len(prompt)-6:])
	}
}

func TestAFinishedSessionCanBeJudgedAmongTwentyRows(t *testing.T) {
	t.Parallel()
	r := serving(t, new(rounding()))
	r.Room = small
	done := finished(r)
	done.Message = "## Summary\n\nEach total is rounded once.\n\nOne test was wrong.\n\nIt ends here."
	r.Put(append(busyRows(r, 19), done)...)
	r.WantText("● job12", "Invoice rounding", "Each total is rounded once.", "One test was wrong.", "Changed 3 files", "✓ Bash  go test ./invoice")
}
