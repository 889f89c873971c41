package config

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agenttui/agenttui/internal/setup/tomlfile"
)

// tableNames are the settings that [tablesNamed] reads. An action may have the same name as one.
func tableNames() []string { return []string{"mute", "command", "worktrees"} }

// tablesNamed returns the [[tables]] of a name, or the one [table]. It decodes the file
// itself, because in a struct those under one spelling, such as [[Mute]], replace the others.
func tablesNamed(name, text string) (tables []any) {
	var top map[string]any
	_ = toml.Unmarshal([]byte(text), &top) // the first decoding has reported any mistake
	for _, spelling := range slices.Backward(slices.Sorted(maps.Keys(top))) {
		if strings.EqualFold(spelling, name) {
			tables = append(tables, itemsOf(top[spelling])...)
		}
	}
	return tables
}

// fields are the keys that a table takes, each with what reads its value.
type fields map[string]func(value any) error

// read reads each key of the table under a heading, and reports what became of it. It returns the keys in lower case.
func (f fields) read(heading string, table map[string]any, report func(key string, cause error)) (taken map[string]bool) {
	taken = map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		name := strings.ToLower(key)
		switch read, known := f[name]; {
		case taken[name]:
			report(key, errors.New("is set twice"))
		case known:
			report(key, read(table[key]))
		case slices.Contains(settingNames(), name) && !slices.Contains(tableNames(), name) && name != "keys":
			report(key, errors.New("this is a setting of its own; move it above "+heading))
		default:
			names := slices.Sorted(maps.Keys(f))
			report(key, errors.New("unknown key; "+tomlfile.DidYouMean(name, names, heading+" takes "+strings.Join(names, ", "))))
		}
		taken[name] = true
	}
	return taken
}

// asText reads a value that must be one text, without the spaces around it.
func asText(take func(string) error) func(any) error {
	return func(value any) error {
		text, isText := value.(string)
		if !isText {
			return errors.New("want text in quotes")
		}
		return take(strings.TrimSpace(text))
	}
}

func asBool(setting *bool) func(any) error {
	return func(value any) error {
		on, isBool := value.(bool)
		if *setting = on; !isBool {
			return errors.New("want true or false, without quotes")
		}
		return nil
	}
}
