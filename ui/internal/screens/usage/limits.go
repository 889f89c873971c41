package usage

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/screen"
)

const (
	// nearPercent is how much of a limit must be used for the header to tell of it.
	nearPercent = 80
	barWidth    = 20
	day         = 24 * time.Hour
)

// limit is a plan limit of one machine, with its times by our clock.
type limit struct {
	model.PlanLimit
	machine string
}

func limitsOf(env *screen.Env) (all []limit) {
	for _, machine := range env.Store.Machines() {
		for _, reported := range env.Store.Limits(machine.Name) {
			// The time of a reset is the provider's, so it has no skew.
			reported.Reported = reported.Reported.Add(env.Store.Skew(machine.Name))
			all = append(all, limit{reported, machine.Name})
		}
	}
	return all
}

func (l limit) hasReset(now time.Time) bool { return !l.Resets.IsZero() && !l.Resets.After(now) }

func (l limit) name() string {
	name := string(l.Agent)
	if l.machine != "" {
		name = l.machine + ":" + name
	}
	switch window := time.Duration(l.WindowMinutes) * time.Minute; {
	case window <= 0:
	case window == 7*day:
		name += " weekly"
	case window%day == 0:
		name += fmt.Sprintf(" %d-day", window/day)
	case window%time.Hour == 0:
		name += fmt.Sprintf(" %d-hour", window/time.Hour)
	default:
		name += fmt.Sprintf(" %d-minute", l.WindowMinutes)
	}
	return paint.Line(name)
}

func (l limit) resets(now time.Time) string {
	switch at := l.Resets.Local(); {
	case at.IsZero():
		return ""
	case at.Sub(now) < day:
		return "resets " + at.Format("15:04")
	case at.Sub(now) < 6*day:
		return "resets " + at.Format("Mon 15:04")
	default:
		return "resets " + at.Format("Jan 2 15:04")
	}
}

// percent rounds down, so that 100% means that the limit is reached.
func (l limit) percent() string { return fmt.Sprintf("%.0f%%", math.Floor(l.UsedPercent)) }

func (l limit) ink(theme *paint.Theme) paint.Ink {
	switch {
	case l.UsedPercent >= 100:
		return theme.Bad
	case l.UsedPercent >= nearPercent:
		return theme.Urgent
	default:
		return theme.Accent
	}
}

// NearLimit returns painted words on the fullest plan limit, if that is nearly used up.
func NearLimit(env *screen.Env) string {
	var fullest limit
	now := env.Loop.Now()
	for _, l := range limitsOf(env) {
		if !l.hasReset(now) && l.UsedPercent > fullest.UsedPercent {
			fullest = l
		}
	}
	if fullest.UsedPercent < nearPercent {
		return ""
	}
	env.Loop.WakeAt(fullest.Resets)
	return fullest.ink(env.Theme).Paint(paint.Dotted(fullest.name()+" "+fullest.percent(), fullest.resets(now)))
}

func limitLines(env *screen.Env, layout page.Layout) []string {
	limits, lines := limitsOf(env), []string{layout.Strong.Paint("Plan limits")}
	if len(limits) == 0 {
		const advice = "None has been reported. Codex reports its own. For Claude Code, put `agenttui statusline |` in front of your status-line command."
		return append(lines, layout.Prose(advice, layout.Muted)...)
	}
	column := 0
	for _, l := range limits {
		column = max(column, paint.Width(l.name()))
	}
	for _, l := range limits {
		name := paint.Fit(l.name(), min(column, layout.Width/2)) + "  "
		lines = append(lines, paint.Cut(name+l.standing(env, layout.Width-paint.Width(name)), layout.Width))
	}
	return lines
}

// standing says how much is used and until when, with a bar if there is room for one.
func (l limit) standing(env *screen.Env, width int) string {
	theme, now := env.Theme, env.Loop.Now()
	if l.hasReset(now) {
		return theme.Muted.Paint("reset " + page.Age(env.Loop.Age(l.Resets)) + " ago, and not reported since")
	}
	words := l.ink(theme).Paint(fmt.Sprintf("%4s", l.percent())) + "  " +
		theme.Muted.Paint(paint.Dotted(l.resets(now), "as of "+page.Age(env.Loop.Age(l.Reported))+" ago"))
	bar := min(width-len("100%  resets Jan 12 15:04 - as of 59m ago")-1, barWidth)
	if bar < barWidth/2 {
		return words
	}
	full := int(math.Round(min(max(l.UsedPercent, 0), 100) * float64(bar) / 100))
	return l.ink(theme).Paint(strings.Repeat("█", full)) + theme.Border.Paint(strings.Repeat("░", bar-full)) + " " + words
}
