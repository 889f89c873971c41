package danger

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// A sign is one way in which a command shows a harm. All of its parts must hold.
//
// The parts are lists of patterns, split by spaces. In a pattern, | parts choices
// and * is any text. Case matters only in options of one letter.
type sign struct {
	harm string
	// programs are the names that it goes by.
	programs string
	// words are its first operands, in order, with options anywhere among them. ** is any number of operands.
	words string
	// with are options that must all be there. One letter may be in a cluster, as -f is in -rf.
	with string
	// unless are options and notWords are first operands that make it harmless.
	unless, notWords string
	// code is text of which one must be in the code that it is given, leaving out spaces.
	code string
	// when is for what patterns cannot say.
	when func(shell.Command) bool
}

func (s sign) shownBy(c shell.Command) bool {
	for options := range strings.FieldsSeq(s.with) {
		if !hasOption(c.Args, options) {
			return false
		}
	}
	return hasWords(c.Args, s.words) &&
		(s.unless == "" || !hasOption(c.Args, s.unless)) &&
		(s.notWords == "" || !hasWords(c.Args, s.notWords)) &&
		(s.code == "" || hasCode(c, s.code)) &&
		(s.when == nil || s.when(c))
}

// programOf returns the name as the table has it: wrangler for wrangler@3 and Wrangler.exe.
func programOf(c shell.Command) string {
	name, _, _ := strings.Cut(strings.ToLower(c.Name), "@")
	return strings.TrimSuffix(name, ".exe")
}

// isListed reports whether a word in lower case matches one of a list of patterns.
func isListed(list, word string) bool {
	if !strings.Contains(list, word) && !strings.Contains(list, "*") {
		return false // the common case, which every command meets for every sign
	}
	for pattern := range strings.SplitSeq(list, " ") {
		if matchesOne(pattern, word) {
			return true
		}
	}
	return false
}

// matches reports whether a word matches one of a pattern's choices.
func matches(pattern, word string) bool {
	word = strings.ToLower(word)
	for choice := range strings.SplitSeq(pattern, "|") {
		if matchesOne(choice, word) {
			return true
		}
	}
	return false
}

// matchesOne differs from path.Match in that * also matches a slash.
func matchesOne(pattern, word string) bool {
	before, after, hasStar := strings.Cut(pattern, "*")
	if !hasStar {
		return pattern == word
	}
	word, ok := strings.CutPrefix(word, before)
	for ok {
		if before, after, hasStar = strings.Cut(after, "*"); !hasStar {
			return strings.HasSuffix(word, before)
		}
		_, word, ok = strings.Cut(word, before)
	}
	return false
}

// isCluster tells -rf from --force, and from a letter with its value, as in -enode_modules.
func isCluster(arg string) bool {
	return !strings.ContainsFunc(arg[1:], func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func operands(args []string) []string { return slices.DeleteFunc(slices.Clone(args), shell.IsOption) }

// hasOption reports whether one of a pattern's choices is among the options before any "--".
func hasOption(args []string, pattern string) bool {
	for _, arg := range args {
		if arg == "--" {
			break
		}
		name, value, _ := strings.Cut(arg, "=")
		if !shell.IsOption(arg) || value == "false" {
			continue
		}
		for choice := range strings.SplitSeq(pattern, "|") {
			if len(choice) == 2 {
				if isCluster(arg) && strings.Contains(arg, choice[1:]) {
					return true
				}
			} else if matches(choice, name) || matches(choice, arg) {
				return true
			}
		}
	}
	return false
}

func hasWords(args []string, words string) bool { return len(afterWords(args, words)) > 0 }

// afterWords returns, in order, each index of args at which a match of words can end.
//
// Which options take a value differs for each program and grows with each release.
// So a word that follows an option is read both ways, as its value and as an operand.
func afterWords(args []string, words string) []int {
	ends := []int{0}
	for pattern := range strings.FieldsSeq(words) {
		if len(ends) == 0 {
			break
		}
		var next []int
		if pattern == "**" {
			for i := ends[0]; i <= len(args); i++ {
				next = append(next, i)
			}
		} else {
			for _, i := range nextOperands(args, ends) {
				if matches(pattern, args[i]) {
					next = append(next, i+1)
				}
			}
		}
		ends = next
	}
	return ends
}

// nextOperands returns each index of args that may be the first operand from one of starts on.
func nextOperands(args []string, starts []int) []int {
	var found []int
	i := 0
	for _, start := range starts {
		for i = max(i, start); i < len(args); {
			at := i
			i++
			if shell.IsOption(args[at]) {
				continue
			}
			found = append(found, at)
			if !mayBelongToOption(args, at) {
				break
			}
		}
	}
	return found
}

// mayBelongToOption reports whether a word may be an option's value, or options
// that are not known, or a setting such as +nightly or RAILS_ENV=test.
func mayBelongToOption(args []string, at int) bool {
	if arg := args[at]; arg == shell.Unknown || strings.HasPrefix(arg, "+") || strings.Contains(arg, "=") {
		return true
	}
	return at > 0 && shell.IsOption(args[at-1]) && args[at-1] != "--" && !strings.Contains(args[at-1], "=")
}
