package usage_test

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
	"github.com/agenttui/agenttui/ui/internal/screens/usage"
)

func spent(r *screentest.Rig, title string, used *model.Usage) model.Session {
	session := screentest.Session(title, model.StateWorking, "Read: go.mod", r.Now)
	session.Usage = used
	return session
}

func busy(t *testing.T) *screentest.Rig {
	t.Helper()
	r := screentest.New(t, sessions.New)
	return r.Update(model.Update{
		Sessions: []model.Session{
			spent(r, "billing", &model.Usage{Model: "large", InputTokens: 400_000, CachedTokens: 300_000, OutputTokens: 12_000, CostUSD: 1.5}),
			spent(r, "shop", &model.Usage{Model: "large", InputTokens: 100_000, OutputTokens: 13_000, CostUSD: 0.25}),
			spent(r, "docs", &model.Usage{Model: "small\x1b[2J", InputTokens: 100_000, OutputTokens: 11_000}),
			spent(r, "notes", nil),
		},
		Limits: []model.PlanLimit{
			{Agent: "claude", WindowMinutes: 300, UsedPercent: 99.6, Resets: r.Now.Add(time.Hour), Reported: r.Now.Add(-2 * time.Minute)},
			{Agent: "codex", WindowMinutes: 10080, UsedPercent: 5, Resets: r.Now.Add(72 * time.Hour), Reported: r.Now},
		},
	})
}

// words returns the screen's lines without their frame and padding.
func words(r *screentest.Rig) string {
	var lines []string
	for _, line := range r.Env.Stack.Top().View(&r.Frame, r.Room) {
		lines = append(lines, strings.Join(strings.Fields(strings.Trim(ansi.Strip(line), "│")), " "))
	}
	return strings.Join(lines, "\n")
}

func TestTokensAddUpInTotalAndByModel(t *testing.T) {
	t.Parallel()
	got := words(busy(t).Open(usage.New))
	const want = `Tokens Model Input Cached Output Cost
Total 600k 50% 36k $1.75
large 500k 60% 25k $1.75
small<U+001B>[2J 100k 11k

billing large 400k 75% 12k $1.50
shop large 100k 13k $0.25
docs small<U+001B>[2J 100k 11k

Left out, with nothing reported: 1 session.`
	if !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestALimitCountsUntilItResets(t *testing.T) {
	t.Parallel()
	r := busy(t).Open(usage.New)
	resets := "resets " + r.Now.Add(time.Hour).Local().Format("15:04")
	r.WantText("claude 5-hour", "99%  "+resets+" · as of 2m ago", "codex weekly   █░")
	if got, want := ansi.Strip(usage.NearLimit(r.Env)), "claude 5-hour 99% · "+resets; got != want {
		t.Errorf("the header says %q, want %q", got, want)
	}
	r.Wait(61 * time.Minute).WantText("reset 1m ago").WantNoText("99%")
	if got := usage.NearLimit(r.Env); got != "" {
		t.Errorf("after the reset the header says %q", got)
	}
}

func TestWithNothingReportedItSaysHowToGetFigures(t *testing.T) {
	t.Parallel()
	screentest.New(t, sessions.New).Open(usage.New).WantText("agenttui statusline", "No session has reported its tokens")
}

func TestEveryWidthKeepsTheFigures(t *testing.T) {
	t.Parallel()
	r := busy(t).Open(usage.New)
	for r.Room.Width = 30; r.Room.Width <= 130; r.Room.Width++ {
		r.Wait(0).WantText("99%", "Total", "600k", "36k")
	}
}
