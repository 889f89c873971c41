package timeline

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// digestOrder is every kind that this release knows.
var digestOrder = [...]model.TimelineKind{
	model.TimelineFinished, model.TimelineFailed, model.TimelineDied, model.TimelineExited,
	model.TimelineDenied, model.TimelineBlocked, model.TimelineExpired, model.TimelineAllowed,
	model.TimelineUndelivered, model.TimelineInterrupted, model.TimelineEnded,
}

// happened puts a kind in words, for so many turns or calls.
func happened(kind model.TimelineKind, count int) string {
	if kind == model.TimelineUndelivered && count == 1 {
		return "message undelivered"
	} else if kind == model.TimelineUndelivered {
		return "messages undelivered"
	}
	words := paint.Line(strings.ReplaceAll(string(kind), "_", " "))
	if decision, byRule := strings.CutSuffix(words, " by rule"); byRule && count == 1 {
		return decision + " by a rule"
	} else if byRule {
		return decision + " by rules"
	}
	return words
}

// what says what an entry is, as "Failed" and "31 allowed by rules" do.
func what(kind model.TimelineKind, calls int) string {
	words := happened(kind, calls)
	switch kind {
	case model.TimelineDied, model.TimelineExited:
		words += " in mid-turn"
	case model.TimelineBlocked:
		words += " by auto mode"
	case model.TimelineExpired:
		words += " unanswered"
	default:
	}
	if calls > 1 {
		return fmt.Sprintf("%d %s", calls, words)
	}
	if words == "" || words[0] > 'z' {
		return words
	}
	return strings.ToUpper(words[:1]) + words[1:]
}

// mark returns the sign that tells a kind without colour, and its ink. They are those of the other views.
func mark(theme *paint.Theme, kind model.TimelineKind) (sign string, ink paint.Ink) {
	var state model.State
	switch kind {
	case model.TimelineFinished:
		state = model.StateDone
	case model.TimelineFailed:
		state = model.StateFailed
	case model.TimelineDied:
		state = model.StateOrphan
	case model.TimelineExited, model.TimelineInterrupted, model.TimelineEnded:
		state = model.StateIdle
	case model.TimelineBlocked:
		state = model.StateBlocked
	case model.TimelineDenied, model.TimelineUndelivered:
		return "!", theme.Urgent
	case model.TimelineExpired:
		return "○", theme.Urgent
	default:
	}
	return page.Mark(theme, &rowset.Row{Session: model.Session{State: state}})
}

// digest counts what is new, in painted parts.
func (e *entries) digest(theme *paint.Theme) (parts []string) {
	kinds := digestOrder[:]
	for _, kind := range slices.Sorted(maps.Keys(e.news)) {
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	for _, kind := range kinds {
		if count := e.news[kind]; count > 0 {
			_, ink := mark(theme, kind)
			parts = append(parts, ink.Paint(fmt.Sprintf("%d %s", count, happened(kind, count))))
		}
	}
	if e.newMuted > 0 {
		parts = append(parts, theme.Muted.Paint(fmt.Sprintf("%d muted", e.newMuted)))
	}
	return parts
}

// clock is [page.Clock] in the zone of now.
func clock(at, now time.Time) string {
	return page.Clock(at.In(now.Location()), now.Format(time.DateOnly))
}
