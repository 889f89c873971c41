// Package policy finds what deserves a second look in a request. Its warnings
// are hints: a command can always be written so that it raises none.
//
// It does no I/O. What it needs from the file system comes in an [Env].
package policy

import (
	"fmt"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/agenttui/agenttui/model"
)

// Warnings returns the warnings on a call, each as one line that is safe to
// show. env describes the session that makes the call.
func Warnings(content model.Content, env Env) []string {
	found := findings{env: env, parser: syntax.NewParser(), checked: map[string]bool{}}
	found.enter(content.Cwd)
	if content.File != nil {
		found.checkPath(content.File.Path)
	}
	for _, path := range content.Paths {
		found.checkPath(path)
	}
	found.checkScript(content.Command, 0)
	for _, field := range content.Fields {
		if isCommandField(field.Label) {
			found.checkScript(field.Value, 0)
		}
	}
	return found.warnings()
}

// isCommandField reports whether an argument of a tool that we do not know, such
// as an MCP server's, is likely to be for a shell.
func isCommandField(label string) bool { return label == "command" || label == "cmd" }

// findings gathers warnings, each once.
type findings struct {
	env    Env
	parser *syntax.Parser
	// callFolder is where the call runs, with links followed, if the agent said.
	callFolder string

	actions []string
	outside []string
	secrets []string
	checked map[string]bool
}

// enter checks the folder that a call runs in, and starts relative paths there.
func (f *findings) enter(folder string) {
	if folder == "" || len(folder) > maxPathLength {
		return
	}
	f.checkPath(folder)
	if f.env = f.env.For(folder); f.env.Cwd != "" {
		f.callFolder = f.env.FollowLinks(f.env.Cwd)
	}
}

func (f *findings) warn(action string) {
	if !slices.Contains(f.actions, action) {
		f.actions = append(f.actions, action)
	}
}

func (f *findings) warnings() []string {
	return slices.Concat(f.actions, pathWarnings("secrets file", f.secrets), pathWarnings("outside the project", f.outside))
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
