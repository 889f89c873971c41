package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

// document is the file as it is written. Its own fields stand in for those of
// [Config] that can be written in several forms, and are nil where left out.
type document struct {
	Config
	OrphanAfter         any            `toml:"orphan_after"`
	RequestTimeout      any            `toml:"request_timeout"`
	HiddenPromptTimeout any            `toml:"hidden_prompt_timeout"`
	Retention           any            `toml:"retention"`
	AgentCommands       any            `toml:"agent_commands"`
	Remotes             any            `toml:"remotes"`
	NotifyCommand       any            `toml:"notify_command"`
	RemindAfter         any            `toml:"remind_after"`
	AwayAfter           any            `toml:"away_after"`
	Keys                map[string]any `toml:"keys"`

	// These only let the tables through, and [tablesNamed] reads them.
	Mutes     any `toml:"mute"`
	Commands  any `toml:"command"`
	Worktrees any `toml:"worktrees"`
}

// validate checks each setting, and leaves it in d.Config in its one usual form.
func (d *document) validate(found *mistakes) {
	c := &d.Config
	found.add("orphan_after", duration(&c.OrphanAfter, d.OrphanAfter))
	found.add("orphan_action", keyword(&c.OrphanAction, OrphanQuarantine, OrphanDeny))
	found.add("request_timeout", timeout(&c.RequestTimeout, d.RequestTimeout))
	found.add("hidden_prompt_timeout", timeout(&c.HiddenPromptTimeout, d.HiddenPromptTimeout))
	found.add("retention", duration(&c.Retention, d.Retention))
	found.add("listen", loopback(&c.Listen))
	found.add("agent_commands", eachText(d.AgentCommands, c.addWrapper))
	found.add("remotes", eachText(d.Remotes, c.addRemote))
	found.add("theme", keyword(&c.Theme, "auto", "dark", "light"))
	found.add("notify_command", command(&c.NotifyCommand, d.NotifyCommand))
	found.add("remind_after", duration(&c.RemindAfter, d.RemindAfter))
	found.add("away_after", duration(&c.AwayAfter, d.AwayAfter))
	c.addMutes(found)
	c.addCommands(found)
	c.Worktrees.read(found)
	for action, keys := range d.Keys {
		found.add("keys."+action, c.bind(strings.ToLower(action), keys))
	}
}

// keyword takes one of the choices, in any letter case.
func keyword[T ~string](word *T, choices ...T) error {
	lower := T(strings.ToLower(string(*word)))
	if !slices.Contains(choices, lower) {
		return fmt.Errorf("want one of %q, not %q", choices, *word)
	}
	*word = lower
	return nil
}

// itemsOf takes a list, or one value as a list of one.
func itemsOf(value any) []any {
	items, isList := value.([]any)
	if !isList && value != nil {
		return []any{value}
	}
	return items
}

// eachText takes a list of text, or one text.
func eachText(value any, take func(string) error) error {
	for _, item := range itemsOf(value) {
		text, ok := item.(string)
		if !ok {
			return errors.New("want text in quotes, or a list of it")
		}
		if err := take(text); err != nil {
			return err
		}
	}
	return nil
}

func texts(value any) (list []string, err error) {
	err = eachText(value, func(text string) error { list = append(list, text); return nil })
	return list, err
}

// ParseDuration is [time.ParseDuration] with days, as in "90d" or "1d12h", and
// no negative lengths. Units are in lower case, since "6M" may mean months.
func ParseDuration(text string) (time.Duration, error) {
	const hoursInDay = 24
	bad := fmt.Errorf(`want a length of time such as "30s", "2m", "1h" or "90d", not %q`, text)
	text = strings.TrimSpace(text)
	days, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		days, rest = "0", text
	} else if rest == "" {
		rest = "0"
	}
	perHour, errDays := time.ParseDuration(days + "h")
	length, errRest := time.ParseDuration(strings.TrimSpace(rest))
	if errDays != nil || errRest != nil || strings.Contains(text, "-") || strings.Trim(days, "0123456789.") != "" {
		return 0, bad
	}
	if perHour > (1<<63-1-length)/hoursInDay {
		return 0, fmt.Errorf("%q is too long", text)
	}
	return hoursInDay*perHour + length, nil
}

// FormatDuration writes a length as a person would in the config, such as "1d12h" or "5m".
func FormatDuration(length time.Duration) string {
	var text string
	for _, unit := range []struct {
		name string
		size time.Duration
	}{{"d", 24 * time.Hour}, {"h", time.Hour}, {"m", time.Minute}} {
		if length >= unit.size {
			text += strconv.FormatInt(int64(length/unit.size), 10) + unit.name
			length %= unit.size
		}
	}
	if length > 0 || text == "" {
		text += length.String()
	}
	return text
}

func duration(length *time.Duration, value any) (err error) {
	switch text, isText := value.(string); {
	case isText:
		*length, err = ParseDuration(text)
	case value == int64(0):
		*length = 0
	case value != nil:
		err = errors.New(`want a length of time with its unit, in quotes, such as "30s"`)
	}
	return err
}

func timeout(length *time.Duration, value any) error {
	if err := duration(length, value); err != nil || *length > 0 {
		return err
	}
	return errors.New("must be longer than zero")
}

func loopback(address *string) error {
	if *address == "" {
		return nil
	}
	bad := fmt.Errorf(`want a loopback address and port such as "127.0.0.1:7437", not %q`, *address)
	host, port, err := net.SplitHostPort(*address)
	if _, errPort := strconv.ParseUint(port, 10, 16); err != nil || errPort != nil {
		return bad
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1" // a resolver could send the name anywhere
	}
	if ip, err := netip.ParseAddr(host); err != nil || !ip.IsLoopback() {
		return fmt.Errorf("%w; to reach another machine, use --remote", bad)
	}
	*address = net.JoinHostPort(host, port)
	return nil
}

// command takes a program with its arguments, or a line for sh.
func command(argv *[]string, value any) (err error) {
	if line, isLine := value.(string); isLine {
		if strings.TrimSpace(line) != "" {
			*argv = []string{"/bin/sh", "-c", line}
		}
		return nil
	}
	if *argv, err = texts(value); len(*argv) > 0 && (*argv)[0] == "" {
		return errors.New("the first item must name a program")
	}
	return err
}

// addWrapper takes "name", for the default agent, or "name=agent".
func (c *Config) addWrapper(entry string) error {
	name, after, named := strings.Cut(entry, "=")
	name, agent := strings.TrimSpace(name), model.Agent(strings.TrimSpace(after))
	if name == "" || named && agent == "" {
		return fmt.Errorf(`want "name" or "name=agent", not %q`, entry)
	}
	agent = cmp.Or(agent, agents.Default())
	err := keyword(&agent, agentNames()...)
	c.AgentCommands[filepath.Base(name)] = agent
	return err
}

func agentNames() (names []model.Agent) {
	for _, adapter := range agents.All() {
		names = append(names, adapter.Name())
	}
	return names
}

func (c *Config) addRemote(entry string) error {
	c.Remotes = append(c.Remotes, entry)
	_, err := ParseRemote(entry)
	return err
}

// bind takes one line of [keys]. The dashboard knows which actions exist.
func (c *Config) bind(action string, value any) error {
	if slices.Contains(settingNames(), action) && !slices.Contains(tableNames(), action) {
		return errors.New("this is a setting, not an action; move it above [keys]")
	}
	if _, bound := c.Keys[action]; bound {
		return errors.New("is set twice")
	}
	keys, err := texts(value)
	c.Keys[action] = keys
	return err
}
