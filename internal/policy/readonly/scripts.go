package readonly

import (
	"errors"
	"slices"
	"strings"
)

// scriptTools take a small program, which has to be read too.
var scriptTools = []program{
	{
		names: "sed gsed", flags: "-E -n -r -u --quiet --regexp-extended --silent", texts: "-e --expression",
		operands: text, check: checkSed,
	},
	{names: "awk gawk mawk nawk", texts: "-F -v", operands: text, check: checkAwk},
	{
		names: "jq",
		flags: `-a -C -c -e -j -M -n -R -r -S -s --ascii-output --color-output --compact-output --exit-status --join-output --monochrome-output
			--null-input --raw-input --raw-output --slurp --sort-keys --stream --tab --version`,
		numbers:  "--indent",
		anyOrder: true, operands: unparsed, check: checkJq,
	},
	{names: "yq", flags: "-C -e -M -P -r", texts: "-o --output-format", anyOrder: true, operands: text, check: checkYq},
}

var errLateFlag = errors.New("a flag after an operand is not a flag on every system")

func checkSed(c *call) error {
	if c.hasLateFlag() {
		return errLateFlag
	}
	scripts, names := c.values("-e --expression"), c.searched("-e --expression")
	if len(names) < len(c.words) {
		scripts = c.words[:1]
	}
	if !all(scripts, onlyPrints) {
		return errors.New("the script may do more than print and substitute")
	}
	c.reads(names...)
	return nil
}

// onlyPrints reports whether a sed script is made of addresses, substitutions, and commands that take no text.
func onlyPrints(script string) bool {
	for ok := true; script != ""; {
		switch first, rest := script[:1], script[1:]; {
		case only(first, digits+"$,~+!I;{} \t\n"+"=DGHNPQdghlnpqx"):
			script = rest
		case first == "/":
			script, ok = afterPattern(rest, '/')
		case only(first, "sy") && rest != "" && only(rest[:1], "/|#,@_!~%"):
			script, ok = afterSubstitution(rest[1:], rest[0])
		default:
			return false
		}
		if !ok {
			return false
		}
	}
	return true
}

func afterSubstitution(script string, delimiter byte) (string, bool) {
	script, ok := afterPattern(script, delimiter)
	end := unescaped(script, delimiter)
	if !ok || end < 0 {
		return "", false
	}
	return strings.TrimLeft(script[end+1:], digits+"gpiImM"), true
}

// afterPattern returns what follows a regular expression. Versions of sed differ on whether a delimiter
// in brackets ends one, so it has to end at the same place either way.
func afterPattern(script string, delimiter byte) (string, bool) {
	end := unescaped(script, delimiter)
	if end < 0 {
		return "", false
	}
	at := 0
	for at < end {
		switch script[at] {
		case '\\':
			at += 2
		case '[':
			length := bracketLength(script[at:end])
			if length < 0 {
				return "", false
			}
			at += length
		default:
			at++
		}
	}
	return script[end+1:], at == end
}

// unescaped returns the index of the first delimiter on the line that follows no backslash, or -1.
func unescaped(script string, delimiter byte) int {
	for i := 0; i < len(script) && script[i] != '\n'; i++ {
		switch script[i] {
		case '\\':
			i++
		case delimiter:
			return i
		}
	}
	return -1
}

// bracketLength returns the length of the bracket expression that a pattern starts with, or -1.
func bracketLength(pattern string) int {
	rest := strings.TrimPrefix(strings.TrimPrefix(pattern[1:], "^"), "]")
	for rest != "" {
		switch {
		case rest[0] == ']':
			return len(pattern) - len(rest) + 1
		case strings.HasPrefix(rest, "[:"):
			class, after, closed := strings.Cut(rest[2:], ":]")
			if !closed || !only(class, letters) {
				return -1
			}
			rest = after
		case strings.HasPrefix(rest, "[."), strings.HasPrefix(rest, "[="):
			return -1
		default:
			rest = rest[1:]
		}
	}
	return -1
}

// checkAwk searches the program's whole text, strings included, so that it need not tell a regular expression from a division.
func checkAwk(c *call) error {
	if c.hasLateFlag() {
		return errLateFlag
	}
	if len(c.words) == 0 {
		return nil
	}
	assignments := slices.DeleteFunc(slices.Clone(c.words[1:]), func(word string) bool { return !strings.Contains(word, "=") })
	source := strings.Join(slices.Concat(c.words[:1], c.values("-v"), assignments), "\n")
	for _, word := range []string{"system", "getline", "extension", "ENVIRON", "ARGV", "ARGC", "SYMTAB", "PROCINFO", "@"} {
		if strings.Contains(source, word) {
			return notCovered(word)
		}
	}
	if strings.Contains(source, "\\\n") || strings.Contains(source, "\\\r") {
		return notCovered("a continued line")
	}
	// Only a print statement can redirect.
	_, printed, _ := strings.Cut(c.words[0], "print")
	if strings.ContainsAny(strings.NewReplacer("||", "", ">=", "").Replace(printed), "|>") {
		return errors.New("a | or > after print may run a program or write a file")
	}
	c.reads(c.words[1:]...)
	return nil
}

func checkJq(c *call) error {
	if c.hasUnknown() {
		return errUnknown
	}
	c.takeJqVariables()
	if err := c.readByTable(); err != nil {
		return err
	}
	if len(c.words) == 0 {
		return nil
	}
	c.reads(c.words[1:]...)
	return checkFilter(c.words[0])
}

// takeJqVariables removes the flags that take two words, a name and a value.
func (c *call) takeJqVariables() {
	var rest []string
	for len(c.args) > 0 && c.args[0] != "--" {
		arg := c.next()
		if len(c.args) < 2 || !has("--arg --argjson --rawfile --slurpfile", arg) {
			rest = append(rest, arg)
			continue
		}
		if strings.HasSuffix(arg, "file") {
			c.reads(c.args[1])
		}
		c.args = c.args[2:]
	}
	c.args = append(rest, c.args...)
}

// checkFilter refuses a jq filter that names a function which reads the environment or other files. A field, such as .env, is no function.
func checkFilter(filter string) error {
	const inName = letters + digits + "_"
	for word := range strings.FieldsFuncSeq(strings.ReplaceAll(filter, ".", " ."), func(r rune) bool { return !strings.ContainsRune(inName+".", r) }) {
		if has("env ENV import include input_filename modulemeta get_search_list", strings.TrimLeft(word, digits)) {
			return notCovered(word)
		}
	}
	return nil
}

// checkYq covers only plain paths, which mean the same to both programs of that name.
func checkYq(c *call) error {
	words := c.words
	if len(words) > 0 && has("e eval", words[0]) {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil
	}
	if !all(strings.Split(words[0], "|"), isYqStep) || slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, ".yq") }) {
		return errors.New("the expression is more than a path")
	}
	// yq takes the expression as a file if there is one of that name.
	c.reads(words...)
	return nil
}

func isYqStep(step string) bool {
	step = strings.TrimSpace(step)
	if has("keys length", step) {
		return true
	}
	parts, found := strings.CutPrefix(step, ".")
	return found && !strings.Contains(step, "..") && all(strings.Split(parts, "."), func(part string) bool {
		key, index, _ := strings.Cut(part, "[")
		return strings.Trim(key, letters+digits+"_-") == "" && strings.Trim(index, digits+"[]") == ""
	})
}
