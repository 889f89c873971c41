package rules

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/shell"
	"github.com/agenttui/agenttui/model"
)

// runners start whatever program they are given.
var runners = []string{"npx", "bunx", "uvx", "pipx", "ssh", "deno", "bun", "osascript", "uv run", "poetry run", "bundle exec", "pnpm exec", "pnpm dlx", "npm exec", "mise exec", "docker run", "docker exec"}

// Notes says, for each rule, why it can never match or that it allows everything. Most have no note.
func Notes(list []model.Rule, env policy.Env, now time.Time) []string {
	// An example is judged in a project where nothing lies, so that only the rule's own words count.
	empty := policy.Env{Cwd: "/project", Root: "/project", Home: env.Home, FollowLinks: filepath.Clean, Exists: func(string) bool { return false }}
	everywhere := NewSet(slices.DeleteFunc(slices.Clone(list), func(r model.Rule) bool { return r.Action == model.RuleAllow || r.In != "" }), empty)
	notes := make([]string, len(list))
	for i, written := range list {
		r, err := compile(written, env)
		if err != nil {
			notes[i] = err.Error()
			continue
		}
		if why := cmp.Or(r.whyOutOfScope(env, now), r.whyNever(empty, everywhere, now)); why != "" {
			notes[i] = model.Line("never matches: " + why)
		} else if r.Action == model.RuleAllow {
			notes[i] = model.Line(r.whyEverything())
		}
	}
	return notes
}

func (r *rule) whyOutOfScope(env policy.Env, now time.Time) string {
	switch {
	case !r.Until.IsZero() && !now.Before(r.Until):
		return "its time is over"
	case r.In != "" && !env.Exists(r.folder):
		return "there is no folder " + r.In
	default:
		return ""
	}
}

// whyNever judges the plainest call that a rule is about.
func (r *rule) whyNever(empty policy.Env, restrictions *Set, now time.Time) string {
	use := policy.UseOf(r.Tool)
	switch {
	case r.Host != "" && (use == policy.EditsFiles || use == policy.ReadsFiles), r.Path != "" && use == policy.Fetches:
		return r.Tool + " names no such thing"
	case r.Action == model.RuleAllow && use == policy.RunsCommand && (r.Path != "" || r.Host != ""):
		return "a command is allowed by its words, with `command`"
	case len(r.words) == 2 && strings.HasSuffix(r.words[1].String(), ":*") && slices.Contains([]string{"go", "git", "npm", "cargo"}, r.program()):
		return "leave out the :*, since a command's later words are free anyway"
	}
	content, ok := r.example()
	if !ok {
		return ""
	}
	call := policy.Analyse(content, empty)
	if r.Action != model.RuleAllow {
		if r.Command != "" && r.In == "" && r.restricts(call) == noFit {
			return seenThrough(call)
		}
		return ""
	}
	verdict := restrictions.Judge(call, Asker{Session: model.SessionKey{Agent: r.Agent, ID: r.Session}, Now: now})
	switch {
	case len(verdict.Rules) > 0:
		return "this rule comes first: " + verdict.Rules[0].String()
	case call.Barred != "" && !r.isBareInterpreter():
		return call.Barred
	case r.Command != "" && len(call.Commands) > 0 && call.Commands[0].Program != strings.ReplaceAll(r.words[0].String(), "*", "x"):
		return seenThrough(call)
	default:
		return ""
	}
}

func seenThrough(call policy.Call) string {
	if len(call.Commands) == 0 {
		return "it names no program"
	}
	cmd := call.Commands[len(call.Commands)-1]
	return "rules see this command as " + Quote(append([]string{cmd.Program}, cmd.Args...))
}

func (r *rule) example() (model.Content, bool) {
	filled := strings.NewReplacer("**", "x", "*", "x", "?", "x")
	switch {
	case r.Command != "":
		words := make([]string, len(r.words))
		for i, pattern := range r.words {
			words[i] = strings.Join(pattern, "x")
		}
		return model.Content{Tool: string(policy.RunsCommand), Command: Quote(words)}, true
	case r.Path != "" && !r.path.isAbsolute:
		return model.Content{Tool: cmp.Or(r.Tool, string(policy.EditsFiles)), Paths: []string{filled.Replace(r.Path)}}, true
	case r.Host != "":
		address := model.Field{Label: "url", Value: "https://" + filled.Replace(r.Host)}
		return model.Content{Tool: cmp.Or(r.Tool, string(policy.Fetches)), Fields: []model.Field{address}}, !strings.Contains(r.Host, ":")
	default:
		return model.Content{Tool: r.Tool}, r.Tool != "" && policy.UseOf(r.Tool) == policy.Other
	}
}

// plainWords returns the rule's command without the stars at its end.
func (r *rule) plainWords() string {
	words := make([]string, len(r.words))
	for i, pattern := range r.words {
		words[i] = pattern.String()
	}
	return strings.TrimRight(strings.Join(words, " "), "* ")
}

func (r *rule) isBareInterpreter() bool {
	program, rest, _ := strings.Cut(r.plainWords(), " ")
	isShell := strings.HasSuffix(program, "sh")
	return shell.Interprets(filepath.Base(program)) && (rest == "" || !isShell && slices.Contains([]string{"-c", "-e", "-m", "-"}, rest))
}

func (r *rule) whyEverything() string {
	switch {
	case r.Command != "" && r.plainWords() == "", r.Command == "" && policy.UseOf(r.Tool) == policy.RunsCommand:
		return "allows every command that has no warning"
	case r.Tool != "" && strings.Trim(r.Tool, "*") == "" && r.Path == "" && r.Host == "":
		return "allows everything that has no warning"
	case r.Host == "*":
		return "allows every host"
	case r.Command != "" && (r.isBareInterpreter() || slices.Contains(runners, r.plainWords())):
		return "allows everything, since " + r.plainWords() + " runs whatever it is given"
	default:
		return ""
	}
}
