package ui

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

func (h *harness) wantFooter(want string) {
	h.tb.Helper()
	lines := strings.Split(h.screen(), "\n")
	if have := strings.TrimSpace(lines[len(lines)-1]); have != want {
		h.tb.Errorf("the footer is\n%s\nwant\n%s", have, want)
	}
}

func TestTheFooterHasTheFewKeysThatMatterNow(t *testing.T) {
	t.Parallel()
	in := func(state model.State, keys ...string) func(*harness) {
		return func(h *harness) {
			session := h.session("billing", state, "")
			session.Pane, session.Worktree, session.Changes = &model.Pane{ID: "%1"}, "fix", &model.DiffStat{Files: 1}
			h.put(session).tap(keys...)
		}
	}
	asked := func(detail model.Detail) func(*harness) { return func(h *harness) { h.asks("billing", detail) } }
	for name, test := range map[string]struct {
		arrange func(*harness)
		want    string
	}{
		"no session":      {func(*harness) {}, "q quit"},
		"a command":       {asked(grantable), "a approve  A always  d deny  R make rule  e edit"},
		"an edit":         {asked(edit), "a approve  d deny  v review  R make rule  D deny with reason"},
		"a question":      {asked(questions), "a answer  d deny  D deny with reason  c conversation  enter go to pane"},
		"a plan":          {asked(plan), "a read plan  d deny  D send back  c conversation  enter go to pane"},
		"waiting":         {in(model.StateWaiting), "enter go to pane  p preview  c conversation  v review"},
		"working":         {in(model.StateWorking), "c conversation  v review  r message  I interrupt  enter go to pane"},
		"done":            {in(model.StateDone), "c conversation  v review  r message  W land  m mark seen"},
		"open in full":    {in(model.StateDone, "o"), "esc back  c conversation  v review  r message  W land"},
		"an empty review": {in(model.StateWorking, "v"), "esc back  r read again"},
		"empty Timeline":  {in(model.StateDone, "4"), "esc back"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHarness(t, 200, 30, Options{})
			test.arrange(h)
			h.wantFooter(test.want + "  : commands  ? help")
		})
	}
}

func TestANarrowFooterKeepsTheAnswersAndTheHelp(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 60, 24, Options{}).asks("billing", grantable)
	h.wantFooter("a approve  A always  d deny  e edit  : commands  ? help")
	h.resize(40, 24).wantFooter("a approve  A always  d deny  ? help")
}

func TestEveryScreenWithAPaletteChoosesItsHints(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 120, 30, Options{})
	for _, e := range screens() {
		built := e.build(h.env)
		_, modal := built.(screen.Modal)
		if _, chooses := built.(screen.HintChooser); chooses == modal {
			t.Errorf("%s: modal is %t, and chooses its hints is %t", e.binding.Name, modal, chooses)
		}
	}
}
