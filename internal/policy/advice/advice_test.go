package advice_test

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/agenttui/agenttui/internal/policy"
	"github.com/agenttui/agenttui/internal/policy/advice"
	"github.com/agenttui/agenttui/internal/policy/rules"
	"github.com/agenttui/agenttui/model"
)

const billing = "/home/dev/src/billing"

var (
	now    = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	disk   = envIn("")
	preset = model.Rule{Action: model.RuleAllow, Preset: model.PresetReadOnly}
)

// envIn is a disk on which nothing exists, so that a folder is its own project.
func envIn(cwd string) policy.Env {
	return policy.Env{Cwd: cwd, Root: cwd, Home: "/home/dev", FollowLinks: filepath.Clean, Exists: func(string) bool { return false }}
}

func allow(command string) model.Rule { return model.Rule{Action: model.RuleAllow, Command: command} }

func bash(command string) model.Content { return model.Content{Tool: "Bash", Command: command} }

func edit(paths ...string) model.Content { return model.Content{Tool: "Write", Paths: paths} }

func fetch(url string) model.Content {
	return model.Content{Tool: "WebFetch", Fields: []model.Field{{Label: "url", Value: url}}}
}

// asked is a request with no session, as a file has them.
func asked(cwd string, content model.Content) advice.Past {
	return advice.Past{Call: policy.Analyse(content, envIn(cwd)), Asker: rules.Asker{Now: now}, Summary: content.Summary()}
}

// recorded is a request from the journal.
func recorded(cwd string, content model.Content, outcome model.Outcome) advice.Past {
	request := asked(cwd, content)
	request.Asker.Session, request.Outcome = model.SessionKey{Agent: "claude", ID: "first"}, outcome
	return request
}

func lines(commands ...string) (past []advice.Past) {
	for _, command := range commands {
		past = append(past, asked(billing, bash(command)))
	}
	return past
}

func countAllowed(list []model.Rule, past []advice.Past) (count int) {
	set := rules.NewSet(list, disk)
	for _, request := range past {
		if set.Judge(request.Call, request.Asker).Action == model.RuleAllow {
			count++
		}
	}
	return count
}

func inWords(rule model.Rule) string { return strings.TrimPrefix(rule.String(), "allow ") }
