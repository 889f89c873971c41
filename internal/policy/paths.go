package policy

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

const (
	// maxPaths bounds the look-ups on disk for one request.
	maxPaths      = 500
	maxPathLength = 4096
	// maxWalked bounds the files that are looked at below the folders that a call reads whole.
	maxWalked = 10_000
)

// standardStreams are outside every project, and worth no warning.
var standardStreams = []string{"/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/tty", "/dev/zero", "/dev/urandom"}

// Path is a file or a folder that a call names.
type Path struct {
	// Absolute is where it leads. InProject is the same from the top of the project, or "" if it is outside.
	Absolute, InProject string
	// Written is InProject before links are followed.
	Written string
	// Protected marks git's, an agent's and agenttui's own files.
	Protected bool
}

// pathCheck looks each of a call's paths up once, and gathers the warnings on them.
type pathCheck struct {
	env      Env
	followed map[string]string
	tooMany  bool
	walked   int

	named            []Path
	outside, secrets []string
}

func newPathCheck(env Env) *pathCheck { return &pathCheck{env: env, followed: map[string]string{}} }

// follow returns where an absolute path leads, or "" for "".
func (c *pathCheck) follow(absolute string) string {
	target, known := c.followed[absolute]
	switch {
	case known || absolute == "":
	case len(c.followed) == maxPaths:
		c.tooMany = true
	default:
		target = c.env.FollowLinks(absolute)
		c.followed[absolute] = target
	}
	return target
}

func (c *pathCheck) describe(absolute string) Path {
	path := Path{Absolute: c.follow(absolute), Written: c.inProject(absolute)}
	path.InProject = c.inProject(path.Absolute)
	path.Protected = isProtected(path.InProject) || isProtected(path.Written) ||
		slices.ContainsFunc(c.env.Own, func(own string) bool { return isWithin(own, path.Absolute) })
	return path
}

func (c *pathCheck) inProject(absolute string) string {
	if relative, err := filepath.Rel(c.env.Root, absolute); c.env.Root != "" && err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return ""
}

func (c *pathCheck) absolute(dir, written string) string {
	env := c.env
	env.Cwd = dir
	return env.Absolute(written)
}

// check takes in a path as it is written, in a call that runs in dir.
func (c *pathCheck) check(dir, written string) Path {
	// No program can open a longer path.
	if written == "" || len(written) > maxPathLength || slices.Contains(standardStreams, written) || c.tooMany {
		return Path{}
	}
	absolute, label := c.absolute(dir, written), written
	path := c.describe(absolute)
	if path.Absolute != "" && !slices.Contains(c.named, path) {
		c.named = append(c.named, path)
	}
	if c.isOutside(dir, written, path) {
		if filepath.Clean(absolute) != path.Absolute && isWithin(dir, absolute) {
			label += " (leads to " + path.Absolute + ")"
		}
		c.outside = appendNew(c.outside, label)
	}
	if isSecret(written) || isSecret(path.Absolute) {
		c.secrets = appendNew(c.secrets, label)
	}
	return path
}

// isOutside reports whether a path needs a warning that it is outside the project. If dir
// is outside, its own warning covers the relative paths in it, which would include every word of a command.
func (c *pathCheck) isOutside(dir, written string, path Path) bool {
	if c.env.Root == "" || path.InProject != "" {
		return false
	}
	if path.Absolute == "" {
		return strings.HasPrefix(written, "~") // the home folder is not known
	}
	isRelative := !filepath.IsAbs(written) && !strings.HasPrefix(written, "~")
	return !isRelative || len(c.outside) == 0 || !isWithin(c.follow(dir), path.Absolute)
}

// whyNotWhole says why all the files below a folder may not be read, if they may not.
func (c *pathCheck) whyNotWhole(dir, folder string) string {
	top := c.describe(c.absolute(dir, folder))
	if top.InProject == "" || c.env.Walk == nil { // it has a warning
		return ""
	}
	for path, isLink := range c.env.Walk(top.Absolute) {
		target := path
		if isLink {
			target = c.env.FollowLinks(path)
		}
		if c.walked++; c.walked > maxWalked {
			return "it reads too many files to check them for secrets"
		}
		if isSecret(path) || isLink && (isSecret(target) || c.inProject(target) == "") {
			return "it would read " + c.inProject(path)
		}
	}
	return ""
}

// mayBeBareRepository reports whether git would find a repository other than the project's from
// a folder. Plain files can make one, and its settings can name a program for git status to run.
func (c *pathCheck) mayBeBareRepository(folder string) bool {
	for ; c.inProject(folder) != ""; folder = filepath.Dir(folder) {
		if c.env.Exists(filepath.Join(folder, "HEAD")) && !c.env.Exists(filepath.Join(folder, ".git")) {
			return true
		}
		if folder == c.env.Root {
			break
		}
	}
	return false
}

func (c *pathCheck) warnings() (warnings []string) {
	if c.tooMany {
		warnings = append(warnings, "names too many paths to check them all")
	}
	return slices.Concat(warnings, pathWarnings("secrets file", c.secrets), pathWarnings("outside the project", c.outside))
}

// pathWarnings returns a warning for each of the first few paths, and counts the rest.
func pathWarnings(what string, paths []string) []string {
	const maxNamed = 3
	var warnings []string
	for _, path := range paths[:min(len(paths), maxNamed)] {
		warnings = append(warnings, what+": "+model.Line(path))
	}
	if len(paths) > maxNamed {
		warnings[maxNamed-1] += fmt.Sprintf(", and %d more", len(paths)-maxNamed)
	}
	return warnings
}

func appendNew(list []string, text string) []string {
	if len(list) > maxPaths || slices.Contains(list, text) {
		return list
	}
	return append(list, text)
}

func isWithin(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
