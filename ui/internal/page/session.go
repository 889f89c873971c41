package page

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/widget/scroll"
)

// Status lays out what a session does, last said, or was set aside for.
func (l Layout) Status(session *model.Session) scroll.Text {
	words := l.Item("", session.Summary, "")
	switch {
	case len(session.Requests) > 0 || session.Summary == session.Reason:
		words = nil
	case session.Message != "" && !model.IsEnvelope(session.Message):
		words = l.Markdown(session.Message)
	case strings.Contains(session.Reason, session.Summary):
		words = nil
	}
	return l.Parts(l.Item(l.Urgent.Paint("⚠ "), session.Reason, l.Urgent), words)
}

// Facts lays out who a session is and where.
func (l Layout) Facts(session *model.Session) []string {
	var context, hooks, since, muted string
	if tokens := Tokens(session.ContextTokens); tokens != "" {
		context = tokens + " tokens"
	}
	if session.Hookless {
		hooks = "none; answer it in its pane"
	}
	if session.State == model.StateQuarantined || session.State == model.StateOrphan {
		since = session.Since.Local().Format(time.DateTime)
	}
	if session.MutedBy != nil {
		muted = paint.Line(session.MutedBy.String())
	}
	return l.facts(
		fact{"Topic", paint.Line(session.Topic)},
		fact{"Process", process(session)},
		fact{"Entry", paint.Line(session.Entrypoint)},
		fact{"Muted", muted},
		fact{"Folder", paint.Line(session.Cwd)},
		fact{"Since", since},
		fact{"Worktree", paint.Line(session.Worktree)},
		fact{"Pane", whereabouts(session)},
		fact{"Mode", paint.Line(session.Mode)},
		fact{"Context", context},
		fact{"Hooks", hooks},
		fact{"Session", paint.Line(string(session.ID))},
	)
}

// Tokens is a count in thousands, rounded up, or nothing if it is unknown.
func Tokens(count int) string {
	if count <= 0 {
		return ""
	}
	return fmt.Sprintf("%dk", (count+999)/1000)
}

func process(session *model.Session) string {
	if session.PID == 0 {
		return ""
	}
	life := "dead"
	if session.Alive {
		life = "alive"
	}
	return paint.Dotted("pid "+strconv.Itoa(session.PID), paint.Line(session.Program), life)
}

// Address is a pane's place in tmux, or else its id.
func Address(pane *model.Pane) string {
	switch {
	case pane == nil:
		return ""
	case pane.Address == "":
		return paint.Line(string(pane.ID))
	default:
		return paint.Line(pane.Address)
	}
}

var evidence = map[model.PaneSource]string{
	model.SourceTerminal: "the agent runs there",
	model.SourcePin:      "it was started there",
	model.SourceLineage:  "its parent is there",
	model.SourceInput:    "its prompt was typed there",
	model.SourceAttach:   "it is attached there",
	model.SourcePosted:   "unverified",
}

func whereabouts(session *model.Session) string {
	switch {
	case session.Pane != nil:
		return paint.Dotted(Address(session.Pane), paint.Line(string(session.Pane.Source)), evidence[session.Pane.Source])
	case session.Detached:
		return "detached"
	default:
		return ""
	}
}
