package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// eventsSince gives the version that introduced each hook event.
var eventsSince = map[string]string{
	"PreToolUse": "1.0.38", "PostToolUse": "1.0.38", "Notification": "1.0.38", "Stop": "1.0.38",
	"SubagentStop": "1.0.41", "PreCompact": "1.0.48", "UserPromptSubmit": "1.0.54", "SessionStart": "1.0.62",
	"SessionEnd": "1.0.85", "SubagentStart": "2.0.43", "PermissionRequest": "2.0.45", "Elicitation": "2.1.76",
	"StopFailure": "2.1.78", "PermissionDenied": "2.1.89", "PostToolUseFailure": "2.1.119",
}

type settings struct {
	DisableAllHooks bool `json:"disableAllHooks"`
	Hooks           map[string][]struct {
		Matcher string    `json:"matcher"`
		Hooks   []handler `json:"hooks"`
	} `json:"hooks"`
}

type handler struct {
	Type    string   `json:"type"`
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Timeout float64  `json:"timeout"`
	Async   bool     `json:"async"`
}

func (h handler) argv() []string {
	if h.Args != nil {
		return append([]string{h.Command}, h.Args...)
	}
	return []string{"/bin/sh", "-c", h.Command}
}

// handlers reads the settings afresh, since edits apply to a running session.
func (o options) handlers(event, subject string) []handler {
	if o.has("--bare", "--safe-mode") || !knowsEvent(event) {
		return nil
	}
	var found []handler
	for _, source := range []string{
		filepath.Join(configDir, "settings.json"), ".claude/settings.json", ".claude/settings.local.json", o.flags["--settings"],
	} {
		level := readSettings(source)
		if level.DisableAllHooks {
			return nil
		}
		for _, group := range level.Hooks[event] {
			for _, h := range group.Hooks {
				same := func(other handler) bool { return slices.Equal(other.argv(), h.argv()) }
				if h.Type == "command" && matches(group.Matcher, subject) && !slices.ContainsFunc(found, same) {
					found = append(found, h)
				}
			}
		}
	}
	return found
}

// readSettings takes a path or inline JSON. Settings that are void read as empty.
func readSettings(source string) settings {
	data := []byte(source)
	if !strings.HasPrefix(source, "{") {
		data, _ = os.ReadFile(source)
	}
	var level settings
	if json.Unmarshal(data, &level) != nil {
		return settings{}
	}
	for event := range level.Hooks {
		if !knowsEvent(event) && !atLeast("2.1.101") {
			return settings{}
		}
	}
	return level
}

func knowsEvent(event string) bool {
	since, known := eventsSince[event]
	return known && atLeast(since)
}

func atLeast(wanted string) bool {
	numbers := func(text string) []int {
		n := make([]int, 3)
		_, _ = fmt.Sscanf(text, "%d.%d.%d", &n[0], &n[1], &n[2])
		return n
	}
	return slices.Compare(numbers(version), numbers(wanted)) >= 0
}

var plainNames = regexp.MustCompile(`^[\w|]+$`)

func matches(matcher, subject string) bool {
	switch {
	case matcher == "" || matcher == "*":
		return true
	case plainNames.MatchString(matcher):
		return slices.Contains(strings.Split(matcher, "|"), subject)
	default:
		matched, _ := regexp.MatchString(matcher, subject)
		return matched
	}
}
