// Package rulefile reads and edits rules.toml.
package rulefile

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/agenttui/agenttui/internal/setup/tomlfile"
	"github.com/agenttui/agenttui/model"
)

// Entry is a rule, and the line of its [[rule]] heading.
type Entry struct {
	model.Rule
	Line int
}

// Load reads the file at path. A missing file has no rules, and nor has one with
// a mistake: the error then names the file, line and key of each.
func Load(path string) ([]Entry, error) {
	data, err := tomlfile.Read(path)
	return fromFile(path, data, err)
}

// Rules returns the rules of some entries.
func Rules(entries []Entry) []model.Rule {
	list := make([]model.Rule, len(entries))
	for i, entry := range entries {
		list[i] = entry.Rule
	}
	return list
}

func fromFile(path string, data []byte, err error) ([]Entry, error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read the rules: %w", err)
	}
	tables, err := parse(path, data)
	var entries []Entry
	for _, each := range tables {
		entries = append(entries, each.Entry)
	}
	return entries, err
}
