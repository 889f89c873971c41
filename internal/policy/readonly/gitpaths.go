package readonly

import (
	"slices"
	"strings"
)

func pathspecs(c *call) error { return c.readsPathspecs(c.words) }

func (c *call) readsPathspecs(specs []string) error {
	for _, spec := range specs {
		switch {
		case isExclusion(spec):
		case strings.HasPrefix(spec, ":"):
			return notCovered("the pathspec " + spec)
		default:
			c.reads(spec)
		}
	}
	return nil
}

func isExclusion(spec string) bool {
	return strings.HasPrefix(spec, ":!") || strings.HasPrefix(spec, ":^") || strings.HasPrefix(spec, ":(exclude)")
}

// revisions is for operands that name objects, and so a file only in the form REV:PATH.
func revisions(c *call) error {
	for _, word := range c.words {
		c.reads(pathInRevision(word))
	}
	return nil
}

// pathInRevision returns the PATH of REV:PATH, :PATH or :STAGE:PATH, or "".
func pathInRevision(word string) string {
	if len(word) > 2 && word[0] == ':' && word[2] == ':' && only(word[1:2], "0123") {
		return word[3:]
	}
	depth := 0
	for i, r := range word {
		switch {
		case r == '{':
			depth++
		case r == '}' && depth > 0:
			depth--
		case r == ':' && depth == 0:
			return word[i+1:]
		}
	}
	return ""
}

// revisionsAndPaths is for operands of the form REVISION... [--] PATH...
func revisionsAndPaths(c *call) error {
	either, specs := c.words, []string(nil)
	if c.dashes >= 0 {
		either, specs = c.words[:c.dashes], c.words[c.dashes:]
	}
	for _, word := range either {
		switch inner := pathInRevision(word); {
		case isExclusion(word):
		case strings.HasPrefix(word, ":("):
			return notCovered("the pathspec " + word)
		case mayLeaveFolder(word):
			c.reads(word, inner)
		case inner != "":
			c.reads(inner)
		case c.dashes < 0 && !isRevision(word):
			c.reads(word)
		}
	}
	return c.readsPathspecs(specs)
}

func mayLeaveFolder(word string) bool {
	return strings.HasPrefix(word, "/") || strings.HasPrefix(word, "~") || slices.Contains(strings.Split(word, "/"), "..")
}

// isRevision reports whether a word is plainly a revision or a range. A branch's name alone could be a file's.
func isRevision(word string) bool {
	if strings.HasPrefix(word, ".") || strings.Contains(word, "/.") {
		return false
	}
	base := strings.TrimRight(word, digits+"~^!@")
	return has("HEAD FETCH_HEAD ORIG_HEAD MERGE_HEAD", base) || base == "" || strings.Contains(word, "..") || strings.Contains(word, "@{") ||
		len(word) >= 7 && only(base, digits+"abcdef")
}

func checkLog(c *call) error {
	// The range of -L may hold colons itself, so all that follows any colon but a leading one may be the file.
	for _, lines := range c.values("-L") {
		for rest, found := strings.TrimPrefix(lines, ":"), true; found; {
			_, rest, found = strings.Cut(rest, ":")
			c.reads(rest)
		}
	}
	return revisionsAndPaths(c)
}

func checkGitDiff(c *call) error {
	// Git also compares two folders on disk, with no flag, if one is outside the repository.
	if c.got("--no-index") || len(c.words) == 2 && slices.ContainsFunc(c.words, mayLeaveFolder) {
		c.readsTrees(c.words...)
		return nil
	}
	return revisionsAndPaths(c)
}

// checkBlame allows for the order "-- FILE REVISION", and for "FILE --".
func checkBlame(c *call) error {
	c.dashes = -1
	return revisionsAndPaths(c)
}

func checkListTree(c *call) error {
	if len(c.words) == 0 {
		return nil
	}
	c.reads(pathInRevision(c.words[0]))
	return c.readsPathspecs(c.words[1:])
}

func checkGitGrep(c *call) error {
	rest := c.searched("-e -f")
	if len(rest) < len(c.words) && c.dashes >= 0 {
		c.dashes-- // a "--" before the pattern does not part revisions from paths
	}
	c.words = rest
	if c.got("--no-index --untracked") {
		if slices.ContainsFunc(rest, func(word string) bool { return strings.ContainsAny(word, ":*?[") }) {
			return notCovered("a pattern for files that are not tracked")
		}
		c.readsTrees(orHere(rest)...)
		return nil
	}
	return revisionsAndPaths(c)
}
