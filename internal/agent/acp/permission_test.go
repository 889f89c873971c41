package acp

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

const (
	always       = `{"optionId":"always","name":"Always allow make","kind":"allow_always"}`
	once         = `{"optionId":"once","name":"Allow","kind":"allow_once"}`
	never        = `{"optionId":"never","name":"Never","kind":"reject_always"}`
	usualOptions = always + "," + once + "," + never + `,{"optionId":"no","name":"Reject","kind":"reject_once"}`
)

func permissionLine(call, options string) string {
	return `{"id":"p-1","method":"session/request_permission","params":{"sessionId":"s","toolCall":` + call + `,"options":[` + options + `]}}`
}

func permission(t *testing.T, call, options string) Permission {
	t.Helper()
	m := mustDecode(t, permissionLine(call, options))
	return m.Permission(ToolCall{}.With(m.Call))
}

func TestWhatACallGives(t *testing.T) {
	t.Parallel()
	const titleOnly = "The agent gives only this title, which may not be the exact command."
	for name, tc := range map[string]struct {
		call string
		want model.Content
	}{
		"a command in a folder": {
			`{"kind":"execute","title":"make","rawInput":{"command":"make","cwd":"src","timeout":5}}`,
			model.Content{Tool: "Shell", Subject: "make", Command: "make", Cwd: "/code/src", Fields: []model.Field{{Label: "timeout", Value: "5"}}},
		},
		"a title is no command": {
			`{"kind":"execute","title":"rm -rf build"}`,
			model.Content{Tool: "Shell", Subject: "rm -rf build", Description: titleOnly, Fields: []model.Field{{Label: "command", Value: "rm -rf build"}}},
		},
		"a read that runs a program": {
			`{"kind":"read","rawInput":{"command":["cat","a"]}}`,
			model.Content{Tool: "Shell", Subject: "command[0]=cat, command[1]=a", Fields: []model.Field{{Label: "command[0]", Value: "cat"}, {Label: "command[1]", Value: "a"}}},
		},
		"an edit names every file that any part does": {
			`{"kind":"edit","title":"Round","locations":[{"path":"/code/b"}],"rawInput":{"old":"x","new":"y"},"content":[{"type":"diff","path":"/code/a","oldText":"x","newText":"y"}]}`,
			model.Content{
				Tool: "Edit", Subject: "a, b", Description: "Round", Paths: []string{"/code/a", "/code/b"}, Fields: []model.Field{{Label: "location", Value: "/code/b"}},
				File: &model.FileChange{Path: "/code/a", Edits: []model.Edit{{Old: "x", New: "y"}}},
			},
		},
		"a file that only its location names": {
			`{"kind":"delete","locations":[{"path":"/thesis/final.tex"}],"content":[{"type":"content","content":{"text":"Tidy up"}}]}`,
			model.Content{
				Tool: "Delete", Subject: "final.tex", Text: "Tidy up", Paths: []string{"/thesis/final.tex"},
				Fields: []model.Field{{Label: "location", Value: "/thesis/final.tex"}},
			},
		},
		"several diffs": {
			`{"kind":"edit","content":[{"type":"diff","path":"/a","oldText":null,"newText":"y"},{"type":"diff","path":"/b","oldText":"x","newText":""}]}`,
			model.Content{Tool: "Edit", Subject: "a, b", Paths: []string{"/a", "/b"}, Patch: "--- /a\n+++ /a\n@@\n+y\n--- /b\n+++ /b\n@@\n-x\n"},
		},
		"a title names no tool, and shows no JSON": {
			`{"title":"{\"repo\":\"shop\"}"}`,
			model.Content{Tool: "Tool", Subject: "repo: shop", Description: "repo: shop"},
		},
		"a plan": {
			`{"kind":"switch_mode","content":[{"type":"content","content":{"type":"text","text":"# Steps"}}]}`,
			model.Content{Kind: model.KindPlan, Tool: "Tool", Text: "# Steps"},
		},
		"only an id": {`{"toolCallId":"t"}`, model.Content{Kind: model.KindUnknown, Tool: "Tool"}},
	} {
		want := tc.want
		if want.CanStop = true; want.Kind == "" {
			want.Kind = model.KindApproval
		}
		if want.Cwd == "" {
			want.Cwd = "/code"
		}
		if diff := cmp.Diff(want, permission(t, tc.call, once).Ask("/code").Ask.Content); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestAnAnswerSaysOnlyWhatWasDecided(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		options  string
		decision model.Ending
		want     string
	}{
		{usualOptions, model.Ending{Outcome: model.Approved, Actor: model.ActorRule}, `"result":{"outcome":{"outcome":"selected","optionId":"once"}}`},
		{usualOptions, model.Ending{Outcome: model.Approved, Actor: model.ActorUser, Grants: []int{0}}, `"optionId":"always"`},
		{usualOptions, model.Ending{Outcome: model.Denied, Actor: model.ActorUser}, `"optionId":"no"`},
		{once + "," + never, model.Ending{Outcome: model.Denied, Actor: model.ActorUser}, `"error":{"code":-32603,"message":"Denied by the user`},
		{usualOptions, model.Ending{Outcome: model.Denied, Actor: model.ActorRule, Reason: "not here"}, `"message":"Denied automatically by a rule in agenttui: not here"`},
		{usualOptions, model.Ending{Outcome: model.Denied, Actor: model.ActorScript}, `"message":"Denied by a script`},
		{usualOptions, model.Ending{Outcome: model.Denied, Actor: model.ActorReaper}, `"message":"Denied automatically by agenttui's reaper`},
	} {
		got := string(permission(t, `{}`, tc.options).Answer(tc.decision))
		if !strings.HasPrefix(got, `{"jsonrpc":"2.0","id":"p-1",`) || !strings.Contains(got, tc.want) {
			t.Errorf("%+v: got %s, want %s", tc.decision, got, tc.want)
		}
	}
}

func TestOnlyOptionsWithOneMeaningAreOffered(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		options    string
		answerable bool
		grants     int
	}{
		{usualOptions, true, 1}, {always + "," + usualOptions, true, 0}, {always + "," + never, false, 1}, {once + "," + once, false, 0}, {"", false, 0},
	} {
		p := permission(t, `{"title":"make"}`, tc.options)
		if grants := p.Ask("").Ask.Content.Grants; p.IsAnswerable() != tc.answerable || len(grants) != tc.grants {
			t.Errorf("%s: answerable is %v, with grants %+v", tc.options, p.IsAnswerable(), grants)
		}
	}
}

func TestTheEditorsActIsReadByTheOptionsKind(t *testing.T) {
	t.Parallel()
	for response, want := range map[string]model.HostAct{
		`"result":{"outcome":{"outcome":"selected","optionId":"always"}}`: model.HostAllowed,
		`"result":{"outcome":{"outcome":"selected","optionId":"no"}}`:     model.HostDenied,
		`"result":{"outcome":{"outcome":"cancelled"}}`:                    model.HostInterrupted,
		`"error":{"code":-32603}`:                                         model.HostFailed,
	} {
		if got := permission(t, `{}`, usualOptions).Act(mustDecode(t, `{"id":"p-1",`+response+`}`)); got != want {
			t.Errorf("%s: got %s", response, got)
		}
	}
}
