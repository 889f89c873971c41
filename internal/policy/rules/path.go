package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy"
)

// pathPattern is a rule's path, in parts. ** stands for any number of them.
type pathPattern struct {
	parts []string
	// isAbsolute says that it starts from the root of the file system, and not from the top of the project.
	isAbsolute bool
}

func newPathPattern(text string, env policy.Env) pathPattern {
	if text == "" {
		return pathPattern{}
	}
	if strings.HasSuffix(text, "/") {
		text += "**"
	}
	if env.Cwd = ""; env.Absolute(text) != "" {
		text = env.Absolute(text)
		plain := text[:strings.IndexAny(text+"*", `*?[\`)]
		folder := plain[:strings.LastIndexByte(plain, '/')+1]
		text = env.FollowLinks(folder) + "/" + text[len(folder):]
	}
	return pathPattern{parts: partsOf(text), isAbsolute: path.IsAbs(text)}
}

func partsOf(text string) []string {
	return strings.Split(strings.TrimPrefix(path.Clean(text), "/"), "/")
}

// covers reports whether the pattern names the file that a path leads to.
func (p pathPattern) covers(named policy.Path) bool {
	if p.isAbsolute {
		return matchParts(p.parts, partsOf(named.Absolute))
	}
	return named.InProject != "" && matchParts(p.parts, partsOf(named.InProject))
}

// touches is covers for an ask or a deny rule. It takes in what lies below a folder,
// a plain name at any depth, a path as it was written, and either case, as on macOS.
func (p pathPattern) touches(named policy.Path) bool {
	parts := strings.Split(strings.ToLower(strings.Join(p.parts, "/"))+"/**", "/")
	paths := []string{named.InProject, named.Written}
	if p.isAbsolute {
		paths = []string{named.Absolute}
	} else if len(p.parts) == 1 {
		parts = slices.Insert(parts, 0, "**")
	}
	return slices.ContainsFunc(paths, func(text string) bool { return text != "" && matchParts(parts, partsOf(strings.ToLower(text))) })
}

func matchParts(pattern, parts []string) bool {
	// matched[i] says that the pattern so far matches the first i parts.
	matched := make([]bool, len(parts)+1)
	matched[0] = true
	for _, step := range pattern {
		if step == "**" {
			for i := range parts {
				matched[i+1] = matched[i+1] || matched[i]
			}
			continue
		}
		for i, part := range slices.Backward(parts) {
			ok, _ := path.Match(step, part) // Validate has seen the pattern
			matched[i+1] = matched[i] && ok
		}
		matched[0] = false
	}
	return matched[len(parts)]
}
