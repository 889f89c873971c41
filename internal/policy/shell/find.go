package shell

import (
	"slices"
	"strings"
)

// fileReaders take any number of files as their last arguments, and do the same with each.
var fileReaders = []string{"basename", "cat", "dirname", "egrep", "fgrep", "file", "grep", "head", "ls", "stat", "tail", "wc"}

// ReadsFound reports whether what follows find's -exec only hands each file to a program such as grep.
// If so, count is how many arguments that takes, with the closing ; or +.
func ReadsFound(args []string) (count int, ok bool) {
	end := slices.IndexFunc(args, endsExec)
	firstName := slices.IndexFunc(args, func(arg string) bool { return strings.Contains(arg, "{}") })
	return end + 1, end > 1 && slices.Contains(fileReaders, args[0]) && firstName == end-1 && args[firstName] == "{}"
}

func endsExec(arg string) bool { return arg == ";" || arg == "+" }

// foundCommands adds the commands that find runs on what it finds.
func (r *reader) foundCommands(find Command, words []word, s state) {
	args := find.Args
	// With any other kind of word, the arguments are not what they seem. With no folder first, an option may name it.
	arePlain := !slices.ContainsFunc(words, func(w word) bool { return !w.isPlain() })
	folders := args[:max(0, slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" }))]
	for len(args) > 0 {
		action := args[0]
		if args = args[1:]; !slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, action) {
			continue
		}
		end := slices.IndexFunc(args, endsExec)
		if end < 0 {
			end = len(args)
		}
		cmd := Command{Dir: find.Dir, Elevator: find.Elevator}
		if _, ok := ReadsFound(args[:min(end+1, len(args))]); ok && action == "-exec" && arePlain && len(folders) > 0 {
			cmd.Found = folders
			r.runFound(cmd, slices.Concat(args[:end-1], folders), s)
		} else {
			r.doubt("find " + action + " runs another program")
			r.runFound(cmd, args[:end], s)
		}
		args = args[end:]
	}
}

func (r *reader) runFound(cmd Command, args []string, s state) {
	if r.depth > maxScriptDepth || !r.spend(commandWork*len(cmd.Found)) {
		r.stopAtLimit()
		return
	}
	words := make([]word, len(args))
	for i, arg := range args {
		words[i] = plainWord(strings.ReplaceAll(arg, "{}", Unknown))
	}
	r.depth++
	r.run(cmd, words, s)
	r.depth--
}
