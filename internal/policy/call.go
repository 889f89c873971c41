// Package policy says what a request would do, and what deserves a second look
// in it. Warnings and rules both go by this one analysis. Warnings are hints: a
// command can always be written so that it raises none.
//
// It does no I/O. What it needs from the file system comes in an [Env].
package policy

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
	"github.com/agenttui/agenttui/model"
)

// Call is what a request would do.
type Call struct {
	// Warnings are safe lines, the gravest first.
	Warnings []string
	// Barred is a safe line that says why no allow rule can cover the call, if none can.
	Barred string
	// Kind is the sort of answer that it wants. Rules are for approvals only.
	Kind model.Kind

	// Tool is as the agent names it.
	Tool string
	Use  Use
	// Commands are the simple commands of its line, and of any argument that looks like one.
	Commands []Command
	// Paths and Hosts are what it names, in its commands too.
	Paths []Path
	Hosts []string

	// Folder is where it runs, with links followed. Root and MainRoot are its [Env]'s.
	Folder, Root, MainRoot string
}

// Analyse reads a call. env describes the session that makes it.
func Analyse(content model.Content, env Env) Call {
	a := analysis{paths: newPathCheck(env)}
	a.call = Call{Kind: content.Readable().Kind, Tool: content.Tool, Use: UseOf(content.Tool), Root: env.Root, MainRoot: env.MainRoot}
	if len(content.Cwd) <= maxPathLength {
		a.paths.check(env.Cwd, content.Cwd)
		env, a.paths.named = env.For(content.Cwd), nil // a call does not act on the folder that it runs in
	} else {
		a.bar("its folder is not known")
	}
	if env.Cwd != "" {
		a.call.Folder = env.FollowLinks(env.Cwd)
	}
	a.bar(whyBarred(content, a.call))

	named := content.Paths
	if content.File != nil {
		named = append([]string{content.File.Path}, named...)
	}
	for _, path := range named {
		a.readPath(path, env)
	}
	a.readLine(content.Command, env)
	for _, field := range content.Fields {
		a.readField(field, env)
	}
	return a.finish()
}

// analysis gathers a call's findings.
type analysis struct {
	call  Call
	paths *pathCheck
	// budget is for all of its lines, and for the scripts in them.
	budget shell.Budget
}

// readPath checks a path that a tool is given. Unlike a shell, a tool may take the ".." out of one before it opens it.
func (a *analysis) readPath(path string, env Env) {
	mayWrite := a.call.Use != ReadsFiles
	found := a.paths.check(env.Cwd, path)
	a.checkWrite(found, mayWrite)
	if len(path) > maxPathLength || found.InProject != "" && strings.Contains(path, "..") {
		a.checkWrite(a.paths.check(env.Cwd, filepath.Clean(path)), mayWrite)
	}
}

// readField looks into an argument of a tool that we may not know, such as an MCP server's.
func (a *analysis) readField(field model.Field, env Env) {
	switch label, _, _ := strings.Cut(field.Label, "["); label {
	case "command", "cmd":
		barred := a.call.Barred
		a.readLine(field.Value, env)
		a.call.Barred = barred // it need not be for a shell at all
	case "url", "uri", "urls":
		if !a.addHost(field.Value) && a.call.Use == Fetches {
			a.bar("its address has no plain host")
		}
	}
}

// addHost notes the host of an address, and reports whether every client would read the same one in it.
func (a *analysis) addHost(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		a.call.Hosts = append(a.call.Hosts, "") // so that no rule for the other hosts covers it
		return false
	}
	host := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), ".")
	if !slices.Contains(a.call.Hosts, host) {
		a.call.Hosts = append(a.call.Hosts, host)
	}
	return host != "" && parsed.User == nil
}

func (a *analysis) warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(a.call.Warnings, warning) {
			a.call.Warnings = append(a.call.Warnings, warning)
		}
	}
}

// bar keeps the first reason that it is given.
func (a *analysis) bar(why string) {
	const maxBytes = 200
	if a.call.Barred == "" && why != "" {
		a.call.Barred = model.Line(strings.ToValidUTF8(why[:min(len(why), maxBytes)], ""))
	}
}

// checkWrite bars a call that may write to a path that only the person should.
func (a *analysis) checkWrite(path Path, mayWrite bool) {
	if mayWrite && path.Protected {
		a.bar("it may change the settings of git, an agent or agenttui, in " + cmp.Or(path.Written, path.Absolute))
	}
}

func (a *analysis) finish() Call {
	a.warn(a.paths.warnings()...)
	if len(a.call.Warnings) > 0 {
		a.call.Barred = "it has a warning: " + a.call.Warnings[0]
	}
	a.call.Paths = a.paths.named
	return a.call
}

// IsIn reports whether a path of the call lies in a folder, or in the same place of one of that folder's worktrees.
func (c Call) IsIn(folder, path string) bool {
	if isWithin(folder, path) {
		return true
	}
	relative, err := filepath.Rel(c.Root, path)
	return c.MainRoot != "" && err == nil && filepath.IsLocal(relative) && isWithin(folder, filepath.Join(c.MainRoot, relative))
}
