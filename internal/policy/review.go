// Package policy adds what helps a person to judge a request: a diff against
// the file on disk, and warnings on what deserves a second look. The warnings
// are hints. A command can always be written so that it raises none.
package policy

import (
	"fmt"
	"slices"

	"github.com/agenttui/agenttui/model"
)

// Complete fills in a detail's Diff, DiffNote and Warnings. cwd is the folder
// of the session that asks.
func Complete(detail *model.Detail, cwd string) {
	content := detail.Content
	found := findings{places: newPlaces(cwd), checked: map[string]bool{}}
	if content.File != nil {
		detail.Diff, detail.DiffNote = diff(*content.File, found.places.absolute(content.File.Path))
		found.checkPath(content.File.Path)
	}
	for _, path := range content.Paths {
		found.checkPath(path)
	}
	found.checkScript(content.Command, 0)
	detail.Warnings = found.warnings()
}

// findings gathers warnings, each once.
type findings struct {
	places  places
	acts    []string
	outside []string
	secrets []string
	checked map[string]bool
}

func (f *findings) warn(act string) {
	if !slices.Contains(f.acts, act) {
		f.acts = append(f.acts, act)
	}
}

func (f *findings) warnings() []string {
	return slices.Concat(f.acts, naming("secrets file", f.secrets), naming("outside the project", f.outside))
}

// naming returns a warning for each of the first few paths, and counts the rest.
func naming(what string, paths []string) []string {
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
