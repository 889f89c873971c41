package policy

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxScriptDepth bounds scripts within scripts, as in sh -c.
	maxScriptDepth = 4
	// unknownText stands for what only running the script would tell.
	unknownText = "…"

	warnDownload  = "runs a download as a script"
	warnOverLimit = "too long or too deeply nested, so it was not checked for warnings"
)

// checkScript checks every command in a shell script, wherever it is nested.
func (f *findings) checkScript(source string, depth int) {
	file, err := parse(f.parser, source)
	if errors.Is(err, errOverLimit) || depth > maxScriptDepth {
		f.warn(warnOverLimit)
		return
	}
	if err != nil {
		f.warn("not valid shell syntax, so it was not checked for warnings")
		return
	}
	s := script{
		findings: f, depth: depth,
		downloads: findCommands(file, func(c command) bool { return slices.Contains(downloaders, c.name) }),
		runners:   findCommands(file, command.runsInput),
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.Stmt:
			s.checkStatement(node)
		case *syntax.BinaryCmd:
			isPipe := node.Op == syntax.Pipe || node.Op == syntax.PipeAll
			if isPipe && s.downloads.within(node.X) && s.runners.within(node.Y) {
				f.warn(warnDownload)
			}
		}
	}
}

// script is one parsed script that is being checked.
type script struct {
	*findings
	depth int
	// downloads fetch from the network, and runners run their input as a program.
	downloads, runners offsets
}

// offsets are where some commands begin in a script, in order.
type offsets []uint

func findCommands(file *syntax.File, matches func(command) bool) offsets {
	var found offsets
	for node := range syntax.Preorder(file) {
		if statement, ok := node.(*syntax.Stmt); ok && matches(commandOf(statement)) {
			found = append(found, statement.Pos().Offset())
		}
	}
	slices.Sort(found)
	return found
}

func (o offsets) within(node syntax.Node) bool {
	if len(o) == 0 {
		return false
	}
	next, _ := slices.BinarySearch(o, node.Pos().Offset())
	return next < len(o) && o[next] < node.End().Offset()
}

func (s script) checkStatement(statement *syntax.Stmt) {
	cmd := commandOf(statement)
	s.checkCommand(cmd, s.depth)
	// As in sh -c "$(curl URL)" and sh <(curl URL).
	if cmd.runsSubstitution() && s.downloads.within(statement) {
		s.warn(warnDownload)
	}
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
			if slices.Contains(shells, cmd.name) && cmd.runsInput() {
				s.checkScript(inputText(redirect), s.depth+1)
			}
		default:
			s.checkPath(wordText(redirect.Word))
		}
	}
}

func inputText(redirect *syntax.Redirect) string {
	if redirect.Hdoc != nil {
		return partsText(redirect.Hdoc.Parts, true)
	}
	return wordText(redirect.Word)
}

// commandOf returns a statement's simple command, or the zero one.
func commandOf(statement *syntax.Stmt) command {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return command{}
	}
	words := make([]string, len(call.Args))
	for i, word := range call.Args {
		words[i] = wordText(word)
	}
	return newCommand(words)
}

// wordText returns a word without its quoting, and with $HOME as ~.
func wordText(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return partsText(word.Parts, false)
}

func partsText(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(partsText(part.Parts, true))
		case *syntax.ParamExp:
			if part.Param != nil && part.Param.Value == "HOME" {
				text.WriteString("~")
			} else {
				text.WriteString(unknownText)
			}
		default:
			text.WriteString(unknownText)
		}
	}
	return text.String()
}

// unescape drops the backslashes that the shell would.
func unescape(literal string, quoted bool) string {
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!quoted || strings.IndexByte("\"\\$`", literal[i+1]) >= 0) {
			i++
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}
