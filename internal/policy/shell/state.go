package shell

import (
	"slices"
	"strings"
)

// maxStates bounds the states that one point of a line can be reached in.
const maxStates = 8

// state is what earlier commands have made of the shell.
type state struct {
	dir       string
	variables *variable
}

// variable is an assignment, and those before it.
type variable struct {
	name, value string
	earlier     *variable
}

// states are all that the shell may be in. After `cd a; b` there are two, since cd can fail.
type states []state

// outcome is the states that a statement leaves when it succeeds, and when it fails.
type outcome struct{ ok, failed states }

func unchanged(from states) outcome { return outcome{from, from} }

func (r *reader) either(a, b states) states {
	all := slices.Clip(a)
	for _, s := range b {
		switch {
		case slices.Contains(all, s):
		case len(all) == maxStates:
			r.doubt("it changes its folder or its variables too often to follow")
		default:
			all = append(all, s)
		}
	}
	return all
}

func (r *reader) after(o outcome) states { return r.either(o.ok, o.failed) }

func (r *reader) join(a, b outcome) outcome {
	return outcome{r.either(a.ok, b.ok), r.either(a.failed, b.failed)}
}

func (r *reader) assign(s state, name, value string) state {
	if !isPrivate(name) && !isHarmless(name, value) {
		r.doubt("it sets " + name + ", which can change what a program does")
	}
	s.variables = &variable{name, value, s.variables}
	return s
}

func (r *reader) lookUp(s state, name string) string {
	for v := s.variables; v != nil && r.spend(1); v = v.earlier {
		if v.name == name {
			return v.value
		}
	}
	switch {
	case name == "HOME" && r.start.Home != "":
		return r.start.Home
	case name == "PWD" && s.dir != "":
		return s.dir
	case slices.Contains(publicVariables, name):
		return Unknown
	default:
		r.doubt("the value of $" + name + " is not known") // and it may be a secret
		return Unknown
	}
}

// publicVariables hold no secret, so a line may print them. Their values are still not known.
var publicVariables = []string{
	"?", "PATH", "SHELL", "USER", "LANG", "TERM", "TMPDIR", "OSTYPE", "CI", "NODE_ENV", "NODE_PATH", "NVM_DIR", "VIRTUAL_ENV", "CONDA_PREFIX",
	"CONDA_DEFAULT_ENV", "PYTHONPATH", "JAVA_HOME", "CLASSPATH", "ANDROID_HOME", "GOPATH", "GOROOT", "CARGO_HOME", "RUSTUP_HOME",
}

// zshSettings are the lower-case variables that tell zsh what to run, or from where.
var zshSettings = []string{"path", "cdpath", "fpath", "module_path", "commands", "functions", "aliases", "options"}

// isPrivate reports whether a variable is one that a script makes up, and that no program looks for.
func isPrivate(name string) bool {
	return name == strings.ToLower(name) && !slices.Contains(zshSettings, name) &&
		!strings.HasSuffix(name, "_proxy") && !strings.HasPrefix(name, "npm_")
}

// harmlessVariables change how a program prints or what it builds for, and never what it runs.
var harmlessVariables = []string{
	"CI", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "COLUMNS", "LINES", "TERM", "TZ", "LANG", "LC_ALL", "LC_COLLATE", "LC_CTYPE",
	"DEBUG", "VERBOSE", "NODE_ENV", "CGO_ENABLED", "GOOS", "GOARCH", "GOMAXPROCS", "RUST_BACKTRACE", "RUST_LOG",
	"PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE",
}

// isHarmless reports whether a command does the same with this in its environment.
func isHarmless(name, value string) bool {
	if name == "PAGER" || name == "GIT_PAGER" || name == "GH_PAGER" {
		return value == "" || value == "cat"
	}
	return slices.Contains(harmlessVariables, name) && IsKnown(value) && !strings.Contains(value, "/")
}
