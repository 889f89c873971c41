package pin

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agenttui/agenttui/model"
)

// Line adds the id to a shell command line that is one [Fresh] Claude Code
// command and nothing else. Every other byte stays, and any other line is
// returned as it came.
func Line(line string, id model.SessionID, isClaude func(program string) bool) (pinned string, changed bool) {
	call := loneCall(line)
	if call == nil {
		return line, false
	}
	command := make([]word, len(call.Args))
	for i, arg := range call.Args {
		var ok bool
		if command[i], ok = literal(arg); !ok {
			return line, false
		}
	}
	if !isClaude(command[0].text) || judge(command) != Fresh {
		return line, false
	}
	end := call.Args[0].End().Offset()
	return line[:end] + " " + idFlag + " " + string(id) + line[end:], true
}

// loneCall returns the simple command that is the whole of line, if there is one.
func loneCall(line string) *syntax.CallExpr {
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
func literal(w *syntax.Word) (word, bool) {
	var result word
	for _, part := range w.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if strings.ContainsAny(part.Value, "*?[{") || strings.HasSuffix(part.Value, `\`) {
				return word{}, false
			}
			result.text += strings.ReplaceAll(part.Value, `\`, "")
		case *syntax.SglQuoted:
			if part.Dollar {
				return word{}, false
			}
			result.text, result.quoted = result.text+part.Value, true
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				text, ok := inner.(*syntax.Lit)
				if !ok {
					return word{}, false
				}
				result.text += text.Value
			}
			result.quoted = true
		default:
			return word{}, false
		}
	}
	return result, true
}
