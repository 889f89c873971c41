package page

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// Name is what a row is called, in safe parts.
type Name struct {
	// Machine ends with a colon, and Qualifier tells the row from others with its title.
	Machine, Title, Qualifier string
}

// NameOf returns a row's name, given what the set of rows adds to its title.
func NameOf(row *rowset.Row, qualifier string) Name {
	name := Name{Title: paint.Line(cmp.Or(row.Title, string(row.Agent))), Qualifier: paint.Line(qualifier)}
	if row.Machine != "" {
		name.Machine = paint.Line(row.Machine) + ":"
	}
	return name
}

// NameOfFold returns the name of a folded line.
func NameOfFold(fold *rowset.Fold) Name {
	name := NameOf(fold.Rows()[0], "")
	name.Title = Count(len(fold.Rows()), "row")
	return name
}

// Folder returns the folder that a row's call would run in, given the call's own
// if that is known. Its ink stands out if it is not the session's.
func (l Layout) Folder(row *rowset.Row, call string) (string, paint.Ink) {
	if call != row.Cwd && Elsewhere(call, row.Cwd) != "" {
		return paint.Line(call), l.Urgent
	}
	return paint.Line(cmp.Or(row.Cwd, "(folder unknown)")), l.Muted
}

// WarningSign is what goes before a request that has a warning.
func (l Layout) WarningSign() string { return l.Bad.Paint("⚠") + " " }

// LineCounts paints the lines that were added and removed, or nothing if there were none.
func (l Layout) LineCounts(added, removed int) string {
	if added == 0 && removed == 0 {
		return ""
	}
	return l.Added.Paint("+"+strconv.Itoa(added)) + " " + l.Removed.Paint("−"+strconv.Itoa(removed))
}

// Progress paints how far an agent is through its task list.
func (l Layout) Progress(progress model.Progress) string {
	ink := l.Busy
	if progress.Done == progress.Total {
		ink = l.Muted
	}
	return ink.Paint(strconv.Itoa(progress.Done) + "/" + strconv.Itoa(progress.Total))
}

// Within shortens a name to a width, with one ellipsis. The title gives way before the parts that tell rows apart.
func (n Name) Within(width int) Name {
	const leastPart = 4
	if paint.Width(n.String()) <= width {
		return n
	}
	machine, spare := strings.TrimSuffix(n.Machine, ":"), width-paint.Width(n.Title+n.Qualifier)
	share := max(width/2, leastPart)
	if machine != "" && spare >= share-1 {
		return Name{paint.Cut(machine, spare-1) + ":", n.Title, n.Qualifier}
	}
	if machine != "" {
		n.Machine = paint.Clip(machine, share-1) + ":"
	}
	width -= paint.Width(n.Machine)
	if spare = width - paint.Width(n.Qualifier); spare >= min(paint.Width(n.Title), leastPart) {
		n.Title = paint.Cut(n.Title, spare)
	} else {
		n.Title = paint.Clip(n.Title, min(max(width/3, leastPart), width-1))
		n.Qualifier = paint.CutStart(n.Qualifier, width-paint.Width(n.Title))
	}
	return n
}

func (n Name) String() string { return n.Machine + n.Title + n.Qualifier }

// On ends a phrase with the name of a machine, unless that is this one.
func On(machine string) string {
	if machine == "" {
		return ""
	}
	return " on " + paint.Line(machine)
}

const blockedSign = "■"

// Legend explains the signs that [Mark] gives.
const Legend = "! approval   ? question   ≡ plan   › waits in its pane or editor   " + blockedSign + " blocked   ✗ failed   † orphan   ✓ done   ● working   ○ idle   ⚠ has a warning"

// Mark returns the sign that tells a row's state without colour, and its ink.
func Mark(theme *paint.Theme, row *rowset.Row) (sign string, ink paint.Ink) {
	if row.Record != nil {
		sign, tone := EndingMark(row.Record.Ending)
		return sign, theme.Ink(tone)
	}
	switch row.State {
	case model.StateApproval:
		return "!", theme.Urgent
	case model.StateWaiting:
		return "›", theme.Urgent
	case model.StateBlocked:
		return blockedSign, theme.Urgent
	case model.StateQuestion:
		return "?", theme.Asking
	case model.StatePlan:
		return "≡", theme.Asking
	case model.StateFailed:
		return "✗", theme.Bad
	case model.StateOrphan:
		return "†", theme.Bad
	case model.StateQuarantined:
		return "⊘", theme.Bad
	case model.StateDone:
		return "✓", theme.Good
	case model.StateWorking:
		return "●", theme.Busy
	case model.StateIdle:
		return "○", theme.Muted
	default:
		return "·", theme.Muted
	}
}

// Unfamiliar names a row's state and section where they are a later release's, and else is empty.
func Unfamiliar(row *rowset.Row) string {
	var state model.State
	if !row.KnownState() {
		state = cmp.Or(row.State, "no state")
	}
	if string(row.UnknownSection) == string(state) {
		return paint.Line(string(state))
	}
	return paint.Line(paint.Dotted(string(state), string(row.UnknownSection)))
}

// State puts a row's state in words.
func State(row *rowset.Row) string {
	var words string
	switch row.State {
	case model.StateApproval, model.StateQuestion, model.StatePlan:
		words = "Needs attention"
	case model.StateWaiting:
		words = "Waiting for an answer" // in its pane or its editor, which the row's own text tells
	case model.StateBlocked:
		words = "Blocked by auto mode"
	case model.StateFailed, model.StateOrphan, model.StateDone, model.StateWorking, model.StateIdle, model.StateQuarantined:
		words = strings.ToUpper(string(row.State[:1])) + string(row.State[1:])
	}
	if row.Refused {
		words = "Refused report"
	}
	return paint.Dotted(words, Unfamiliar(row))
}
