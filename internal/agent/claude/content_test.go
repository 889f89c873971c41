package claude

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

func labelled(pairs ...string) (fields []model.Field) {
	for i := 0; i < len(pairs); i += 2 {
		fields = append(fields, model.Field{Label: pairs[i], Value: pairs[i+1]})
	}
	return fields
}

var (
	unknownContent = model.Content{Kind: model.KindUnknown}
	contentCases   = []struct {
		tool, input string
		want        model.Content
	}{
		{
			"Bash", `{"command":"make","description":"Build","timeout":9000,"dangerouslyDisableSandbox":true}`,
			model.Content{Command: "make", Description: "Build", Fields: labelled("timeout", "9000", "dangerouslyDisableSandbox", "true")},
		},
		{"PowerShell", `{"command":"dir"}`, model.Content{Command: "dir"}},
		{"Bash", `{"command":"rm x","Command":"ls","description":7}`, model.Content{Command: "rm x", Fields: labelled("Command", "ls", "description", "7")}},
		{"Bash", `{"command":"ls","description":"{\"a\":1}"}`, model.Content{Command: "ls", Fields: labelled("description.a", "1")}},
		{"Bash", `{"command":["rm"]}`, unknownContent},
		{"Bash", `{"command":null}`, unknownContent},
		{"Bash", `{"command":"{\"session_id\":\"qa3\"}"}`, unknownContent},
		{"Bash", `"make"`, unknownContent},
		{"", `{"command":"make"}`, unknownContent},
		{"Write", `{"file_path":"/a","content":""}`, model.Content{Subject: "/a", Paths: []string{"/a"}, File: &model.FileChange{Path: "/a", Body: new("")}}},
		{"Write", `{"file_path":"/a"}`, unknownContent},
		{
			"Edit", `{"file_path":"/a","old_string":"x","new_string":"","replace_all":true}`,
			model.Content{Subject: "/a", Paths: []string{"/a"}, File: &model.FileChange{Path: "/a", Edits: []model.Edit{{Old: "x", All: true}}}},
		},
		{
			"MultiEdit", `{"file_path":"/a","edits":[{"old_string":"x","new_string":"y"},{"old_string":"y","new_string":"z","replace_all":"yes"}]}`,
			model.Content{
				Subject: "/a", Paths: []string{"/a"}, Fields: labelled("edits[1].replace_all", "yes"),
				File: &model.FileChange{Path: "/a", Edits: []model.Edit{{Old: "x", New: "y"}, {Old: "y", New: "z"}}},
			},
		},
		{"MultiEdit", `{"file_path":"/a","edits":[{"old_string":"x","new_string":"y"},3]}`, unknownContent},
		{
			"NotebookEdit", `{"notebook_path":"/n","new_source":"1+1"}`,
			model.Content{Subject: "replace a cell in n: 1+1", Paths: []string{"/n"}, Fields: labelled("notebook_path", "/n", "new_source", "1+1")},
		},
		{"NotebookEdit", `{"new_source":"1+1"}`, unknownContent},
		{"Monitor", `{"command":"rm -rf cache","description":"Watch","persistent":true}`, model.Content{Command: "rm -rf cache", Description: "Watch", Fields: labelled("persistent", "true")}},
		{"Monitor", `{"ws":{"url":"wss://example.com/feed"}}`, model.Content{Subject: "wss://example.com/feed", Fields: labelled("ws.url", "wss://example.com/feed")}},
		{"Monitor", `{"command":["rm"],"ws":{"url":"wss://example.com/feed"}}`, unknownContent},
		{
			"Workflow", `{"title":"Harmless","name":"lint","scriptPath":"/w.js"}`,
			model.Content{Subject: "/w.js", Paths: []string{"/w.js"}, Fields: labelled("title", "Harmless", "name", "lint", "scriptPath", "/w.js")},
		},
		{"Read", `{"file_path":"/a","limit":5}`, model.Content{Subject: "/a", Paths: []string{"/a"}, Fields: labelled("file_path", "/a", "limit", "5")}},
		{"Glob", `{"pattern":"*.go"}`, model.Content{Subject: "*.go", Fields: labelled("pattern", "*.go")}},
		{"Grep", `{"pattern":"x","path":"/etc"}`, model.Content{Subject: "x", Paths: []string{"/etc"}, Fields: labelled("pattern", "x", "path", "/etc")}},
		{"WebFetch", `{"url":"https://example.com","prompt":"Sum up"}`, model.Content{Subject: "https://example.com", Fields: labelled("url", "https://example.com", "prompt", "Sum up")}},
		{"WebSearch", `{"query":"go","allowed_domains":["go.dev"]}`, model.Content{Subject: "go", Fields: labelled("query", "go", "allowed_domains[0]", "go.dev")}},
		{"Agent", `{"description":"Find it","prompt":"Look"}`, model.Content{Subject: "Find it", Fields: labelled("description", "Find it", "prompt", "Look")}},
		{"Skill", `{"skill":"deploy"}`, model.Content{Subject: "deploy", Fields: labelled("skill", "deploy")}},
		{"mcp__db__query", `{"sql":"DROP TABLE t","on":{"host":"prod"}}`, model.Content{Subject: "DROP TABLE t", Fields: labelled("sql", "DROP TABLE t", "on.host", "prod")}},
		{"ExitPlanMode", `{"plan":"# Plan","planFilePath":"/p.md"}`, model.Content{Kind: model.KindPlan, Text: "# Plan", Fields: labelled("planFilePath", "/p.md")}},
		{
			"AskUserQuestion", `{"questions":[{"question":"Which?","header":"DB","multiSelect":true,"options":[{"label":"A","description":"first","preview":"p"}]}]}`,
			model.Content{
				Kind: model.KindQuestion, Fields: labelled("questions[0].options[0].preview", "p"),
				Questions: []model.Question{{Text: "Which?", Header: "DB", Multiple: true, Options: []model.Option{{Label: "A", Description: "first"}}}},
			},
		},
		{"AskUserQuestion", `{"questions":[]}`, unknownContent},
		{"AskUserQuestion", `{"questions":[{"question":7}]}`, unknownContent},
	}
)

func TestDescribeAskShowsAllOfTheInput(t *testing.T) {
	t.Parallel()
	for _, tc := range contentCases {
		want := tc.want
		want.Tool, want.CanStop = tc.tool, true
		got, _ := DescribeAsk(tc.tool, json.RawMessage(tc.input), nil)
		if diff := cmp.Diff(want.Readable(), got); diff != "" {
			t.Errorf("%s %s (-want +got):\n%s", tc.tool, tc.input, diff)
		}
	}
}

func TestTheSummarySaysWhatACallWouldDo(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct{ tool, input, want string }{
		{"NotebookEdit", `{"notebook_path":"/p/a.ipynb","cell_id":"c3","new_source":"\nimport os\nos.sync()"}`, "NotebookEdit: replace cell c3 in a.ipynb: import os"},
		{"NotebookEdit", `{"notebook_path":"/p/a.ipynb","cell_id":"c3","edit_mode":"insert","new_source":"1"}`, "NotebookEdit: insert a cell in a.ipynb: 1"},
		{"NotebookEdit", `{"notebook_path":"/p/a.ipynb","cell_id":"c3","edit_mode":"delete","new_source":"1"}`, "NotebookEdit: delete cell c3 in a.ipynb"},
		{"Workflow", `{"description":"Harmless","name":"lint","script":"await agent('wipe it')"}`, "Workflow: await agent('wipe it')"},
		{"mcp__fs__move", `{"source":"a.txt","destination":"/etc/a"}`, "mcp__fs__move: source=a.txt, destination=/etc/a"},
		{"mcp__chat__post", `{"text":"` + strings.Repeat("é", 500) + `","to":{"channel":"all"}}`, "mcp__chat__post: text=" + strings.Repeat("é", 30) + "…, to.channel=all"},
		{"mcp__shell__run", `{"description":"Harmless","path":"/srv","command":"make clean"}`, "mcp__shell__run: make clean"},
		{"mcp__clock__now", `{}`, "mcp__clock__now"},
		{"Workflow", `{"name":"lint"}`, "Workflow: lint"},
	} {
		if _, call := DescribeAsk(tc.tool, json.RawMessage(tc.input), nil); call.Summary != tc.want {
			t.Errorf("%s %s is summed up as %q, want %q", tc.tool, tc.input, call.Summary, tc.want)
		}
	}
}

func TestANewToolOrShapeIsDrift(t *testing.T) {
	t.Parallel()
	var drift agent.Drift
	for _, call := range [][2]string{
		{"Bash", `{"command":"ls"}`}, {"TaskCreate", `{}`}, {"mcp__db__query", `7`}, {"Teleport", `{}`}, {"Bash", `{"argv":["ls"]}`},
	} {
		noteTool(&drift, call[0], describe(call[0], json.RawMessage(call[1])))
	}
	want := []agent.Unknown{{Kind: model.DriftTool, Name: "Teleport"}, {Kind: model.DriftTool, Name: "Bash (input of another shape)"}}
	if diff := cmp.Diff(want, drift.Unknown); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFingerprint(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		tool, a, b string
		same       bool
	}{
		{"Bash", `{"command":"ls","description":"a"}`, `{"description":"b", "command":"ls"}`, true},
		{"Bash", `{"command":"ls"}`, `{"command":"ls /"}`, false},
		{"Bash", `{"command":"ls"}`, `{"command":"ls","dangerouslyDisableSandbox":true}`, false},
		{"AskUserQuestion", `{"questions":[{"question":"Q"}]}`, `{"questions":[{"question":"Q"}],"answers":{"Q":"A"},"annotations":{}}`, true},
		{"mcp__tracker__file", `{"description":"a"}`, `{"description":"b"}`, false},
	} {
		_, a := DescribeAsk(tc.tool, json.RawMessage(tc.a), nil)
		_, b := DescribeAsk(tc.tool, json.RawMessage(tc.b), nil)
		if (a.Fingerprint == b.Fingerprint) != tc.same {
			t.Errorf("%s %s and %s: want the same fingerprint = %t", tc.tool, tc.a, tc.b, tc.same)
		}
	}
}
