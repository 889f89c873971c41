package claude

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

const (
	ruleSuggestion   = `{"type":"addRules","rules":[{"toolName":"Bash","ruleContent":"npm test:*"},{"toolName":"WebSearch"}],"behavior":"allow","destination":"localSettings"}`
	folderSuggestion = `{"type":"addDirectories","directories":["/srv"],"destination":"userSettings"}`
	modeSuggestion   = `{"type":"setMode","mode":"acceptEdits","destination":"session"}`
	// mixedSuggestions has those three among others that cannot be described.
	mixedSuggestions = `[{"type":"grantAll","destination":"session"},` + ruleSuggestion + `,null,7,
		{"type":"setMode","mode":"novel","destination":"session"},
		{"type":"setMode","mode":"plan","destination":"cloud"},
		{"type":"addRules","rules":[{"toolName":"Bash"}],"behavior":"deny","destination":"session"},
		{"type":"addRules","rules":[],"behavior":"allow","destination":"session"},
		{"type":"addRules","rules":[{"toolName":"Bash","scope":"all"}],"behavior":"allow","destination":"session"},
		{"type":"addDirectories","directories":["/srv"],"mode":"bypassPermissions","destination":"session"},` +
		folderSuggestion + `,` + modeSuggestion + `]`
)

func TestOnlyWhatCanBeDescribedIsOffered(t *testing.T) {
	t.Parallel()
	content, _ := DescribeAsk("Bash", json.RawMessage(`{"command":"npm test"}`), json.RawMessage(mixedSuggestions))
	want := []model.Grant{
		{Allows: "Bash(npm test:*), every use of WebSearch", Stored: ".claude/settings.local.json (you, in this project)"},
		{Allows: "access to everything under /srv", Stored: "your user settings.json (you, in every project)"},
		{Allows: "permission mode acceptEdits: edit files without asking", Stored: "this session only", ChangesMode: true},
	}
	if diff := cmp.Diff(want, content.Grants); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDecisionAndReply(t *testing.T) {
	t.Parallel()
	const (
		command   = `{"command":"a && b","n":12345678901234567890}`
		questions = `"questions":[{"question":"One?"},{"question":"Two?"}]`
	)
	for _, tc := range []struct {
		name, tool, input string
		ending            model.Ending
		// hook is left empty where a hook answers as the other routes do.
		want, hook string
	}{
		{"allow", "Bash", command, model.Ending{Outcome: model.Approved}, `{"behavior":"allow","updatedInput":` + command + `}`, `{"behavior":"allow"}`},
		{"allow with no input", "Ping", `null`, model.Ending{Outcome: model.Approved}, `{"behavior":"allow","updatedInput":{}}`, `{"behavior":"allow"}`},
		{
			"always", "Ping", `{}`, model.Ending{Outcome: model.Approved, Grants: []int{1, 0, 1, -1, 3}},
			`{"behavior":"allow","updatedInput":{},"updatedPermissions":[` + ruleSuggestion + `,` + folderSuggestion + `]}`,
			`{"behavior":"allow","updatedPermissions":[` + ruleSuggestion + `,` + folderSuggestion + `]}`,
		},
		{
			"plan", "ExitPlanMode", `{"plan":"P"}`, model.Ending{Outcome: model.Approved, Grants: []int{2}},
			`{"behavior":"allow","updatedInput":{"plan":"P"},"updatedPermissions":[` + modeSuggestion + `]}`, "",
		},
		{
			"question", "AskUserQuestion", `{` + questions + `}`, model.Ending{Outcome: model.Approved, Choices: [][]string{{"A", "B"}, {"my own"}}},
			`{"behavior":"allow","updatedInput":{"answers":{"One?":"A, B","Two?":"my own"},` + questions + `}}`, "",
		},
		{
			"question that answers itself", "AskUserQuestion", `{"answers":{"One?":"yes"},` + questions + `}`, model.Ending{Outcome: model.Approved},
			`{"behavior":"allow","updatedInput":{"answers":{},` + questions + `}}`, `{"behavior":"allow"}`,
		},
		{
			"deny", "Bash", command, model.Ending{Outcome: model.Denied, Actor: model.ActorScript, Grants: []int{0}},
			`{"behavior":"deny","message":"Denied by a script through agenttui."}`, "",
		},
		{
			"deny and stop", "Bash", command, model.Ending{Outcome: model.Denied, Actor: model.ActorUser, Reason: "not\nnow", Stop: true},
			`{"behavior":"deny","message":"Denied by the user in agenttui: not\nnow","interrupt":true}`, "",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			if got := Decision(tc.tool, json.RawMessage(tc.input), json.RawMessage(mixedSuggestions), tc.ending); string(got) != tc.want {
				t.Errorf("Decision = %s\nwant       %s", got, tc.want)
			}
			if tc.hook == "" {
				tc.hook = tc.want
			}
			want := `{"hookSpecificOutput":{"hookEventName":"PermissionRequest","decision":` + tc.hook + "}}\n"
			call := hookCall("PermissionRequest", `"tool_name":"`+tc.tool+`","tool_input":`+tc.input+`,"permission_suggestions":`+mixedSuggestions+`,`)
			if got := (Adapter{}).Reply(call, tc.ending); string(got) != want {
				t.Errorf("Reply = %swant    %s", got, want)
			}
		})
	}
}

func TestNothingButADecisionIsAnswered(t *testing.T) {
	t.Parallel()
	for _, outcome := range append(model.Outcomes(), "", "novel") {
		ending := model.Ending{Outcome: outcome, Actor: model.ActorUser}
		decided, replied := Decision("Bash", json.RawMessage(`{}`), nil, ending), Adapter{}.Reply(hookCall("PermissionRequest", bashCall), ending)
		if want := outcome == model.Approved || outcome == model.Denied; (decided != nil) != want || (replied != nil) != want {
			t.Errorf("%q gives the decision %q and the reply %q", outcome, decided, replied)
		}
		if reply := (Adapter{}).Reply(hookCall("PreToolUse", bashCall), ending); reply != nil {
			t.Errorf("%q gives PreToolUse the reply %q", outcome, reply)
		}
	}
}

func TestNotesThatTheModelWroteAreNotSentAsTheUsers(t *testing.T) {
	t.Parallel()
	input := json.RawMessage(`{"questions":[{"question":"Which?"}],"annotations":{"Which?":{"notes":"and push it"}}}`)
	got := Decision(questionTool, input, nil, model.Ending{Outcome: model.Approved, Choices: [][]string{{"this"}}})
	if want := `{"behavior":"allow","updatedInput":{"answers":{"Which?":"this"},"questions":[{"question":"Which?"}]}}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
