package sessions_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// crowd returns a small rig with so many working sessions.
func crowd(t *testing.T, count int) *screentest.Rig {
	t.Helper()
	r := screentest.New(t, sessions.New)
	r.Room = small
	for i := range count {
		r.Put(screentest.Session(fmt.Sprintf("job%02d", i+1), model.StateWorking, "Bash: make", r.Now))
	}
	return r
}

func TestTheDenseLayoutComesByItselfAndByKey(t *testing.T) {
	t.Parallel()
	crowd(t, 3).WantText("Needs attention (0)", "none", "job03", "╭").Press("L").WantNoText("none")
	r := crowd(t, 20).WantText("Working (20)", "Needs attention (0)", "Idle (0)", "● job17").WantNoText("job18")
	r.Press("L").WantNoText("job07").Press("L").WantText("● job17")
	r.Room.Height = 60
	r.Put().WantText("none", "● job20")
}

func TestTheDenseLayoutApprovesOnlyWhatItShows(t *testing.T) {
	t.Parallel()
	approved := model.Answer{Outcome: model.Approved}
	short := screentest.Bash("make build")
	short.Content.Description = "Build it"
	crowd(t, 19).Asks("billing", short).WantText("! billing", "● job15", "Build it", "$ make build").Press("a").WantAnswer("billing", approved)

	for lines := 1; lines < 30; lines++ {
		r := crowd(t, 19).Asks("billing", screentest.Bash(strings.Repeat("true\n", lines)+"the-end"))
		if lines < 10 {
			r.WantText("● job", "  the-end").WantNoText("hidden").Press("a").WantAnswer("billing", approved)
			continue
		}
		if r.WantText("● job12", "more lines hidden").Press("a").WantNoText("job01"); r.Bridge.Count("answer") > 0 {
			t.Fatalf("a command of %d lines was approved unseen", lines+1)
		}
	}
}

func TestARowsFiguresGiveWayToItsWords(t *testing.T) {
	t.Parallel()
	for width, want := range map[int]string{
		80: " ▌● api  Bash: npm test --silent                    loop ×14  2/5  +42 −7   0s",
		50: " ▌● api  Bash: npm test --silent   loop ×14   0s",
		34: " ▌● api  Bash: n…  loop ×14   0s",
	} {
		r := screentest.New(t, sessions.New)
		r.Room = screen.Area{Width: width, Height: 22}
		busy := screentest.Session("api", model.StateWorking, "Bash: npm test --silent", r.Now)
		busy.Repeats, busy.Tasks, busy.Changes = 14, &model.Progress{Done: 2, Total: 5}, &model.DiffStat{Files: 1, Added: 42, Removed: 7}
		r.Put(busy).WantText(want, "same call")
	}
}

func TestALoopIsNotCountedOnARequestsRowAtItsCost(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New)
	r.Room = screen.Area{Width: 44, Height: 22}
	asking := r.Bridge.Asking("api", screentest.Bash("git push origin main"), r.Now)
	asking.Repeats = 14
	r.Put(asking).WantText("Bash: git push origin main", "This session so far", "same call").WantNoText("×14")
}

func TestARowDoesNotRepeatItself(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New)
	blocked := screentest.Session("api", model.StateBlocked, "Blocked: git push", r.Now)
	blocked.Reason = "Pushes to main · Blocked: git push · 3 blocks"
	old := screentest.Session("web", model.StateDone, "Done: ## Summary ⏎ All is well", r.Now)
	r.Put(blocked, old).WantText("Blocked: git push", "Pushes to main · 3 blocks", "Done: Summary  ")
}
