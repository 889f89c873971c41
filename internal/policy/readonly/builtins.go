package readonly

import (
	"errors"
	"slices"
	"strings"
)

// builtins are the shell's own commands, and small programs that open no file.
var builtins = []program{
	{names: "echo true false : basename dirname", operands: unparsed},
	{names: "printf", operands: unparsed, check: checkPrintf},
	{names: "test [", operands: unparsed, check: checkTest},
	{names: "exit sleep", operands: text, check: onlyNumbers},
	{names: "seq", flags: "-w", texts: "-s", counts: true, operands: text, check: onlyNumbers},
	{names: "pwd", flags: "-L -P"},
	{names: "which", flags: "-a -s", operands: text, check: pathsAreFiles},
	{names: "type", flags: "-a -p -P -t", operands: text, check: pathsAreFiles},
	{names: "command", flags: "-v -V", needs: "-v -V", operands: text, check: pathsAreFiles},
	{names: "whoami nproc arch tty uptime sw_vers"},
	// ps and pgrep -l print whole command lines, which can hold a password.
	{names: "pgrep", flags: "-f -i -n -o -x", operands: text},
	{names: "lsof", flags: "-n -P -t", optional: "-i -s", needs: "-i", operands: text, check: onlyPorts},
	{names: "hostname", flags: "-s"},
	{names: "id", flags: "-u -g -G -n -r"},
	{names: "uname", flags: "-a -m -n -o -p -r -s -v --all --machine"},
	// On older macOS, -d sets daylight saving time.
	{names: "date", flags: "-u -R --utc", optional: "-I --iso-8601 --rfc-3339", texts: "--date -v", paths: "-r", operands: text, check: checkDate},
	{names: "tr", flags: "-c -C -d -s --complement --delete --squeeze-repeats", operands: text},
}

// onlyNumbers is for commands such as exit, whose operand zsh takes as arithmetic, which can run a command.
func onlyNumbers(c *call) error {
	for _, word := range c.words {
		if !isNumber(word) {
			return notCovered(word)
		}
	}
	return nil
}

// onlyPorts keeps lsof from looking up a host's name.
func onlyPorts(c *call) error {
	for _, word := range slices.Concat(c.words, c.values("-i")) {
		if protocol, port, _ := strings.Cut(strings.ToLower(word), ":"); protocol != "" && !has("tcp udp", protocol) || port != "" && !only(port, digits+",-") {
			return notCovered(word)
		}
	}
	return nil
}

// pathsAreFiles is for operands that are names unless they hold a slash.
func pathsAreFiles(c *call) error {
	for _, word := range c.words {
		if strings.Contains(word, "/") {
			c.reads(word)
		}
	}
	return nil
}

func checkDate(c *call) error {
	if slices.ContainsFunc(c.words, func(word string) bool { return !strings.HasPrefix(word, "+") }) {
		return errors.New("an operand that is not a +FORMAT sets the clock")
	}
	return nil
}

func checkPrintf(c *call) error {
	args := c.args
	if len(args) > 0 && args[0] == "--" {
		args = args[1:]
	} else if len(args) > 0 && strings.HasPrefix(args[0], "-") {
		return notCovered(args[0])
	}
	if len(args) == 0 {
		return nil
	}
	if isUnknown(args[0]) {
		return errUnknown
	}
	used := conversions(args[0])
	switch {
	case strings.Trim(used, "sbqc%") == "":
		return nil
	case strings.Trim(used, "sbqc%diouxXeEfgG*") != "":
		return errors.New("the format may set a variable, as %n does")
	case slices.ContainsFunc(args[1:], func(arg string) bool { return isUnknown(arg) || strings.ContainsAny(arg, "[=$`") }):
		return errors.New("zsh takes the argument of a number format as arithmetic, which can run a command")
	}
	return nil
}

// conversions returns the letter of each conversion in a printf format, and a * for each width that is an argument.
func conversions(format string) string {
	var used []byte
	inside := false
	for _, b := range []byte(format) {
		switch {
		case !inside:
			inside = b == '%'
		case !strings.ContainsRune(digits+"-+ #.'", rune(b)):
			used, inside = append(used, b), b == '*'
		}
	}
	return string(used)
}

const (
	fileTests    = "-e -f -d -r -w -x -s -L -h -p -S -b -c"
	textTests    = "-n -z"
	comparisons  = "= == != -eq -ne -lt -le -gt -ge"
	fileCompares = "-nt -ot -ef"
)

func checkTest(c *call) error {
	args := c.args
	if c.name == "[" && len(args) > 0 && args[len(args)-1] == "]" {
		args = args[:len(args)-1]
	}
	if len(args) > 0 && args[0] == "!" {
		args = args[1:]
	}
	// In these two forms the count of arguments decides which is the operator, whatever the others hold.
	if !c.splits && (len(args) == 2 && has(textTests, args[0]) || len(args) == 3 && has(comparisons, args[1])) {
		return nil
	}
	if c.hasUnknown() {
		return errUnknown
	}
	for i, arg := range args {
		switch last := i == len(args)-1; {
		case has(fileTests, arg) && !last:
			c.reads(args[i+1])
		case has(fileCompares, arg) && !last && i > 0:
			c.reads(args[i-1], args[i+1])
		case looksLikeFlag(arg) && !has(textTests+" "+comparisons+" -a -o", arg):
			return notCovered(arg)
		}
	}
	return nil
}
