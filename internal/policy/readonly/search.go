package readonly

import (
	"path"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
)

// searchTools look for text and for files.
var searchTools = []program{
	{
		// -R follows links on GNU, and -S on macOS. The value of --context is optional on macOS.
		names: "grep egrep fgrep",
		flags: `-a -b -c -E -F -G -H -h -I -i -L -l -n -o -P -q -r -s -U -v -w -x -Z -z
			--basic-regexp --byte-offset --count --extended-regexp --files-with-matches --files-without-match --fixed-strings --ignore-case
			--invert-match --line-buffered --line-number --line-regexp --no-filename --no-messages --null --only-matching --perl-regexp
			--quiet --recursive --silent --text --with-filename --word-regexp`,
		optional: "--color --colour --context",
		numbers:  "-A -B -C -m --after-context --before-context --max-count",
		texts:    "-e --regexp --include --exclude --exclude-dir --binary-files",
		paths:    "-f --file",
		counts:   true, anyOrder: true, operands: text, check: checkGrep,
	},
	{
		// --pre, -z and --hostname-bin run programs, and -L follows links.
		names: "rg",
		flags: `-. -a -b -c -F -H -I -i -l -N -n -o -P -p -q -S -s -U -u -v -w -x -0 --case-sensitive --column --count --count-matches --files
			--files-with-matches --files-without-match --fixed-strings --heading --hidden --ignore-case --invert-match --json --line-number
			--line-regexp --multiline --multiline-dotall --no-config --no-filename --no-heading --no-ignore --no-ignore-vcs --no-line-number
			--no-messages --null --only-matching --passthru --pcre2 --pretty --quiet --smart-case --stats --text --trim --type-list
			--unrestricted --version --vimgrep --with-filename --word-regexp`,
		numbers:  "-A -B -C -d -j -M -m --after-context --before-context --context --max-columns --max-count --max-depth --max-filesize",
		texts:    "-e -g -r -T -t --color --glob --iglob --regexp --replace --sort --sortr --type --type-not",
		paths:    "-f --file",
		anyOrder: true, operands: text, check: checkRipgrep,
	},
	{
		names: "fd fdfind",
		flags: `-0 -1 -a -F -g -H -I -i -p -s -u --absolute-path --case-sensitive --fixed-strings --full-path --glob --hidden --ignore-case
			--no-ignore --print0 --unrestricted`,
		numbers:  "-d --max-depth --max-results --min-depth",
		texts:    "-E -e -S -t --changed-before --changed-within --color --exclude --extension --size --type",
		paths:    "--search-path",
		anyOrder: true, operands: text, check: checkFd,
	},
	{
		// These are find's tests and actions. Those that run, delete, write or follow links are left out.
		names: "find",
		flags: `( ) ! , -a -and -depth -empty -executable -false -ls -mount -not -o -or -print -print0 -prune -quit -readable -true -writable -xdev`,
		texts: `-amin -atime -cmin -ctime -group -iname -inum -ipath -iregex -iwholename -links -lname -maxdepth -mindepth -mmin -mtime -name
			-newermt -path -perm -printf -regex -regextype -size -type -user -wholename`,
		paths:    "-anewer -cnewer -newer -samefile",
		operands: unparsed, check: checkFind,
	},
}

// searched returns the operands that follow the pattern, which is the first unless one of the flags gave it.
func (c *call) searched(patternFlags string) []string {
	if c.got(patternFlags) || len(c.words) == 0 {
		return c.words
	}
	return c.words[1:]
}

func checkGrep(c *call) error {
	names := c.searched("-e --regexp -f --file")
	switch {
	case !c.got("-r --recursive"):
		c.reads(names...)
	case grepsOnlySource(c):
		c.reads(orHere(names)...)
	default:
		c.readsTrees(orHere(names)...)
		c.picks(c.values("--include"))
	}
	return nil
}

// picks counts the patterns that choose files as names, so that a search for .env asks even before there is one.
func (c *call) picks(patterns []string) {
	for _, pattern := range patterns {
		if name := path.Base(pattern); !isSourceGlob(pattern) && !mayLeaveFolder(name) {
			c.reads(name)
		}
	}
}

func grepsOnlySource(c *call) bool {
	// When --exclude comes first, GNU grep also reads every file that no pattern matches.
	first := slices.IndexFunc(c.given, func(f flag) bool { return has("--include --exclude", f.name) })
	return first >= 0 && c.given[first].name == "--include" && all(c.values("--include"), isSourcePattern)
}

func checkRipgrep(c *call) error {
	if c.got("--files") {
		c.reads(orHere(c.words)...)
		return nil
	}
	names := orHere(c.searched("-e --regexp -f --file"))
	globs := slices.DeleteFunc(c.values("-g --glob --iglob"), func(glob string) bool { return strings.HasPrefix(glob, "!") })
	types := c.values("-t --type")
	wide := c.got("-. -u --hidden --no-ignore --no-ignore-vcs --unrestricted")
	if len(globs)+len(types) > 0 {
		// A file that a glob or a type picks is read even if it is hidden.
		wide = !all(globs, isSourceGlob) || !all(types, isSourceType)
	}
	if wide {
		c.readsTrees(names...)
		c.picks(globs)
	} else {
		c.reads(names...)
	}
	return nil
}

func checkFd(c *call) error {
	c.reads(orHere(c.searched(""))...)
	return nil
}

func checkFind(c *call) error {
	if c.hasUnknown() {
		return errUnknown
	}
	for len(c.args) > 0 && has("-E -H -P", c.args[0]) {
		c.next()
	}
	for len(c.args) > 0 && !strings.HasPrefix(c.args[0], "-") && !has("( !", c.args[0]) {
		c.words = append(c.words, c.next())
	}
	c.reads(orHere(c.words)...)
	for len(c.args) > 0 {
		switch arg := c.next(); {
		case has(c.flags, arg):
		case has(c.texts, arg) && len(c.args) > 0:
			c.add(arg, c.next())
		case has(c.paths, arg) && len(c.args) > 0:
			c.reads(c.next())
		case arg == "-exec":
			// The line has that program as a command of its own.
			count, ok := shell.ReadsFound(c.args)
			if !ok {
				return notCovered(arg)
			}
			c.args = c.args[count:]
			c.add(arg, "")
		default:
			return notCovered(arg)
		}
	}
	if c.got("-exec") {
		c.picks(c.values("-name -iname -path -ipath -wholename -iwholename"))
	}
	return nil
}

// sourceEndings are those of code and prose. Settings (json, yaml, toml, sh and the like) may hold secrets.
const sourceEndings = `c cc cpp cs css dart erl ex exs go h hpp hs html java js jsx kt lua md mdx mjs cjs ml php proto py rb rs rst
	scala scss svelte swift ts tsx vue zig`

// isSourcePattern reports whether a pattern matches only names that end as source code does.
func isSourcePattern(pattern string) bool {
	dot := strings.LastIndexByte(pattern, '.')
	return dot >= 0 && has(sourceEndings, pattern[dot+1:])
}

// isSourceGlob also reads a choice of endings, as in *.{ts,tsx}.
func isSourceGlob(glob string) bool {
	if strings.HasPrefix(glob, "#") {
		return false // a comment, which filters nothing
	}
	_, choice, _ := strings.Cut(glob, "*.{")
	if endings, found := strings.CutSuffix(choice, "}"); found && strings.Count(glob, "{") == 1 {
		return all(strings.Split(endings, ","), func(ending string) bool { return has(sourceEndings, ending) })
	}
	return isSourcePattern(glob)
}

func isSourceType(name string) bool {
	return has(sourceEndings, name) || has("csharp elixir haskell kotlin markdown protobuf python ruby rust typescript", name)
}

func all(words []string, ok func(string) bool) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !ok(word) })
}
