package model

import "time"

// RuleList is a bridge's rules, in the order of their file.
type RuleList struct {
	File  string       `json:"file"`
	Rules []ListedRule `json:"rules"`
	// Mistake names the line of each mistake in the file. While it has one, there are no rules.
	Mistake string `json:"mistake,omitempty"`
}

// ListedRule is a rule, and how it has been used.
type ListedRule struct {
	ID RuleID `json:"id"`
	Rule
	Line int `json:"line"`
	// Hits counts the requests in the journal that it decided.
	Hits     int       `json:"hits"`
	LastUsed time.Time `json:"last_used,omitzero"`
	// Note points out a rule that can never match, or that allows everything.
	Note string `json:"note,omitempty"`
}

// RuleSummary is what snapshots and updates say of the rules.
type RuleSummary struct {
	// Count is how many rules there are.
	Count int `json:"count"`
	// AllowedToday counts the requests that they have allowed since the bridge's midnight.
	AllowedToday int `json:"allowed_today"`
	// Revision changes whenever the [RuleList] does, hits included.
	Revision int `json:"revision"`
}

// RuleChange is one edit to the rules, made whole or not at all. When it
// removes one rule and adds one, the new rule takes the old one's place in the file.
type RuleChange struct {
	// Remove has ids, or unique prefixes of them.
	Remove []RuleID `json:"remove,omitempty"`
	Add    []Rule   `json:"add,omitempty"`
}

// RulePreview says what some rules would do on top of the present ones.
type RulePreview struct {
	// Waiting are the open requests that they would decide now.
	Waiting []Example `json:"waiting,omitempty"`
	// Past counts the ended requests that they would have decided, out of Asked that were looked at.
	Past  int `json:"past"`
	Asked int `json:"asked"`
	// Against counts those of Past that an operator decided the other way.
	Against int `json:"against"`
	// Examples are a few of Past, beginning with those of Against.
	Examples []Example `json:"examples,omitempty"`
	// Notes point out a rule that can never match, or that allows everything.
	Notes []string `json:"notes,omitempty"`
}

// Example stands for one or more requests that are alike.
type Example struct {
	Summary string `json:"summary"`
	Count   int    `json:"count"`
	// Against says that an operator decided one of them the other way.
	Against bool `json:"against,omitempty"`
}

// RuleOffer is the ways to make a rule from one request.
type RuleOffer struct {
	// Forms go from the narrowest to the widest. Each has the rules that together
	// would allow the request. Their only scope is the agent, where a rule must name it.
	Forms [][]Rule `json:"forms"`
	// Usual is the index of the form that most people would want.
	Usual int `json:"usual"`
	// Project is what [Rule.In] would be for the request's project.
	Project string `json:"project,omitempty"`
	// Barred says why no allow rule can cover the request. The forms then serve to ask or deny.
	Barred string `json:"barred,omitempty"`
}

// RuleSuggestion is an allow rule that would have saved questions.
type RuleSuggestion struct {
	Rule
	// Saves counts them, on top of the present rules and the suggestions before this one.
	Saves int `json:"saves"`
	// With is set for a rule that saves next to nothing alone. It says what the later suggestions
	// that it needs match, and Saves then counts what they save together, as theirs does again.
	With     []string  `json:"with,omitempty"`
	Examples []Example `json:"examples,omitempty"`
}
