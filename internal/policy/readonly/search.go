package readonly

import (
	"slices"
	"strings"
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
	}
	return nil
}

func grepsOnlySource(c *call) bool {
	// When --exclude comes first, GNU grep also reads every file that no pattern matches.
	first := slices.IndexFunc(c.given, func(f flag) bool { return has("--include --exclude", f.name) })
	return first >= 0 && c.given[first].name == "--include" && all(c.values("--include"), isSourcePattern)
}

// sourceEndings are those of code and prose. Settings (json, yaml, toml, sh and the like) may hold secrets.
const sourceEndings = `c cc cpp cs css dart erl ex exs go h hpp hs html java js jsx kt lua md mdx mjs cjs ml php proto py rb rs rst
	scala scss svelte swift ts tsx vue zig`

// isSourcePattern reports whether a pattern matches only names that end as source code does.
func isSourcePattern(pattern string) bool {
	dot := strings.LastIndexByte(pattern, '.')
	return dot >= 0 && has(sourceEndings, pattern[dot+1:])
}

func all(words []string, ok func(string) bool) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !ok(word) })
}
