package pin

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// Line adds the id to a shell command line that starts a new session and does
// nothing else. Every other byte is kept, and any other line is returned as it
// came. pinnerOf returns the agent that a program runs, if that agent can be pinned.
func Line(line string, id model.SessionID, pinnerOf func(program string) (agent.Pinner, bool)) (pinned string, changed bool) {
	call := onlyCall(line)
	if call == nil {
		return line, false
	}
	command := make([]agent.Arg, len(call.Args))
	for i, arg := range call.Args {
		var ok bool
		if command[i], ok = literal(arg); !ok {
			return line, false
		}
	}
	pinner, ok := pinnerOf(command[0].Text)
	if !ok || judge(pinner, command) != agent.NewSession {
		return line, false
	}
	end := call.Args[0].End().Offset()
	return line[:end] + " " + shellquote.Line(pinner.SessionIDArgs(id)...) + line[end:], true
}

// onlyCall returns the simple command that is the whole of line, if there is one.
func onlyCall(line string) *syntax.CallExpr {
	// The parser skips NULs and some carriage returns, which a shell would not.
	if strings.ContainsAny(line, "\x00\r") {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	statement := file.Stmts[0]
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || len(statement.Redirs) > 0 || statement.Negated || statement.Semicolon.IsValid() {
		return nil
	}
	return call
}

// literal returns the one argument that a word stands for. It fails for a word
// that the shell expands, which could become any flag.
func literal(w *syntax.Word) (agent.Arg, bool) {
	var result agent.Arg
	for _, part := range w.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if strings.ContainsAny(part.Value, "*?[{") || strings.HasSuffix(part.Value, `\`) {
				return agent.Arg{}, false
			}
			result.Text += strings.ReplaceAll(part.Value, `\`, "")
		case *syntax.SglQuoted:
			if part.Dollar {
				return agent.Arg{}, false
			}
			result.Text, result.Quoted = result.Text+part.Value, true
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				text, ok := inner.(*syntax.Lit)
				if !ok {
					return agent.Arg{}, false
				}
				result.Text += text.Value
			}
			result.Quoted = true
		default:
			return agent.Arg{}, false
		}
	}
	return result, true
}
