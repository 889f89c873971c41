package danger

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// A statement is the words and brackets of one SQL statement, in lower case. Each quoted text is one "'".
type statement []string

func sqlDrops(c shell.Command) bool       { return hasStatement(c, statement.drops) }
func sqlDeletesRows(c shell.Command) bool { return hasStatement(c, statement.deletesAllRows) }
func sqlUpdatesRows(c shell.Command) bool { return hasStatement(c, statement.updatesAllRows) }

func hasStatement(c shell.Command, harms func(statement) bool) bool {
	for _, text := range textsOf(c) {
		if slices.ContainsFunc(statementsOf(text), func(s statement) bool { return s.runs() && harms(s) }) {
			return true
		}
	}
	return false
}

// runs reports whether the statement does what it names, which a grant, a trigger or a plan does not.
func (s statement) runs() bool {
	return len(s) > 1 && !matches("grant|revoke|create|show|comment", s[0]) && (s[0] != "explain" || slices.Contains(s, "analyze"))
}

func (s statement) at(i int) string {
	if i < 0 || i >= len(s) {
		return ""
	}
	return s[i]
}

func (s statement) drops() bool {
	const objects = "database|schema|table|keyspace|view|materialized|index|user|role|owned|extension|type|sequence|function|procedure|trigger|tablespace"
	for i, word := range s {
		next := s.at(i + 1)
		if word == "drop" && (matches(objects, next) || s[0] == "alter" && !matches("default|not", next)) {
			return true
		}
	}
	return false
}

func (s statement) deletesAllRows() bool {
	for i, word := range s {
		starts := i == 0 || matches("begin|then|loop|go", s[i-1])
		if word == "truncate" && starts || word == "delete" && s.at(i+1) == "from" && !s[i:].picksRows() {
			return true
		}
	}
	return false
}

func (s statement) updatesAllRows() bool {
	for i, word := range s {
		starts := i == 0 || matches("begin|(|)", s[i-1])
		if word == "update" && starts && slices.Contains(s[i:], "set") && !s[i:].picksRows() {
			return true
		}
	}
	return false
}

// picksRows reports whether the statement has a WHERE of its own that is not plainly true of every row.
func (s statement) picksRows() bool {
	depth := 0
	for i, word := range s {
		switch {
		case word == "(":
			depth++
		case word == ")":
			if depth--; depth < 0 {
				return false
			}
		case word == "where" && depth == 0:
			return len(s[i+1:]) > 2 || !matches("true|1|1 1", strings.Join(s[i+1:], " "))
		}
	}
	return false
}

func statementsOf(text string) []statement {
	var statements []statement
	var current statement
	for text = strings.ToLower(text); text != ""; {
		var token string
		switch token, text = cutToken(text); token {
		case "":
		case ";":
			statements, current = append(statements, current), nil
		default:
			current = append(current, token)
		}
	}
	return append(statements, current)
}

// cutToken cuts off the start of a text. The token is empty for a comment, a space or an operator.
func cutToken(text string) (token, rest string) {
	switch first := text[:1]; {
	case strings.HasPrefix(text, "--"):
		_, rest, _ = strings.Cut(text, "\n")
		return "", rest
	case first == `\`: // a command of psql's own, which takes the rest of its line
		_, rest, _ = strings.Cut(text, "\n")
		return ";", rest
	case strings.HasPrefix(text, "/*"):
		_, rest, _ = strings.Cut(text, "*/")
		return "", rest
	case strings.ContainsAny(first, "'\"`"):
		_, rest, _ = strings.Cut(text[1:], first)
		return "'", rest
	case strings.ContainsAny(first, ";()"):
		return first, text[1:]
	}
	switch end := strings.IndexFunc(text, endsWord); end {
	case -1:
		return text, ""
	case 0:
		return "", text[1:]
	default:
		return text[:end], text[end:]
	}
}

func endsWord(r rune) bool {
	return r <= unicode.MaxASCII && r != '_' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}
