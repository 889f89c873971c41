package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy/shell"
	"github.com/agenttui/agenttui/model"
)

// MistakeError is why a rule cannot be used.
type MistakeError struct {
	// Key is the key of rules.toml at fault, or "" for the rule as a whole.
	Key  string
	Text string
}

func (m *MistakeError) Error() string {
	if m.Key == "" {
		return m.Text
	}
	return m.Key + ": " + m.Text
}

// Unwrap makes a mistake a [model.ErrInvalid].
func (m *MistakeError) Unwrap() error { return model.ErrInvalid }

func mistake(key, format string, args ...any) error {
	return &MistakeError{Key: key, Text: model.Line(fmt.Sprintf(format, args...))}
}

// Validate returns a [*MistakeError] for a rule that has no clear meaning.
func Validate(r model.Rule) error {
	for _, check := range []func(model.Rule) error{checkShape, checkSubject, checkFolder} {
		if err := check(r); err != nil {
			return err
		}
	}
	return nil
}

func checkShape(r model.Rule) error {
	aboutTools := r.Tool != "" || r.Path != "" || r.Host != ""
	switch {
	case r.Action == "":
		return mistake("", `the rule needs an action: "allow", "ask" or "deny"`)
	case r.Action != model.RuleAllow && r.Action != model.RuleAsk && r.Action != model.RuleDeny:
		return mistake("action", `%q is not "allow", "ask" or "deny"`, r.Action)
	case r.Preset == "" && r.Command == "" && !aboutTools:
		return mistake("", "the rule needs a command, a preset, a tool, a path or a host to match")
	case r.Preset != "" && (r.Command != "" || aboutTools):
		return mistake("preset", "it stands alone: write another rule for a command, a tool, a path or a host")
	case r.Command != "" && (r.Path != "" || r.Host != "" || r.Tool != "" && r.Tool != "Bash"):
		return mistake("command", "it cannot go with a tool, a path or a host; `in` limits it to a folder")
	case r.Path != "" && r.Host != "":
		return mistake("host", "it cannot go with a path")
	case r.Path != "" && r.Tool == "" && r.Action == model.RuleAllow:
		return mistake("path", `say what is allowed there, with tool = "Edit" or tool = "Read"`)
	default:
		return nil
	}
}

func checkSubject(r model.Rule) error {
	if r.Command != "" {
		if _, err := shell.Patterns(r.Command); err != nil {
			return mistake("command", "%v", err)
		}
		// A deny rule that was copied from a page would otherwise never match.
		if (strings.Contains(r.Command, " –") || strings.Contains(r.Command, " —")) && !strings.ContainsAny(r.Command, `"'`) {
			return mistake("command", "a word starts with a long dash, as a word processor writes; type - or --, or else quote the word")
		}
	}
	_, badPattern := path.Match(r.Path, "")
	switch host := strings.TrimPrefix(r.Host, "*."); {
	case r.Preset != "" && r.Preset != model.PresetReadOnly:
		return mistake("preset", "there is no preset %q, only %q", r.Preset, model.PresetReadOnly)
	case strings.ContainsAny(r.Tool, ",|") && !strings.Contains(r.Tool, "("):
		return mistake("tool", "%q is a list; write a rule for each", r.Tool)
	case strings.ContainsAny(r.Host, ",|"):
		return mistake("host", "%q is a list; write a rule for each", r.Host)
	case r.Path != strings.TrimSpace(r.Path):
		return mistake("path", "%q has a space at its start or end; if the name has one too, write ? for it", r.Path)
	case strings.ContainsAny(r.Tool, "( "):
		return mistake("tool", "%q is not a tool's name; what it acts on goes in command, path or host", r.Tool)
	case badPattern != nil:
		return mistake("path", "%q is not a valid pattern: check its [ and \\", r.Path)
	case slices.Contains(strings.Split(r.Path, "/"), ".."):
		return mistake("path", "it starts from the top of the project, and cannot have ..")
	case r.Host != "*" && (strings.ContainsAny(host, "/*@ ") || strings.Count(host, ":") == 1):
		return mistake("host", "%q is not a name such as example.com or *.example.com", r.Host)
	default:
		return nil
	}
}

func checkFolder(r model.Rule) error {
	if r.In != "" && r.In != "~" && !strings.HasPrefix(r.In, "~/") && !path.IsAbs(r.In) {
		return mistake("in", "%q must begin with / or ~/", r.In)
	}
	return nil
}
