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

func wrongType(want string, got any) error {
	switch got := got.(type) {
	case string:
		return fmt.Errorf("want %s, not the text %q", want, got)
	case []any:
		return fmt.Errorf("want %s, not a list", want)
	case map[string]any:
		return fmt.Errorf("want %s, not a table", want)
	default:
		return fmt.Errorf("want %s, not %v", want, got)
	}
}

func boolean(value any) (bool, error) {
	on, ok := value.(bool)
	if !ok {
		return false, wrongType("true or false, without quotes", value)
	}
	return on, nil
}

func oneOf[T ~string](choices ...T) func(any) (T, error) {
	return func(value any) (T, error) {
		text, _ := value.(string)
		if !slices.Contains(choices, T(text)) {
			return "", fmt.Errorf("%w%s", wrongType(fmt.Sprintf("one of %q", choices), value), suggest(text, choices))
		}
		return T(text), nil
	}
}

// list reads a list of text, or one text as a list of one.
func list(value any) ([]string, error) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	var texts []string
	for _, item := range items {
		text, ok := item.(string)
		if !ok {
			return nil, wrongType("text in quotes, or a list of it", item)
		}
		texts = append(texts, text)
	}
	return texts, nil
}

// ParseDuration is [time.ParseDuration] with days, as in "90d" or "1d12h", and
// no negative lengths.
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

func duration(value any) (time.Duration, error) {
	if value == int64(0) {
		return 0, nil
	}
	text, ok := value.(string)
	if !ok {
		return 0, wrongType(`a length of time with its unit, in quotes, such as "30s"`, value)
	}
	return ParseDuration(text)
}

func positiveDuration(value any) (time.Duration, error) {
	length, err := duration(value)
	if err == nil && length == 0 {
		err = errors.New("must be longer than zero")
	}
	return length, err
}

func loopbackAddress(value any) (string, error) {
	const want = `a loopback address and port such as "127.0.0.1:7437"`
	if value == "" {
		return "", nil
	}
	text, _ := value.(string)
	host, port, err := net.SplitHostPort(text)
	if _, errPort := strconv.ParseUint(port, 10, 16); err != nil || errPort != nil {
		return "", wrongType(want, value)
	}
	if strings.EqualFold(host, "localhost") {
		host = "127.0.0.1" // a resolver could send the name anywhere
	}
	if address, err := netip.ParseAddr(host); err != nil || !address.IsLoopback() {
		return "", fmt.Errorf("%w; to reach another machine, use --remote", wrongType(want, value))
	}
	return net.JoinHostPort(host, port), nil
}

// command reads a program with its arguments, or a line for sh.
func command(value any) ([]string, error) {
	if line, isLine := value.(string); isLine {
		if strings.TrimSpace(line) == "" {
			return nil, nil
		}
		return []string{"/bin/sh", "-c", line}, nil
	}
	argv, err := list(value)
	if len(argv) > 0 && argv[0] == "" {
		return nil, errors.New("the first item must name a program")
	}
	return argv, err
}

// wrappers reads entries of the form "name", for Claude Code, or "name=agent".
func wrappers(value any) (map[string]model.Agent, error) {
	entries, err := list(value)
	if len(entries) == 0 {
		return nil, err
	}
	var known []model.Agent
	for _, adapter := range agents.All() {
		known = append(known, adapter.Name())
	}
	byName := map[string]model.Agent{}
	for _, entry := range entries {
		name, agent, named := strings.Cut(entry, "=")
		name, agent = strings.TrimSpace(name), strings.TrimSpace(agent)
		if name == "" || named && agent == "" {
			return nil, wrongType(`"name" or "name=agent"`, entry)
		}
		if byName[filepath.Base(name)], err = oneOf(known...)(cmp.Or(agent, "claude")); err != nil {
			return nil, err
		}
	}
	return byName, nil
}

func remotes(value any) ([]string, error) {
	entries, err := list(value)
	for _, entry := range entries {
		if _, err := ParseRemote(entry); err != nil {
			return nil, err
		}
	}
	return entries, err
}
