package rulefile

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/setup/config"
	"github.com/agenttui/agenttui/internal/setup/tomlfile"
	"github.com/agenttui/agenttui/model"
)

const (
	keyUntil  = "until"
	keyReason = "reason"
	wantUntil = "want a date such as 2026-01-31, or a date and time such as 2026-01-31T18:00:00"
)

// keyNames are the keys of a rule, in the order in which they are written.
var keyNames = []string{"action", "preset", "command", "tool", "path", "host", "in", "agent", "session", keyUntil, keyReason}

// textOf returns the field for a key whose value is text, and nil for any other key.
func textOf(rule *model.Rule, key string) *string {
	switch key {
	case "action":
		return (*string)(&rule.Action)
	case "preset":
		return &rule.Preset
	case "command":
		return &rule.Command
	case "tool":
		return &rule.Tool
	case "path":
		return &rule.Path
	case "host":
		return &rule.Host
	case "in":
		return &rule.In
	case "agent":
		return (*string)(&rule.Agent)
	case "session":
		return (*string)(&rule.Session)
	case keyReason:
		return &rule.Reason
	default:
		return nil
	}
}

// set takes one line of a table.
func set(rule *model.Rule, key string, value *unstable.Node) (err error) {
	field, text := textOf(rule, key), string(value.Data)
	switch {
	case key == keyUntil:
		rule.Until, err = ParseUntil(text)
		return err
	case field == nil:
		return errors.New("unknown key; " + tomlfile.DidYouMean(key, keyNames, "a rule takes "+strings.Join(keyNames, ", ")))
	case value.Kind == unstable.Array:
		return errors.New("want one text in quotes, not a list; write a rule for each")
	case value.Kind != unstable.String:
		return errors.New("want text in quotes")
	case strings.TrimSpace(text) == "" && key != keyReason:
		// To leave it out would widen the rule without a word.
		return errors.New("is empty; give it a value, or remove the line")
	}
	if hidden, found := hiddenSpace(key, text); found {
		return fmt.Errorf("has the invisible character %U, as text copied from a page can; type it again", hidden)
	}
	*field = text
	*rule = Usual(*rule)
	return nil
}

// hiddenSpace finds what looks like a plain space, or like nothing, and so would keep a
// rule from matching without a word. A file's name can have one, as can a quoted argument.
func hiddenSpace(key, text string) (rune, bool) {
	if key == "tool" || key == "host" || key == "command" && !strings.ContainsAny(text, `"'`) {
		for _, r := range text {
			if r > unicode.MaxASCII && unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' {
				return r, true
			}
		}
	}
	return 0, false
}

// Usual returns a rule as it reads back from the file: with its keywords in lower case, and its time in whole seconds.
func Usual(rule model.Rule) model.Rule {
	rule.Action = model.RuleAction(strings.ToLower(string(rule.Action)))
	rule.Preset = strings.ToLower(rule.Preset)
	rule.Agent = agents.Named(string(rule.Agent))
	rule.Until = rule.Until.Truncate(time.Second)
	return rule
}

// ParseUntil reads a TOML date, which stands for the last second of that day, or a
// date and time. Without an offset it is in this machine's time zone.
func ParseUntil(text string) (time.Time, error) {
	text = strings.TrimSpace(text)
	var document struct{ Until any }
	if strings.Trim(text, "0123456789-+:. TtZz") == "" {
		_ = toml.Unmarshal([]byte("Until = "+text), &document) // a mistake leaves it nil
	}
	var until time.Time
	switch value := document.Until.(type) {
	case toml.LocalDate:
		until = value.AsTime(time.Local).AddDate(0, 0, 1).Add(-time.Second)
	case toml.LocalDateTime:
		until = value.AsTime(time.Local)
	case time.Time:
		until = value.Local()
	}
	// The zero time would mean for ever.
	if until.Year() > 1 {
		return until, nil
	}
	if _, err := config.ParseDuration(text); err == nil && text != "0" {
		return time.Time{}, fmt.Errorf("a length of time has no start; %s, or use 'agenttui rules add --for %s'", wantUntil, text)
	}
	return time.Time{}, errors.New(wantUntil)
}
