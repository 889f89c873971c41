package claude

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// permissionUpdate is one of a request's suggestions.
type permissionUpdate struct {
	Type        string           `json:"type"`
	Rules       []permissionRule `json:"rules,omitempty"`
	Behavior    string           `json:"behavior,omitempty"`
	Directories []string         `json:"directories,omitempty"`
	Mode        string           `json:"mode,omitempty"`
	Destination string           `json:"destination"`
}

type permissionRule struct {
	ToolName    string `json:"toolName"`
	RuleContent string `json:"ruleContent,omitempty"`
}

// offer is a suggestion and its description. What is sent back to the agent is
// encoded from the same value that was described, so the two cannot differ.
type offer struct {
	update permissionUpdate
	grant  model.Grant
}

var destinations = map[string]string{
	"session":         "this session only",
	"localSettings":   ".claude/settings.local.json (you, in this project)",
	"projectSettings": ".claude/settings.json (everyone in this project)",
	"userSettings":    "your user settings.json (you, in every project)",
}

var modes = map[string]string{
	"default":           "ask before acting",
	"acceptEdits":       "edit files without asking",
	"plan":              "plan without making changes",
	"auto":              "let a classifier decide in place of asking",
	"dontAsk":           "refuse whatever is not already allowed",
	"bypassPermissions": "run every tool without asking",
}

// offers returns the suggestions that can be described in full. One with an
// unknown part might grant more than we would say, so it is left out.
func offers(suggestions json.RawMessage) []offer {
	var items []json.RawMessage
	if json.Unmarshal(suggestions, &items) != nil {
		return nil
	}
	var found []offer
	for _, item := range items {
		var update permissionUpdate
		decoder := json.NewDecoder(bytes.NewReader(item))
		decoder.DisallowUnknownFields()
		if decoder.Decode(&update) != nil {
			continue
		}
		grant := model.Grant{Allows: update.allows(), Stored: destinations[update.Destination], ChangesMode: update.Mode != ""}
		if grant.Allows != "" && grant.Stored != "" {
			found = append(found, offer{update, grant})
		}
	}
	return found
}

// allows says what the update grants, or nothing if that is not clear.
func (u permissionUpdate) allows() string {
	hasRules, hasFolders, hasMode := len(u.Rules) > 0, len(u.Directories) > 0, u.Mode != ""
	switch {
	case u.Type == "addRules" && u.Behavior == "allow" && !hasFolders && !hasMode:
		return describeRules(u.Rules)
	case u.Type == "addDirectories" && hasFolders && !slices.Contains(u.Directories, "") && !hasRules && !hasMode:
		return "access to everything under " + strings.Join(u.Directories, ", ")
	case u.Type == "setMode" && modes[u.Mode] != "" && !hasRules && !hasFolders:
		return "permission mode " + u.Mode + ": " + modes[u.Mode]
	default:
		return ""
	}
}

// describeRules writes rules as they appear in Claude Code's settings.
func describeRules(rules []permissionRule) string {
	words := make([]string, len(rules))
	for i, rule := range rules {
		switch {
		case rule.ToolName == "":
			return ""
		case rule.RuleContent == "":
			words[i] = "every use of " + rule.ToolName
		default:
			words[i] = rule.ToolName + "(" + rule.RuleContent + ")"
		}
	}
	return strings.Join(words, ", ")
}
