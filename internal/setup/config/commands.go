package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/setup/placeholder"
)

// Place is where a custom command runs.
type Place string

// The places.
const (
	Foreground Place = "foreground"
	Popup      Place = "popup"
	Background Place = "background"
)

// Command is a [[command]] table: a program that the dashboard runs for the selected session.
type Command struct {
	Name, Description string
	// Keys are checked by the dashboard, which knows those of its actions.
	Keys           []string
	Run            placeholder.Template
	Where          Place
	Confirm, Pause bool
}

func (c *Config) addCommands(found *mistakes) {
	for i, item := range tablesNamed("command", found.Text) {
		report := func(key string, cause error) { found.addInTable("command", i, key, cause) }
		table, isTable := item.(map[string]any)
		if !isTable {
			report("", errors.New("want a [[command]] table with name and run"))
			continue
		}
		command := Command{Where: Foreground}
		given := command.fields().read("[[command]]", table, report)
		for _, key := range []string{"name", "run"} {
			if !given[key] {
				report("", errors.New("this command has no "+key))
			}
		}
		if command.Name != "" && slices.ContainsFunc(c.Commands, command.sameName) {
			report("name", fmt.Errorf("another command is called %q", command.Name))
		}
		if command.Pause && command.Where == Background {
			report("pause", errors.New("a command in the background has no screen to keep"))
		}
		c.Commands = append(c.Commands, command)
	}
}

func (c *Command) fields() fields {
	return fields{
		"name":        asText(c.setName),
		"description": asText(func(text string) error { c.Description = text; return nil }),
		"key":         func(value any) (err error) { c.Keys, err = texts(value); return err },
		"run":         c.setRun,
		"where": asText(func(text string) error {
			c.Where = Place(text)
			return keyword(&c.Where, Foreground, Popup, Background)
		}),
		"confirm": asBool(&c.Confirm),
		"pause":   asBool(&c.Pause),
	}
}

// setName makes every space a plain one, since the name has to be typed.
func (c *Command) setName(name string) error {
	if c.Name = strings.Join(strings.Fields(name), " "); c.Name == "" {
		return errors.New("is empty")
	}
	return nil
}

// sameName compares as the palette does, in which _ is a space.
func (c *Command) sameName(other Command) bool {
	return strings.EqualFold(strings.ReplaceAll(c.Name, "_", " "), strings.ReplaceAll(other.Name, "_", " "))
}

func (c *Command) setRun(value any) error {
	if line, isLine := value.(string); isLine && len(strings.Fields(line)) > 1 {
		return errors.New(`no shell splits this line; write a list, such as ["lazygit", "-p", "{cwd}"]`)
	}
	argv, err := texts(value)
	if err == nil {
		err = expandHomeIn(argv)
	}
	if err == nil {
		c.Run, err = placeholder.Parse(argv)
	}
	return err
}
