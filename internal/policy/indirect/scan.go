package indirect

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// A scan is one pass over a command's arguments.
type scan struct {
	args   []string
	splits bool
	found  []Argument

	rows  []*program
	style style
	// operands are the indexes of the words that are not flags, and not surely the value of one.
	operands []int
	// values are those of the flags that take text.
	values []value
}

type value struct {
	at         int
	flag, text string
}

// next says what the word after an argument is.
type next int

const (
	nextIsFree  next = iota // a flag or an operand
	nextIsValue             // the value of this flag
	nextIsEither
)

func (s *scan) report(at int, why string) { s.found = append(s.found, Argument{At: at, Why: why}) }

// command scans the arguments from an index on, as those of the named program.
func (s *scan) command(name string, from int) {
	if startsAnother(name, s.args[from:]) {
		s.command(s.args[from+1], from+2)
		return
	}
	if has("npx bunx uvx", name) && from < len(s.args) && isName(s.args[from]) {
		s.command(s.args[from], from+1)
		return
	}
	rows := rowsFor(name, s.args[from:])
	s.use(rows)
	s.walk(from)
	for _, row := range rows {
		s.reportWords(row.words)
		if row.check != nil {
			row.check(s)
		}
	}
}

// startsAnother reports whether the second argument is a program that gets the rest, as in "uv run pytest".
func startsAnother(name string, args []string) bool {
	if len(args) < 2 || !isName(args[1]) {
		return false
	}
	switch args[0] {
	case "-m":
		return strings.HasPrefix(name, "python")
	case "run":
		return has("uv poetry pipenv pdm", name)
	case "exec":
		return has("bundle pnpm", name)
	}
	return false
}

func isName(word string) bool { return !strings.HasPrefix(word, "-") && !isUnknown(word) }

func (s *scan) use(rows []*program) {
	s.rows, s.style = rows, 0
	for _, row := range rows {
		s.style |= row.style
	}
}

// walk passes over a word as a value only if it surely is one. In "-bench -run -exec=x", with
// -bench not in the table, -run may itself be a value, and so -exec is still looked at.
func (s *scan) walk(from int) {
	hasSubcommand := slices.ContainsFunc(s.rows, func(row *program) bool { return row.under != "" })
	state := nextIsFree
	for at := from; at < len(s.args); at++ {
		arg, before := s.args[at], state
		state = nextIsFree
		switch {
		case s.splits && isUnknown(arg), before != nextIsValue && strings.HasPrefix(arg, shell.Unknown):
			s.report(at, "an argument that is not known may be a flag")
		case before == nextIsValue:
		case arg == "--":
			s.endIf(before == nextIsFree, endsAtDashes)
		case len(arg) > 1 && arg[0] == '-':
			if state = s.flag(at); state == nextIsValue && before == nextIsEither {
				state = nextIsEither
			}
		default:
			s.operands = append(s.operands, at)
			s.endIf(before == nextIsFree && (at > from || !hasSubcommand), endsAtOperand)
		}
	}
}

// endIf leaves only the general row for the rest, which goes to a script that the table does not know.
func (s *scan) endIf(sure bool, ending style) {
	if sure && s.style&ending != 0 {
		s.use([]*program{&general})
	}
}

func (s *scan) flag(at int) next {
	arg := s.args[at]
	name, text, attached := strings.Cut(arg, "=")
	long := strings.HasPrefix(arg, "--") || s.style&oneDash != 0
	if s.style&oneDash != 0 {
		name = "-" + strings.TrimPrefix(strings.TrimLeft(name, "-"), "test.")
	}
	if !attached {
		text = s.after(at)
	}
	switch {
	case long && isUnknown(name):
		s.report(at, "a flag is not known until the line runs")
	case s.isPlain(name):
		return nextIsFree
	case long || len(name) > 2:
		s.judge(at, name, text)
	}
	switch {
	case !long:
		return s.cluster(at)
	case s.takesText(name):
		return s.takeValue(at, name, text, attached)
	case attached:
		return nextIsFree
	}
	return nextIsEither
}

func (s *scan) cluster(at int) next {
	arg, state := s.args[at], nextIsFree
	for i := 1; i < len(arg); i++ {
		if strings.HasPrefix(arg[i:], shell.Unknown) {
			s.report(at, "a flag is not known until the line runs")
		}
		if arg[i] == ' ' || arg[i] == '=' {
			break
		}
		name, text, attached := "-"+arg[i:i+1], arg[i+1:], i+1 < len(arg)
		if !attached {
			text = s.after(at)
		}
		s.judge(at, name, text)
		if s.takesText(name) {
			if after := s.takeValue(at, name, text, attached); state == nextIsFree {
				return after
			}
			break
		}
		if !s.isPlain(name) {
			state = nextIsEither
		}
	}
	return state
}

func (s *scan) after(at int) string {
	if at+1 < len(s.args) {
		return s.args[at+1]
	}
	return ""
}

func (s *scan) takeValue(at int, flag, text string, attached bool) next {
	if attached {
		s.values = append(s.values, value{at, flag, text})
		return nextIsFree
	}
	if at+1 < len(s.args) {
		s.values = append(s.values, value{at + 1, flag, text})
	}
	return nextIsValue
}

func (s *scan) isPlain(flag string) bool {
	return slices.ContainsFunc(s.rows, func(row *program) bool { return has(row.plain, flag) })
}

func (s *scan) takesText(flag string) bool {
	return slices.ContainsFunc(s.rows, func(row *program) bool { return has(row.texts, flag) })
}

// judge reports a flag if a row lists it.
func (s *scan) judge(at int, flag, text string) {
	for _, row := range s.rows {
		style := s.style
		if row == &general {
			style = oneDash
		}
		effect := row.effect(func(listed string) bool {
			return listed == flag || style.spells(flag, listed) && !s.isOwnFlag(row, flag)
		})
		if effect != "" && (row.unless == nil || !row.unless(flag, text)) {
			s.report(at, flag+effect)
			return
		}
	}
}

// isOwnFlag reports whether a flag is the program's own, and so no abbreviation of another.
func (s *scan) isOwnFlag(row *program, flag string) bool { return row != &general && s.takesText(flag) }

// spells reports whether a word is another way to write a long flag.
func (st style) spells(word, flag string) bool {
	if len(word) <= 2 || !strings.HasPrefix(flag, "--") {
		return false
	}
	switch {
	case st&anySpelling != 0:
		word, _, _ = strings.Cut(word, ".") // pnpm takes any setting as --config.NAME
		word, flag = plainSpelling(word), plainSpelling(flag)
	case st&oneDash != 0:
		word = "-" + word
	}
	return word == flag || st&abbreviates != 0 && word != "" && strings.HasPrefix(flag, word)
}

func plainSpelling(flag string) string {
	flag = strings.ToLower(strings.TrimLeft(flag, "-"))
	for strings.HasPrefix(flag, "no-no-") {
		flag = flag[len("no-no-"):]
	}
	return strings.ReplaceAll(strings.ReplaceAll(flag, "-", ""), "_", "")
}

func (s *scan) reportWords(words string) {
	for _, at := range s.operands {
		if has(words, s.args[at]) {
			s.report(at, s.args[at]+runsProgram)
		}
	}
}

// reportOperands reports each operand that matches.
func (s *scan) reportOperands(matches func(string) bool, why string) {
	for _, at := range s.operands {
		if matches(s.args[at]) {
			s.report(at, why)
		}
	}
}
