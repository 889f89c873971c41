package shell

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// maxMatches is how many files a pattern can match, and still be filled in.
const maxMatches = 200

// expandsUnknowably reports whether the unquoted part of a word has an expansion that is
// not followed here: ~user, nested braces, [a-z], and zsh's *** and =program.
func expandsUnknowably(bare string) bool {
	_, fromHome := cutHome(bare)
	_, afterBrace, _ := strings.Cut(bare, "{")
	inBraces := afterBrace[:max(0, strings.LastIndexByte(afterBrace, '}'))]
	_, afterBracket, _ := strings.Cut(bare, "[")
	return strings.HasPrefix(bare, "~") && !fromHome ||
		strings.Contains(inBraces, ",") || strings.Contains(inBraces, "..") ||
		strings.Contains(afterBracket, "]") || strings.Contains(bare, "***") ||
		len(bare) > 1 && bare[0] == '=' && (unicode.IsLetter(rune(bare[1])) || bare[1] == '_')
}

// glob returns the files that a word with * or ? matches, or else the word itself, as Bash does.
func (r *reader) glob(text, bare string, s state) (values []string, unknown bool) {
	if !IsKnown(text) {
		return []string{Unknown}, true
	}
	found, offset := []string{""}, 0
	for part := range strings.SplitAfterSeq(text, "/") {
		name := strings.TrimSuffix(part, "/")
		pattern := patternOf(name, bare[offset:][:len(name)])
		offset += len(part)
		if part == "**/" && pattern == "**" {
			if found = r.withFoldersBelow(found, s); found == nil {
				return []string{Unknown}, true
			}
			continue
		}
		var next []string
		for _, prefix := range found {
			names, ok := r.namesLike(pattern, name, prefix, s)
			for _, match := range names {
				next = append(next, prefix+match+part[len(name):])
			}
			if !ok || len(next) > maxMatches {
				return []string{Unknown}, true
			}
		}
		found = next
	}
	if !strings.ContainsAny(bare[strings.LastIndexByte(text, '/')+1:], "*?") { // the last part was taken to be there
		found = slices.DeleteFunc(found, func(match string) bool { return !r.exists(match, s) })
	}
	switch {
	case len(found) == 0:
		return []string{text}, false
	case slices.ContainsFunc(found, func(match string) bool { return match == "" || startsWithAny(match, "-+:") }):
		return []string{Unknown}, true // a file named --force would be an option that the line does not show
	default:
		slices.Sort(found)
		return found, false
	}
}

// withFoldersBelow returns what **/ matches in zsh, which includes what it matches in Bash, or nil if that is too much.
func (r *reader) withFoldersBelow(folders []string, s state) []string {
	for i := 0; i < len(folders); i++ {
		names, ok := r.namesLike("*", "", folders[i], s)
		for _, name := range names {
			if below := folders[i] + name + "/"; r.exists(below, s) {
				folders = append(folders, below)
			}
		}
		if !ok || len(folders) > maxMatches {
			return nil
		}
	}
	return folders
}

func (r *reader) exists(match string, s state) bool {
	if rest, fromHome := cutHome(match); fromHome {
		match = r.start.Home + rest
	} else if !path.IsAbs(match) {
		match = s.dir + "/" + match
	}
	return r.spend(commandWork) && r.start.Exists(match)
}

// patternOf returns one part of a path for [path.Match], or "" if it has no * or ?.
func patternOf(text, bare string) string {
	if !strings.ContainsAny(bare, "*?") {
		return ""
	}
	var pattern strings.Builder
	for i := range len(text) {
		if strings.IndexByte(`*?[\`, text[i]) >= 0 && bare[i] != '*' && bare[i] != '?' {
			pattern.WriteByte('\\')
		}
		pattern.WriteByte(text[i])
	}
	return pattern.String()
}

// namesLike returns the names in a folder that match a pattern. With no pattern, name is taken to be there.
func (r *reader) namesLike(pattern, name, prefix string, s state) (names []string, ok bool) {
	if pattern == "" {
		return []string{name}, true
	}
	matches := func(name string) bool {
		matched, _ := path.Match(pattern, name)
		return matched && (name[0] != '.' || pattern[0] == '.')
	}
	folder := r.folder(s.dir, prefix)
	// Older versions of Bash match ".." too.
	if folder == "" || matches("..") || strings.Contains(prefix, "/..") || !r.spend(listingWork) {
		return nil, false
	}
	r.line.Listed = append(r.line.Listed, folder)
	if r.start.List == nil {
		return nil, true
	}
	for _, entry := range r.start.List(folder) {
		if r.budget.work++; matches(entry) {
			if prefix == "" && entry == "~" {
				entry = "./~"
			}
			names = append(names, entry)
		}
	}
	return names, true
}
