package sessions_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

// namedIn returns a working session that has been given a name.
func namedIn(r *screentest.Rig, project, name string, age time.Duration) model.Session {
	session := screentest.Session(name, model.StateWorking, "Bash: make", r.Now.Add(-age))
	session.Project = project
	return session
}

func TestGroupingKeepsTheCursorAndMovesInTheOrderShown(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New)
	r.Put(namedIn(r, "web", "theme", 3*time.Hour), namedIn(r, "api", "retry", 2*time.Hour), namedIn(r, "web", "login", time.Hour))
	r.WantText("▌● theme", "● retry", "● login").WantNoText("web/")
	r.Press("P").WantText("api/", "● retry", "web/", "▌● theme", "● login").Press("j").WantText("▌● login")
	r.Press("P").WantText("● theme", "● retry", "▌● login").WantNoText("web/")
}

func TestGroupingDoesNotChangeWhichRequestComesUp(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New).Press("P")
	r.Put(
		screentest.Session("api", model.StateDone, "Done", r.Now),
		r.Bridge.Asking("billing", screentest.Bash("make newer"), r.Now),
		r.Bridge.Asking("web", screentest.Bash("make older"), r.Now.Add(-time.Hour)),
	)
	r.WantText("api/", "billing/", "web/").WantText("$ make older").Press("a").WantAnswer("web", model.Answer{Outcome: model.Approved})
}

func TestAGroupedListFitsEverySizeAndShowsTheCursorUnderItsProject(t *testing.T) {
	t.Parallel()
	const count = 12
	r := screentest.New(t, sessions.New).Press("P")
	for i := range count {
		r.Put(namedIn(r, fmt.Sprintf("p%d", i/3), fmt.Sprintf("s%02d", i), time.Duration(count-i)*time.Minute))
	}
	r.Put(namedIn(r, strings.Repeat("漢字\x1b]0;x\a\n", 20), "foreign", 0))
	for i := range count {
		for _, height := range []int{8, 14, 22, 38} {
			for width := 40 + i; width <= 160; width += count {
				lines := r.Env.Stack.Top().View(new(screen.Frame), screen.Area{Width: width, Height: height})
				drawn := ansi.Strip(strings.Join(lines, "\n"))
				above, _, shown := strings.Cut(drawn, fmt.Sprintf("▌● s%02d", i))
				// A list of one line has no room for a heading.
				headed := strings.Contains(above, fmt.Sprintf(" p%d/", i/3)) || height == 8 && strings.Count(drawn, "● s") == 1
				wrong := func(line string) bool { return paint.Width(line) > width || strings.ContainsAny(line, "\x1b\a\n") }
				if !shown || !headed || len(lines) > height || slices.ContainsFunc(lines, wrong) {
					t.Fatalf("on row %d, at %d by %d:\n%s", i, width, height, drawn)
				}
			}
		}
		r.Press("j")
	}
}
