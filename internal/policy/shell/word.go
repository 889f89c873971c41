package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// pipePath stands for the file that <(…) turns into.
	pipePath = "/dev/stdin"
	// maxVariableBytes is how long a value can be, and still be filled in.
	maxVariableBytes = 4096
)

// word is one word of a line.
type word struct {
	// text has lost its quotes. It begins with ~ for the home folder.
	text string
	// values are the arguments that it turns into.
	values []string
	// splits says that their number is not known.
	splits bool
}

func plainWord(text string) word { return word{text: text, values: []string{text}} }

// isPlain reports whether a word is known, and stands for itself.
func (w word) isPlain() bool {
	return IsKnown(w.text) && len(w.values) == 1 && w.values[0] == w.text
}

func texts(words []word) []string {
	all := make([]string, len(words))
	for i, w := range words {
		all[i] = w.text
	}
	return all
}

func expanded(words []word) (all []string) {
	for _, w := range words {
		all = append(all, w.values...)
	}
	return all
}

func (r *reader) words(nodes []*syntax.Word, s state) []word {
	all := make([]word, 0, len(nodes))
	for _, node := range nodes {
		for _, choice := range choicesOf(node) {
			all = append(all, r.word(choice, s))
		}
	}
	return all
}

func (r *reader) word(node *syntax.Word, s state) word {
	var spelled spelling
	r.spell(&spelled, node.Parts, false, s)
	w, bare := plainWord(spelled.text.String()), spelled.bare.String()
	if rest, ok := strings.CutPrefix(w.text, r.start.Home); ok && startsWithHomeVariable(node.Parts) && (rest == "" || rest[0] == '/') {
		w, bare = plainWord("~"+rest), "~"+bare[len(r.start.Home):]
	} else if _, fromHome := cutHome(w.text); fromHome && bare[0] != '~' {
		w, bare = plainWord("./"+w.text), "./"+bare // in quotes it is a name like any other
	}
	switch {
	case spelled.splits || expandsUnknowably(bare):
		w.values, w.splits = []string{Unknown}, true
	case strings.ContainsAny(bare, "*?"):
		w.values, w.splits = r.glob(w.text, bare, s)
	}
	return w
}

// spelling is a word as it is put together.
type spelling struct {
	// bare is text with an underscore for each byte that is quoted, and so means nothing to the shell.
	text, bare strings.Builder
	splits     bool
}

func (s *spelling) write(text string, quoted bool) {
	s.text.WriteString(text)
	if quoted {
		text = strings.Repeat("_", len(text))
	}
	s.bare.WriteString(text)
}

// writeLiteral drops the backslashes that the shell would. escapable is what one can stand before in quotes.
func (s *spelling) writeLiteral(literal string, quoted bool, escapable string) {
	for literal != "" {
		before, after, _ := strings.Cut(literal, `\`)
		switch {
		case after == "":
			s.write(literal, quoted)
			return
		case quoted && !strings.Contains(escapable, after[:1]):
			s.write(before+`\`+after[:1], true)
		default:
			s.write(before, quoted)
			s.write(after[:1], true)
		}
		literal = after[1:]
	}
}

// writeValue adds what a variable or a substitution gives. Outside quotes the shell may split that, or take it as a pattern.
func (s *spelling) writeValue(value string, quoted bool) {
	s.write(value, true)
	s.splits = s.splits || !quoted && (value == "" || !IsKnown(value) || strings.ContainsAny(value, " \t\n*?[\\"))
}

func (r *reader) spell(into *spelling, parts []syntax.WordPart, quoted bool, s state) {
	for i, part := range parts {
		before := into.text.Len()
		switch part := part.(type) {
		case *syntax.Lit:
			into.writeLiteral(part.Value, quoted, "\"\\$`")
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				into.write(Unknown, true)
			} else {
				into.write(part.Value, true)
			}
		case *syntax.DblQuoted:
			r.spell(into, part.Parts, true, s)
		case *syntax.ParamExp:
			into.writeValue(r.parameter(part, parts[i+1:], s), quoted)
		case *syntax.CmdSubst:
			into.writeValue(r.substitute(part, s), quoted)
		case *syntax.ProcSubst:
			r.list(part.Stmts, states{s})
			if into.write(pipePath, true); len(parts) > 1 {
				r.doubt("a process substitution is part of a word")
			}
		default:
			r.cannotFollow("it has arithmetic or an extended pattern", part, s)
			into.writeValue(Unknown, quoted)
		}
		if !r.spend(into.text.Len() - before) {
			return
		}
	}
}

// parameter returns the value of $name or ${name}. following is the rest of its word.
func (r *reader) parameter(p *syntax.ParamExp, following []syntax.WordPart, s state) string {
	if !isPlainParameter(p) {
		r.cannotFollow("it has an expansion that is more than a name", p, s)
		return Unknown
	}
	if len(following) > 0 && p.Short {
		if next, ok := following[0].(*syntax.Lit); ok && (strings.HasPrefix(next.Value, "[") || isZshModifier(next.Value)) {
			r.doubt("zsh would read on after $" + p.Param.Value)
		}
	}
	if value := r.lookUp(s, p.Param.Value); len(value) <= maxVariableBytes {
		return value
	}
	return Unknown
}

// isZshModifier reports whether text begins as in $file:h.
func isZshModifier(text string) bool {
	return strings.HasPrefix(text, ":") && startsWithAny(text[1:], "aAcefFghlpPqQrsStuwWx&")
}

// isPlainParameter goes by length, so that no operator of any shell is overlooked.
func isPlainParameter(p *syntax.ParamExp) bool {
	if p.Param == nil {
		return false
	}
	around := int(p.End().Offset()-p.Pos().Offset()) - len(p.Param.Value)
	return p.Short && around == len("$") || !p.Short && around == len("${}")
}

// substitute adds the commands of $(…), and returns what they print.
func (r *reader) substitute(substitution *syntax.CmdSubst, s state) string {
	before := len(r.line.Commands)
	r.list(substitution.Stmts, states{s})
	if substitution.TempFile || substitution.ReplyVar {
		r.doubt("a substitution runs in the shell itself")
	}
	found := r.since(before)
	if len(found) != 1 || len(substitution.Stmts) != 1 {
		return Unknown
	}
	// Any other redirection could send the output elsewhere.
	_, isCall := substitution.Stmts[0].Cmd.(*syntax.CallExpr)
	switch only, redirects := found[0], len(substitution.Stmts[0].Redirs); {
	case isCall && only.Program == "cat" && only.Neutral && redirects == 1:
		return strings.TrimRight(only.Input, "\n")
	case isCall && only.Program == "pwd" && len(only.Args) == 0 && redirects == 0 && s.dir != "":
		return s.dir
	default:
		return Unknown
	}
}

func (r *reader) hereDocument(redirect *syntax.Redirect, s state) string {
	if redirect.N != nil && redirect.N.Value != "0" {
		r.doubt("a here-document goes elsewhere than to the input")
	}
	if redirect.Hdoc == nil {
		return ""
	}
	var body spelling
	delimiter := redirect.Word.Lit()
	for _, part := range redirect.Hdoc.Parts {
		switch literal, isLiteral := part.(*syntax.Lit); {
		case !isLiteral:
			r.spell(&body, []syntax.WordPart{part}, true, s)
		case delimiter == "" || strings.Contains(delimiter, `\`): // it is quoted, so the text stands as it is
			body.write(literal.Value, true)
		default:
			body.writeLiteral(literal.Value, true, "\\$`")
		}
	}
	text := body.text.String()
	r.spend(len(text))
	if redirect.Op == syntax.DashHdoc {
		var trimmed strings.Builder
		for line := range strings.Lines(text) {
			trimmed.WriteString(strings.TrimLeft(line, "\t"))
		}
		return trimmed.String()
	}
	return text
}

func startsWithHomeVariable(parts []syntax.WordPart) bool {
	if len(parts) == 0 {
		return false
	}
	switch first := parts[0].(type) {
	case *syntax.DblQuoted:
		return startsWithHomeVariable(first.Parts)
	case *syntax.ParamExp:
		return isPlainParameter(first) && first.Param.Value == "HOME"
	default:
		return false
	}
}

// cutHome returns what follows the ~ that stands for the home folder.
func cutHome(path string) (rest string, found bool) {
	rest, found = strings.CutPrefix(path, "~")
	return rest, found && (rest == "" || rest[0] == '/')
}

// absoluteHome returns a word as a variable would hold it.
func (r *reader) absoluteHome(w word) string {
	rest, fromHome := cutHome(w.text)
	switch {
	case fromHome && r.start.Home != "":
		return r.start.Home + rest
	case strings.Contains(w.text, "~") || strings.HasPrefix(w.text, "="):
		return Unknown
	default:
		return w.text
	}
}
