package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"github.com/agenttui/agenttui/model"
)

const muteKeys = "folder, agent or entrypoint"

// muteTables returns the [[mute]] tables, or the one [mute] table. It decodes the file
// itself, because in a struct those under one spelling, such as [[Mute]], replace the others.
func muteTables(text string) (tables []any) {
	var top map[string]any
	_ = toml.Unmarshal([]byte(text), &top) // the first decoding has reported any mistake
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(top))) {
		if strings.EqualFold(name, "mute") {
			tables = append(tables, itemsOf(top[name])...)
		}
	}
	return tables
}

func (c *Config) addMutes(found *mistakes) {
	for i, item := range muteTables(found.Text) {
		table, isTable := item.(map[string]any)
		switch {
		case !isTable:
			found.addInTable("mute", i, "", errors.New("want a [[mute]] table with "+muteKeys))
		case len(table) == 0:
			found.addInTable("mute", i, "", errors.New("this table is empty; give it "+muteKeys))
		}
		mutes, taken := []model.Mute{{InConfig: true}}, map[string]bool{}
		for _, key := range slices.Sorted(maps.Keys(table)) {
			name := strings.ToLower(key)
			narrowed, err := narrow(mutes, name, table[key])
			if taken[name] {
				err = errors.New("is set twice")
			}
			found.addInTable("mute", i, key, err)
			mutes, taken[name] = narrowed, true
		}
		c.Mutes = append(c.Mutes, mutes...)
	}
}

// narrow sets one key of a table in each mute. A list of values gives one mute for each.
func narrow(mutes []model.Mute, key string, value any) (narrowed []model.Mute, err error) {
	set, known := map[string]func(*model.Mute, string) error{"folder": setFolder, "agent": setAgent, "entrypoint": setEntrypoint}[key]
	switch {
	case !known && slices.Contains(settingNames(), key):
		return mutes, errors.New("this is a setting, not part of a mute; move it above [[mute]]")
	case !known:
		return mutes, errors.New("unknown key; a mute takes " + muteKeys)
	}
	values, err := texts(value)
	if err != nil {
		return mutes, err
	}
	// Leaving an empty value out would widen the mute without a word.
	if len(values) == 0 || slices.ContainsFunc(values, func(text string) bool { return strings.TrimSpace(text) == "" }) {
		return mutes, errors.New("is empty; give it a value, or remove the line")
	}
	for _, mute := range mutes {
		for _, text := range values {
			if err := set(&mute, strings.TrimSpace(text)); err != nil {
				return mutes, err
			}
			narrowed = append(narrowed, mute)
		}
	}
	return narrowed, nil
}

func setFolder(mute *model.Mute, folder string) error {
	if folder == "~" || strings.HasPrefix(folder, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return fmt.Errorf("cannot tell what ~ stands for: %w", err)
		}
		folder = home + folder[1:]
	}
	switch {
	case !filepath.IsAbs(folder):
		return fmt.Errorf("want a path that starts with / or ~/, not %q", folder)
	case strings.Contains(folder, "*"):
		return errors.New("takes no *; a folder already covers all that is below it")
	}
	mute.Folder = filepath.Clean(folder)
	return nil
}

// setAgent takes any name, since `agenttui run` makes any program an agent, unless it reads as a slip for a known one.
func setAgent(mute *model.Mute, name string) error {
	mute.Agent = model.Agent(strings.ToLower(name))
	if meant, isSlip := AgentMeant(name); isSlip {
		return fmt.Errorf("no agent is called %q; did you mean %q?", name, meant)
	}
	return nil
}

// AgentMeant returns the known agent that a name reads as a slip for.
func AgentMeant(name string) (meant model.Agent, isSlip bool) {
	const slip = 2
	typed, known := strings.ToLower(name), agentNames()
	if slices.Contains(known, model.Agent(typed)) {
		return "", false
	}
	for _, agent := range known {
		if strings.HasPrefix(typed, string(agent)) || levenshtein.ComputeDistance(typed, string(agent)) <= slip {
			return agent, true
		}
	}
	return "", false
}

func setEntrypoint(mute *model.Mute, name string) error {
	mute.Entrypoint = strings.ToLower(name)
	return nil
}
