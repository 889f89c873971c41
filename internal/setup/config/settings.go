package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

const keysTable = "keys"

// A setting reads one key's decoded value into its field.
type setting func(value any) error

func into[T any](field *T, read func(any) (T, error)) setting {
	return func(value any) (err error) {
		*field, err = read(value)
		return err
	}
}

func (c *Config) settings() map[string]setting {
	return map[string]setting{
		"orphan_after":          into(&c.OrphanAfter, duration),
		"orphan_action":         into(&c.OrphanAction, oneOf(OrphanQuarantine, OrphanDeny)),
		"request_timeout":       into(&c.RequestTimeout, positiveDuration),
		"hidden_prompt_timeout": into(&c.HiddenPromptTimeout, positiveDuration),
		"retention":             into(&c.Retention, duration),
		"listen":                into(&c.Listen, loopbackAddress),
		"agent_commands":        into(&c.AgentCommands, wrappers),
		"remotes":               into(&c.Remotes, remotes),
		"theme":                 into(&c.Theme, oneOf("auto", "dark", "light")),
		"ascii":                 into(&c.ASCII, boolean),
		"mouse":                 into(&c.Mouse, boolean),
		"bell":                  into(&c.Bell, boolean),
		"notify_terminal":       into(&c.NotifyTerminal, boolean),
		"notify_desktop":        into(&c.NotifyDesktop, boolean),
		"notify_command":        into(&c.NotifyCommand, command),
		keysTable:               func(value any) error { return wrongType("a [keys] table", value) },
	}
}

func (c *Config) set(key string, value any) error {
	settings := c.settings()
	if read, known := settings[key]; known {
		return read(value)
	}
	names := slices.Sorted(maps.Keys(settings))
	if table, isTable := value.(map[string]any); isTable {
		for _, name := range names {
			if _, misplaced := table[name]; misplaced {
				return fmt.Errorf("unknown table; %s goes at the top of the file, under no heading", name)
			}
		}
	}
	return errors.New("unknown key" + suggest(key, names))
}

// bind reads one line of [keys]. The dashboard knows which actions exist.
func (c *Config) bind(action string, value any) error {
	if _, misplaced := c.settings()[action]; misplaced {
		return errors.New("this is a setting, not an action; move it above [keys]")
	}
	keys, err := list(value)
	if err != nil {
		return err
	}
	if c.Keys == nil {
		c.Keys = map[string][]string{}
	}
	c.Keys[action] = keys
	return nil
}
