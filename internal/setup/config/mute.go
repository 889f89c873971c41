package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/agenttui/agenttui/model"
)

const muteKeys = "folder, agent or entrypoint"

func (c *Config) addMutes(found *mistakes) {
	for i, item := range tablesNamed("mute", found.Text) {
		table, isTable := item.(map[string]any)
		switch {
		case !isTable:
			found.addInTable("mute", i, "", errors.New("want a [[mute]] table with "+muteKeys))
		case len(table) == 0:
			found.addInTable("mute", i, "", errors.New("this table is empty; give it "+muteKeys))
		}
		mutes := []model.Mute{{InConfig: true}}
		by := func(set func(*model.Mute, string) error) func(any) error {
			return func(value any) (err error) {
				mutes, err = narrow(mutes, value, set)
				return err
			}
		}
		fields{"folder": by(setFolder), "agent": by(setAgent), "entrypoint": by(setEntrypoint)}.
			read("[[mute]]", table, func(key string, cause error) { found.addInTable("mute", i, key, cause) })
		c.Mutes = append(c.Mutes, mutes...)
	}
}

// narrow sets one key of a table in each mute. A list of values gives one mute for each.
func narrow(mutes []model.Mute, value any, set func(*model.Mute, string) error) (narrowed []model.Mute, err error) {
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

func setFolder(mute *model.Mute, folder string) (err error) {
	mute.Folder, err = coveringFolder(folder)
	return err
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
