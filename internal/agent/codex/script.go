package codex

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

// maxScriptCalls bounds how many of a script's calls are looked at.
const maxScriptCalls = 32

// scriptStep lays out a call to exec, whose input is JavaScript that calls the other tools.
// A script with one such call is shown as that call. Input always has the whole script.
func scriptStep(script string) (step agent.Step) {
	calls := scriptCalls(script)
	if len(calls) == 1 {
		step = calls[0]
	} else {
		var subjects []string
		for _, call := range calls {
			subjects = append(subjects, cmp.Or(call.Call.Subject, call.Call.Name))
		}
		step = agent.CallStep("", model.Content{Tool: "exec", Subject: cmp.Or(strings.Join(subjects, "; "), script)})
		step.Fingerprint = script
		for _, call := range calls {
			step.Tasks = cmp.Or(call.Tasks, step.Tasks)
			step.Proposed.Text += call.Proposed.Text
			step.Proposed.Added += call.Proposed.Added
			step.Proposed.Removed += call.Proposed.Removed
		}
	}
	step.Call.Input = agent.Words(script)
	return step
}

// scriptCalls returns the calls in a script, with the arguments that are written out in it.
func scriptCalls(script string) (calls []agent.Step) {
	tokens := scriptTokens(script)
	patch := ""
	for i, token := range tokens {
		var text string
		if strings.Contains(token, patchOpening) && json.Unmarshal([]byte(token), &text) == nil {
			patch = text // it is mostly put in a variable first
		}
		tool, isCall := strings.CutPrefix(token, "tools.")
		if !isCall || i+2 >= len(tokens) || tokens[i+1] != "(" || len(calls) == maxScriptCalls {
			continue
		}
		if tool == patchTool {
			_ = json.Unmarshal([]byte(tokens[i+2]), &patch) // anything but a string leaves it
			calls = append(calls, patchStep(patch))
		} else if arguments, ok := objectAt(tokens[i+2:]); ok {
			calls = append(calls, callStep(tool, arguments))
		} else {
			call := agent.CallStep("", model.Content{Tool: tool})
			call.Fingerprint = script
			calls = append(calls, call)
		}
	}
	return calls
}

// objectAt returns, as JSON, the object that tokens begin with. It reports false if any part of it is computed.
func objectAt(tokens []string) (json.RawMessage, bool) {
	var object []byte
	depth := 0
	for i, token := range tokens {
		next := tokens[min(i+1, len(tokens)-1)]
		switch {
		case token == "{":
			depth++
		case token == "}":
			depth--
		case token == "," && (next == "}" || next == "]"):
			continue
		case next == ":" && token[0] != '"':
			token = `"` + token + `"`
		}
		if object = append(object, token...); depth <= 0 {
			break
		}
	}
	return object, len(object) > 0 && object[0] == '{' && json.Valid(object)
}

// scriptTokens splits JavaScript into names, marks and strings, without its comments. Each string is rewritten as JSON.
func scriptTokens(script string) (tokens []string) {
	isOutsideName := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_$.", r)
	}
	for script = strings.TrimSpace(script); script != ""; script = strings.TrimSpace(script) {
		switch {
		case strings.HasPrefix(script, "//"):
			_, script, _ = strings.Cut(script, "\n")
		case strings.HasPrefix(script, "/*"):
			_, script, _ = strings.Cut(script, "*/")
		case strings.IndexByte("\"'`", script[0]) >= 0:
			var token string
			token, script = cutString(script)
			tokens = append(tokens, token)
		default:
			end := strings.IndexFunc(script, isOutsideName)
			if end < 0 {
				end = len(script)
			}
			end = max(1, end)
			tokens, script = append(tokens, script[:end]), script[end:]
		}
	}
	return tokens
}

// cutString takes the string that script begins with, in any of JavaScript's quotes.
func cutString(script string) (asJSON, rest string) {
	out := []byte{'"'}
	for i := 1; i < len(script); i++ {
		switch c := script[i]; {
		case c == script[0]:
			return string(append(out, '"')), script[i+1:]
		case c == '\\' && i+1 < len(script):
			if i++; strings.IndexByte("'`$", script[i]) < 0 {
				out = append(out, '\\')
			}
			out = append(out, script[i])
		case c == '"':
			out = append(out, `\"`...)
		case c == '\n':
			out = append(out, `\n`...)
		case c == '\t':
			out = append(out, `\t`...)
		default:
			out = append(out, c)
		}
	}
	return string(out), ""
}
