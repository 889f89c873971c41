package page

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

// Facts lays out what a session has used, where it works, and whatever about it is unusual.
func (l Layout) Facts(session *model.Session) []string {
	return l.facts(append([]fact{{"Usage", usage(session.Usage)}}, circumstances(session)...)...)
}

// Circumstances is [Layout.Facts] without the usage, which has no bearing on a request.
func (l Layout) Circumstances(session *model.Session) []string {
	return l.facts(circumstances(session)...)
}

func circumstances(session *model.Session) []fact {
	var sender, since, pane, mode, hooks, muted string
	if session.State == model.StateQuarantined || session.State == model.StateOrphan {
		since = session.Since.Local().Format(time.DateTime)
	}
	if session.State == model.StateQuarantined { // here the process is the evidence
		sender = process(session)
	}
	if session.Pane == nil || session.Pane.Source == model.SourcePosted {
		pane = whereabouts(session)
	}
	if session.Mode != "default" {
		mode = paint.Line(session.Mode)
	}
	if session.Hookless {
		hooks = "none; answer it in its pane"
	}
	if session.MutedBy != nil {
		muted = paint.Line(session.MutedBy.String())
	}
	return []fact{
		{"Hooks", hooks}, {"Process", sender}, {"Folder", paint.Line(session.Cwd)}, {"Since", since},
		{"Worktree", paint.Line(session.Worktree)}, {"Pane", pane}, {"Mode", mode}, {"Muted", muted},
	}
}

// IDs lays out what identifies a session, for "Show details".
func (l Layout) IDs(session *model.Session) []string {
	var context, modelName string
	if tokens := Tokens(session.ContextTokens); tokens != "" {
		context = tokens + " tokens"
	}
	if session.Usage != nil {
		modelName = paint.Line(session.Usage.Model)
	}
	return l.facts(
		fact{"Session", paint.Line(string(session.ID))},
		fact{"Agent", paint.Line(string(session.Agent))},
		fact{"Process", process(session)},
		fact{"Entry", paint.Line(session.Entrypoint)},
		fact{"Pane", whereabouts(session)},
		fact{"Folder", paint.Line(session.Cwd)},
		fact{"Branch", paint.Line(session.Branch)},
		fact{"Model", modelName},
		fact{"Mode", paint.Line(session.Mode)},
		fact{"Context", context},
	)
}

// Tokens is a count in thousands, rounded up, or in millions, or nothing if it is unknown.
func Tokens(count int) string {
	switch {
	case count <= 0:
		return ""
	case count > 999_000:
		return fmt.Sprintf("%.1fM", float64(count)/1e6)
	default:
		return fmt.Sprintf("%dk", (count+999)/1000)
	}
}

// ShortModel is the name of a session's model without its family or its date, or nothing if it is unknown.
func ShortModel(session *model.Session) string {
	if session.Usage == nil {
		return ""
	}
	name := strings.TrimPrefix(session.Usage.Model, "claude-")
	if at := strings.LastIndexByte(name, '-'); at > 0 && len(name[at+1:]) == len("20060102") && strings.Trim(name[at+1:], "0123456789") == "" {
		name = name[:at]
	}
	return paint.Line(name)
}

func usage(used *model.Usage) string {
	if used == nil {
		return ""
	}
	var in, out, cost string
	if used.InputTokens > 0 {
		in = Tokens(used.InputTokens) + " in"
	}
	if used.OutputTokens > 0 {
		out = Tokens(used.OutputTokens) + " out"
	}
	if used.CostUSD > 0 {
		cost = fmt.Sprintf("$%.2f", used.CostUSD)
	}
	return paint.Dotted(paint.Line(used.Model), in, out, cost)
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
