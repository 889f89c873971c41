package model

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"
)

// RuleAction is what a rule does with the requests that it matches.
type RuleAction string

// The actions. Deny beats ask, and ask beats allow.
const (
	RuleAllow RuleAction = "allow"
	RuleAsk   RuleAction = "ask"
	RuleDeny  RuleAction = "deny"
)

// PresetReadOnly covers ls, grep, git status and the like, with the flags that keep them harmless.
const PresetReadOnly = "read-only"

// RuleID names a rule by what it says, so it stays the same wherever the rule moves in its file.
type RuleID string

// Rule is one entry of rules.toml, as docs/rules.md describes it. Pass its text
// through [Line] before it reaches a terminal.
type Rule struct {
	Action RuleAction `json:"action"`

	// These say what it matches. Tool can go with Path or Host, and the others stand alone.
	Preset  string `json:"preset,omitempty"`
	Command string `json:"command,omitempty"`
	Tool    string `json:"tool,omitempty"`
	Path    string `json:"path,omitempty"`
	Host    string `json:"host,omitempty"`

	// These limit where it applies, and for how long. In is a folder, and covers its worktrees.
	In      string    `json:"in,omitempty"`
	Agent   Agent     `json:"agent,omitempty"`
	Session SessionID `json:"session,omitempty"`
	Until   time.Time `json:"until,omitzero"`

	// Reason goes to the model with a denial. On an ask rule it is shown as a warning.
	Reason string `json:"reason,omitempty"`
}

// ID returns the rule's id. Its reason is no part of that, so rewording one keeps its hits.
func (r Rule) ID() RuleID {
	parts := []string{string(r.Action), r.Preset, r.Command, r.Tool, r.Path, r.Host, r.In, string(r.Agent), string(r.Session)}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %d", parts, r.Until.Unix()))
	return RuleID(hex.EncodeToString(sum[:5]))
}

// Matches says in words what the rule matches, such as "go test" or "Edit docs/**".
func (r Rule) Matches() string {
	return phrase{}.add("preset ", r.Preset).add("", r.Command).add("", r.Tool).add("", r.Path).add("", r.Host).String()
}

// Scope says in words where the rule applies, such as "in ~/src/billing". It is empty for everywhere.
func (r Rule) Scope() string {
	scope := phrase{}.add("in ", r.In).add("for ", string(r.Agent)).add("for session ", string(r.Session))
	if !r.Until.IsZero() {
		scope = scope.add("until ", r.Until.Local().Format("2006-01-02 15:04"))
	}
	return scope.String()
}

// String is the whole rule in words, such as "allow go test in ~/src/billing".
func (r Rule) String() string {
	return phrase{string(r.Action)}.add("", r.Matches()).add("", r.Scope()).String()
}

type phrase []string

func (p phrase) add(lead, value string) phrase {
	if value == "" {
		return p
	}
	return append(p, lead+value)
}

func (p phrase) String() string { return strings.Join(p, " ") }

// Verdict is what the rules make of a request.
type Verdict struct {
	Action RuleAction `json:"action"`
	// Rules are the ones behind the action: a line of several commands can need several.
	// There are none if it asks because nothing allows it.
	Rules []Rule `json:"rules,omitempty"`
	// Why is a safe line that says why the request is not allowed.
	Why string `json:"why,omitempty"`
	// Warnings include the reason of each ask rule that matched.
	Warnings []string `json:"warnings,omitempty"`
}

// Rule names the verdict's rules in one line.
func (v Verdict) Rule() string {
	names := make([]string, len(v.Rules))
	for i, rule := range v.Rules {
		names[i] = rule.String()
	}
	return strings.Join(names, "; ")
}
