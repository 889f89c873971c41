package screentest

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
)

// Rules is what a [Bridge] says about rules, and the changes that it was sent.
type Rules struct {
	List        model.RuleList
	Suggestions []model.RuleSuggestion
	Offer       model.RuleOffer
	// Projects has the project of each request whose project is not the offer's.
	Projects map[model.RequestID]string
	// Previews are by a change's first rule in words, or else by what that matches.
	Previews map[string]model.RulePreview
	// Invalid are the words of a rule whose preview is refused.
	Invalid string
	Decided []model.Record
	Changes []model.RuleChange
}

// serveRules reports whether a call was about rules.
func (b *Bridge) serveRules(w http.ResponseWriter, r *http.Request, path string) bool {
	reply, rules := json.NewEncoder(w), &b.Rules
	refuse := func(status int, code bridgeclient.Code, why string) {
		w.WriteHeader(status)
		_ = reply.Encode(bridgeclient.Error{Code: code, Message: why})
	}
	var change model.RuleChange
	switch {
	case strings.HasSuffix(path, "/rules"):
		offer := rules.Offer
		if project, own := rules.Projects[model.RequestID(strings.Split(path, "/")[1])]; own {
			offer.Project = project
		}
		_ = reply.Encode(offer)
	case path == "rules/suggestions":
		_ = reply.Encode(rules.Suggestions)
	case path == "rules/preview":
		_ = json.NewDecoder(r.Body).Decode(&change)
		if words := change.Add[0].Matches(); words == rules.Invalid {
			refuse(http.StatusBadRequest, bridgeclient.CodeBadRequest, "that is more than one command")
		} else if preview, found := rules.Previews[change.Add[0].String()]; found {
			_ = reply.Encode(preview)
		} else {
			_ = reply.Encode(rules.Previews[words])
		}
	case path != "rules":
		return false
	case r.Method == http.MethodGet:
		_ = reply.Encode(rules.List)
	case b.Refusal != "":
		refuse(http.StatusConflict, bridgeclient.CodeConflict, b.Refusal)
	default:
		_ = json.NewDecoder(r.Body).Decode(&change)
		rules.Changes = append(rules.Changes, change)
		_ = reply.Encode(rules.Decided)
	}
	return true
}

// Allow returns a rule that allows a command everywhere.
func Allow(command string) model.Rule { return model.Rule{Action: model.RuleAllow, Command: command} }

// Listed returns rules as a bridge would list them, unused.
func Listed(rules ...model.Rule) model.RuleList {
	list := model.RuleList{File: "/home/me/.config/agenttui/rules.toml"}
	for i, rule := range rules {
		list.Rules = append(list.Rules, model.ListedRule{ID: rule.ID(), Rule: rule, Line: 1 + 4*i})
	}
	return list
}

// GoTest returns what a bridge might say of a request to run "go test ./invoice" in /src/billing.
func GoTest() Rules {
	waiting := []model.Example{{Summary: "Bash: go test ./...", Count: 8}, {Summary: "Bash: go test ./invoice", Count: 1}}
	return Rules{
		Offer: model.RuleOffer{Forms: [][]model.Rule{{Allow("go test ./invoice")}, {Allow("go test")}, {Allow("go")}}, Usual: 1, Project: "/src/billing"},
		Previews: map[string]model.RulePreview{
			"go test ./invoice": {Waiting: waiting[1:], Past: 3, Asked: 312},
			"go test":           {Waiting: waiting, Past: 41, Asked: 312, Examples: []model.Example{{Summary: "Bash: go test -race ./...", Count: 41}}},
			"go": {
				Waiting: waiting, Past: 57, Asked: 312, Against: 2, Notes: []string{"it allows all of go"},
				Examples: []model.Example{{Summary: "Bash: go clean -modcache", Count: 2, Against: true}, {Summary: "Bash: go test -race ./...", Count: 41}},
			},
		},
	}
}

// WantChanges checks that the bridge has had these changes of rules, and no other.
func (r *Rig) WantChanges(want ...model.RuleChange) *Rig {
	r.tb.Helper()
	var diff string
	r.Bridge.Edit(func() { diff = cmp.Diff(want, r.Bridge.Rules.Changes) })
	if diff != "" {
		r.tb.Fatalf("changes of rules (-want +got):\n%s\n%s", diff, r.drawn)
	}
	return r
}

// WantNotice checks that the notice contains a text.
func (r *Rig) WantNotice(text string) *Rig {
	r.tb.Helper()
	if got, _ := r.Env.Notice.Current(); !strings.Contains(got, text) {
		r.tb.Fatalf("the notice is %q, want %q:\n%s", got, text, r.drawn)
	}
	return r
}
