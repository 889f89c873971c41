package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/indirect"
	"github.com/agenttui/agenttui/internal/policy/shell"
	"github.com/agenttui/agenttui/model"
)

// minSessionPrefix keeps the start of a session's id from standing for many sessions.
const minSessionPrefix = 4

// rule is a valid rule, with its patterns read and its folder found.
type rule struct {
	model.Rule
	words []shell.Pattern
	// tool is nil if the rule names a use, such as Edit.
	tool   shell.Pattern
	path   pathPattern
	folder string
}

// Quote returns words as the text of a rule's command.
func Quote(words []string) string { return shell.Quote(words) }

func compile(written model.Rule, env policy.Env) (*rule, error) {
	if err := Validate(written); err != nil {
		return nil, err
	}
	r := &rule{Rule: written, tool: toolPattern(written.Tool), path: newPathPattern(written.Path, env)}
	r.words, _ = shell.Patterns(written.Command) // a rule with no command has none
	if written.In != "" {
		r.folder = written.In // which matches nothing, if the home folder is not known
		if absolute := env.Absolute(written.In); absolute != "" {
			r.folder = env.FollowLinks(absolute)
		}
	}
	return r, nil
}

func toolPattern(name string) shell.Pattern {
	if policy.Use(name) == policy.UseOf(name) {
		return nil
	}
	if name = strings.ToLower(name); strings.HasPrefix(name, "mcp__") && strings.Count(name, "__") == 1 && !strings.HasSuffix(name, "*") {
		name += "__*" // all of a server's tools
	}
	return strings.Split(name, "*")
}

func (r *rule) program() string { return filepath.Base(r.words[0].String()) }

func (r *rule) appliesTo(asker Asker) bool {
	if r.Agent == "" && asker.Sandboxed && r.Action == model.RuleAllow {
		return false
	}
	id := asker.Session.ID
	return (r.Agent == "" || strings.EqualFold(string(r.Agent), string(asker.Session.Agent))) &&
		(r.Session == "" || r.Session == id || len(r.Session) >= minSessionPrefix && strings.HasPrefix(string(id), string(r.Session))) &&
		(r.Until.IsZero() || asker.Now.Before(r.Until))
}

// reaches reports whether a path of a call is within the rule's folder.
func (r *rule) reaches(call policy.Call, path string) bool {
	return r.folder == "" || call.IsIn(r.folder, path)
}

func (r *rule) namesTool(call policy.Call) bool {
	if r.tool == nil {
		return call.Use == policy.Use(r.Tool)
	}
	return r.tool.Match(strings.ToLower(call.Tool))
}

func (r *rule) namesHost(host string) bool {
	pattern := strings.TrimSuffix(strings.ToLower(r.Host), ".")
	if suffix, isWide := strings.CutPrefix(pattern, "*"); isWide {
		return host != "" && strings.HasSuffix(host, suffix)
	}
	return host == pattern
}

// coversTool reports whether an allow rule covers a call that is not for a shell.
func (r *rule) coversTool(call policy.Call) bool {
	reached := r.reaches(call, call.Folder) && all(call.Paths, func(p policy.Path) bool { return r.reaches(call, p.Absolute) })
	switch {
	case r.Action != model.RuleAllow || r.Command != "" || !reached:
		return false
	case r.Preset != "":
		return call.Use == policy.ReadsFiles
	case r.Tool == "" && call.Use != policy.Fetches, r.Tool != "" && !r.namesTool(call):
		return false
	case r.Path != "":
		return len(call.Paths) > 0 && all(call.Paths, r.path.covers)
	case r.Host != "":
		return len(call.Hosts) > 0 && all(call.Hosts, r.namesHost)
	default:
		return true
	}
}

// allowsNoCommand reports whether this is an allow rule for files, hosts or an MCP server's tools.
func (r *rule) allowsNoCommand() bool {
	isForMCP := len(r.tool) > 0 && strings.HasPrefix(r.tool[0], "mcp__")
	return r.Action == model.RuleAllow && r.Preset == "" && r.Command == "" && (r.Path != "" || r.Host != "" || isForMCP)
}

// coversCommand reports whether an allow rule covers one command of a call.
func (r *rule) coversCommand(call policy.Call, cmd policy.Command) bool {
	return r.Action == model.RuleAllow && r.namesCommand(call, cmd) && r.reaches(call, cmd.Folder)
}

func (r *rule) namesCommand(call policy.Call, cmd policy.Command) bool {
	switch {
	case r.Preset != "":
		return cmd.ReadOnly
	case r.Command == "":
		return r.Tool != "" && r.Path == "" && r.Host == "" && r.namesTool(call)
	}
	// A * stands for a program's name, and not for a path to one.
	if len(cmd.Expanded) < len(r.words)-1 || !r.words[0].Match(cmd.Program) || cmd.Program != cmd.Name && !strings.Contains(r.words[0][0], "/") {
		return false
	}
	args := r.words[1:]
	for i, pattern := range args {
		if !pattern.Match(cmd.Expanded[i]) {
			return false
		}
	}
	for _, argument := range cmd.Indirect {
		if argument.At >= len(args) || args[argument.At][0] == "" {
			return false
		}
	}
	return len(args) == 0 || indirect.LastTask(cmd.Command) < len(args)
}

func all[T any](list []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !ok(item) })
}
