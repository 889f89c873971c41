package acp

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/policy"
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
			`{"kind":"edit","title":"Round","locations":[{"path":"/code/b"}],"rawInput":{"old_string":"x","new_string":"y"},"content":[{"type":"diff","path":"/code/a","oldText":"x","newText":"y"}]}`,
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
		"parts that are not text": {
			`{"title":"Send","content":[{"type":"terminal"},{"content":{"type":"image"}},{"content":{"uri":"file:///a"}},{"content":{"resource":{"uri":"file:///b","text":"B"}}}]}`,
			model.Content{Tool: "Tool", Subject: "Send", Description: "Send", Text: "(A part that only the editor can show: image)\n\nfile:///a\n\nfile:///b\n\nB"},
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
		{usualOptions + `,{"optionId":"revert","kind":"reject_once"}`, model.Ending{Outcome: model.Denied, Actor: model.ActorUser}, `"error":{"code":-32603`},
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

func TestNoAllowRuleCoversACallThatMayDoMoreThanItsKindSays(t *testing.T) {
	t.Parallel()
	env := policy.Env{Cwd: "/code", Root: "/code", FollowLinks: func(path string) string { return path }}
	for call, covered := range map[string]bool{
		`"kind":"read","rawInput":{"path":"a.go","offset":3}`:                                       true,
		`"kind":"edit","rawInput":{"file_path":"a"},"content":[{"type":"diff","path":"a"}]`:         true,
		`"kind":"execute","rawInput":{"command":"ls","workdir":null}`:                               true,
		`"name":"mcp__tracker__list","title":"List","rawInput":{"state":"open"}`:                    true,
		`"kind":"read","content":[{"type":"diff","path":"a.go","newText":"x"}]`:                     false,
		`"kind":"other","name":"read","rawInput":{"path":"a.go"}`:                                   false,
		`"kind":"search","rawInput":{"command":["bash","-lc","make deploy"]}`:                       false,
		`"kind":"execute","rawInput":{"command":"ls"},"content":[{"type":"diff","path":"main.go"}]`: false,
		`"kind":"execute","rawInput":{"command":"ls","workdir":["/etc"]}`:                           false,
		`"kind":"edit","rawInput":{"path":"a","new_path":"/etc/x"}`:                                 false,
		`"kind":"move","locations":[{"path":"a"}],"rawInput":{"destination":"/etc/x"}`:              false,
		`"kind":"read","locations":[{"path":"a"}],"rawInput":{"path":["a","/etc/passwd"]}`:          false,
		`"kind":"read","rawInput":{"path":"passwd","cwd":"/etc"}`:                                   false,
		`"kind":"read","locations":[{"path":"a"}],"rawInput":{"script":"cat a; make deploy"}`:       false,
	} {
		if barred := policy.Analyse(permission(t, "{"+call+"}", once).Ask("/code").Ask.Content, env).Barred; (barred == "") != covered {
			t.Errorf("%s is barred for %q", call, barred)
		}
	}
}

func TestARequestIsOutdatedByAChangeAndNotByAnAddition(t *testing.T) {
	t.Parallel()
	asked := permission(t, `{"toolCallId":"t","kind":"edit","rawInput":{"path":"a","content":"x"},"locations":[{"path":"a"}]}`, once)
	for update, want := range map[string]bool{
		`"toolCallId":"t","title":"New","rawInput":{ "content":"x", "path":"a" },"content":[{"type":"diff","path":"a"}]`: false,
		`"toolCallId":"t","rawInput":{}`:              false,
		`"toolCallId":"u","rawInput":{"path":"b"}`:    false,
		`"toolCallId":"t","rawInput":{"path":"a"}`:    true,
		`"toolCallId":"t","locations":[{"path":"b"}]`: true,
		`"toolCallId":"t","kind":"delete"`:            true,
	} {
		if got := asked.IsOutdatedBy(mustDecode(t, permissionLine("{"+update+"}", once)).Call); got != want {
			t.Errorf("%s: got %v", update, got)
		}
	}
}
