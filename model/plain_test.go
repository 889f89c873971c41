package model_test

import (
	"strings"
	"testing"

	"github.com/agenttui/agenttui/model"
)

func summaryAfter(t *testing.T, kind model.EventKind, text string) string {
	t.Helper()
	s := newScene(t)
	s.send(model.Event{Kind: kind, Text: text})
	row, _ := s.Row(billing)
	return row.Summary
}

func TestAFinishedRowGivesTheFirstRealLineAsPlainText(t *testing.T) {
	t.Parallel()
	for message, want := range map[string]string{
		"## Summary\n\nTotals round **once**.\n\nMore.":   "Done: Totals round once.",
		"**What I changed:**\n- `a_b.go`: *one* _fix_":    "Done: a_b.go: one fix",
		"Summary\n=======\n## ✅ Changes made\n1. Index":   "Done: 1. Index",
		"# Rounding is fixed\ntext":                       "Done: Rounding is fixed",
		"Done. **Summary:** see [the PR](http://a/1).":    "Done: see the PR.",
		"Done!\r\n\r\n---\r\n> ***All*** **green *now***": "Done: All green now",
		"Done.":                                   "Done",
		"## Summary":                              "Done",
		"All done.":                               "Done: All done.",
		"Done with the index":                     "Done: Done with the index",
		"No changes.\nMore":                       "Done: No changes.",
		"What changed?\nMore":                     "Done: What changed?",
		"| a | b |\n|-|-|":                        "Done: a | b",
		"```json\n{\"a\": 1}\n```\nIt parses.":    "Done: It parses.",
		"## Result\n{\"type\": \"result\"}":       "Done: Result",
		"**Ran `rm **/*.o`** and \\*":             "Done: Ran rm **/*.o and *",
		"rm *.log a/*/b/* __init__.py f[i](x) #1": "Done: rm *.log a/*/b/* __init__.py f[i](x) #1",
		"**a\x1b[2J**":                            "Done: a<U+001B>[2J",
	} {
		if got := summaryAfter(t, model.EventDone, message); got != want {
			t.Errorf("%q gives %q, want %q", message, got, want)
		}
	}
}

func TestAPromptLosesItsMarkupAndKeepsItsLines(t *testing.T) {
	t.Parallel()
	if got, want := summaryAfter(t, model.EventPrompt, "## Task\n**Run** this:\n```sh\n# ls *a*\n```"), "Task ⏎ Run this: ⏎ # ls *a*"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARequestLosesItsMarkupButNoCommandChanges(t *testing.T) {
	t.Parallel()
	const command = "# Plan: echo **a** `b` [c](d) \\*"
	plan := func(text string) model.Content { return model.Content{Kind: model.KindPlan, Tool: "T", Text: text} }
	for want, content := range map[string]model.Content{
		"Plan: Move the queue": plan("# Plan: Move the queue\n\n## Context"),
		"Plan: Add an index":   plan("# Implementation Plan\n\n## Overview\n\nAdd an **index**"),
		"Plan: Planning page":  plan("Planning page"),
		"Plan":                 plan("# Plan"),
		"Which db?":            {Kind: model.KindQuestion, Tool: "T", Questions: []model.Question{{Text: "**Which** `db`?"}}},
		"Bash: " + command:     {Tool: "Bash", Command: command},
		"Grep: " + command:     {Tool: "Grep", Subject: command},
		"Ask: " + command:      {Tool: "Ask", Text: command},
	} {
		if got := content.Summary(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzAPlansSummaryIsOneSafeLine(f *testing.F) {
	for _, seed := range []string{"# Plan: **a *b* `c**` [d](e)", "*`", "![", "- > * {\"a\":", "**{\"a\": 1}**", "\xff_a_", strings.Repeat("*a [", 500)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := model.Content{Kind: model.KindPlan, Tool: "T", Text: text}.Summary()
		if model.Line(got) != got || model.IsEnvelope(strings.TrimPrefix(got, "Plan: ")) {
			t.Errorf("%q gives %q", text, got)
		}
	})
}
