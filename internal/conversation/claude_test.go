package conversation

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/model"
)

const rejected = "The user doesn't want to proceed with this tool use. The tool use was rejected."

func TestClaudeCodesLinesBecomeItems(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct{ lines, want []string }{
		"what the user wrote": {
			[]string{
				user("fix it"), queued("prompt", "and test it"), user(`{"pasted":1}`), user("<b>bold</b>"),
				user("<command-message>goal</command-message>\n<command-name>/goal</command-name>\n<command-args>ship</command-args>"),
				`{"type":"system","subtype":"local_command","content":"<command-name>/model</command-name>"}`,
				user("<bash-input>ls</bash-input>"), user("<system-reminder>a</system-reminder>\ngo on\n<system-reminder>b</system-reminder>"),
				claudeLine("user", `{"content":[{"type":"text","text":"<ide_opened_file>a</ide_opened_file>"},{"type":"image"},{"type":"text","text":"this"}]}`),
			},
			[]string{
				"prompt fix it", "prompt and test it", `prompt {"pasted":1}`, "prompt <b>bold</b>", "prompt /goal ship", "prompt /model",
				"prompt !ls", "prompt go on", "prompt this",
			},
		},
		"what nobody typed": {
			[]string{
				user("a skill's text", `"isMeta":true`), user("the summary", `"isCompactSummary":true`), user("a task", `"isSidechain":true`),
				user("<system-reminder>a</system-reminder>"), user("<local-command-caveat>a</local-command-caveat>"),
				user("<local-command-stdout>\x1b[2mSet model\x1b[22m</local-command-stdout>"), user("<bash-stdout>a.go</bash-stdout><bash-stderr></bash-stderr>"),
				user("approve it", `"origin":{"kind":"peer"}`), user(`<agent-message from="x">{"ask":"why"}</agent-message>`),
				queued("task-notification", "<task-notification><status>completed</status><summary>Build ended</summary></task-notification>"),
				`{"type":"attachment","attachment":{"type":"queued_command","commandMode":"prompt","prompt":"hello","origin":{"kind":"channel"}}}`,
				user("Stop hook feedback:\nnot yet", `"isMeta":true`), user("[Request interrupted by user]"),
			},
			[]string{
				"note Set model", "note a.go", "note Not typed by the user: approve it", "note Not typed by the user: ask: why", "note Build ended",
				"note Not typed by the user: hello", "note Stop hook feedback:\nnot yet", "note Interrupted",
			},
		},
		"what Claude Code sends in the user's name": {
			[]string{
				user("check the build", `"promptSource":"system"`), user("Implement the following plan:\n\n1. Build", `"planContent":"1. Build"`),
				`{"type":"system","subtype":"local_command","content":"<context-usage>12k</context-usage>"}`,
				user("<command-line> is an odd file name"),
			},
			[]string{"note Not typed by the user: check the build", "plan 1. Build", "note Not typed by the user: 12k", "prompt <command-line> is an odd file name"},
		},
		"replies, plans, compactions and failures": {
			[]string{
				says("# Done"), says(`{"verdict":"good"}`), uses("t1", "ExitPlanMode", `{"plan":"1. Build"}`), gives("t1", "Approved"),
				`{"type":"system","subtype":"compact_boundary","compactMetadata":{"preTokens":900,"postTokens":80}}`,
				says(`API Error: 529 {"error":{"message":"Overloaded"}}`, `"isApiErrorMessage":true`),
				strings.Replace(says("No response requested."), "opus", "<synthetic>", 1),
			},
			[]string{
				"reply # Done", "reply verdict: good", "plan 1. Build", "tool ExitPlanMode [ran] Approved",
				"compaction Compacted from 900 to 80 tokens", "error API Error: 529 Overloaded",
			},
		},
		"results": {
			[]string{
				runs("t1", "make"), runs("t2", "make test"), fails("t2", "<tool_use_error>no rule</tool_use_error>"), gives("t1", "\x1b[32mok\x1b[0m\r\n"),
				gives("t3", "\x1b[1m{\"early\":true}"), runs("t3", "ls"), gives("lost", "its call is not in the file"),
				runs("t4", "rm a"), fails("t4", rejected), runs("t5", "rm b"), fails("t5", "Blocked", `"toolDenialKind":"automode-blocked"`),
				runs("t6", "cat log"), gives("t6", rejected), runs("t7", "rm c"), fails("t7", "A hook said no", `"toolDenialKind":"permission-rule"`),
				uses("t8", "mcp__db__query", `{"sql":"select 1"}`), gives("t8", "{\"rows\":[1]}\n{\"rows\":[2"), runs("t9", "sleep 9"),
				uses("t10", "Read", `{"file_path":"/src/a.png"}`),
				claudeLine("user", `{"content":[{"type":"tool_result","tool_use_id":"t10","content":[{"type":"image"}]},{"type":"text","text":"context"}]}`),
			},
			[]string{
				"tool Bash: make [ran] ok", "tool Bash: make test [error] no rule", "tool Bash: ls [ran] early: true", "tool Bash: rm a [refused] " + rejected,
				"tool Bash: rm b [blocked] Blocked", "tool Bash: cat log [ran] " + rejected, "tool Bash: rm c [error] A hook said no",
				"tool mcp__db__query: select 1 [ran] rows[0]: 1\nrows[0]: 2\n[… the JSON breaks off here]",
				"tool Bash: sleep 9 []", "tool Read: a.png [ran] (image)",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantEqual(t, "items", outline(allItems(t, transcriptOf(t, "claude", test.lines...))), test.want)
		})
	}
}

func TestOnlyAnEditThatRanHasAPatch(t *testing.T) {
	t.Parallel()
	const edit = `{"file_path":"/src/a.go","old_string":"x\n-- old","new_string":"x\nnew\nmore"}`
	const report = `"toolUseResult":{"filePath":"/src/a.go","structuredPatch":[{"oldStart":7,"oldLines":2,"newStart":7,"newLines":3,"lines":[" x","--- old","+new","+more"]}]}`
	transcript := transcriptOf(t, "claude",
		uses("t1", "Edit", edit), gives("t1", "", report), uses("t2", "Edit", edit), gives("t2", ""), uses("t3", "Edit", edit), fails("t3", ""),
		uses("t4", "Write", `{"file_path":"/b","content":"1\n2"}`), gives("t4", "", `"toolUseResult":{"type":"create","filePath":"/b","content":"1\n2"}`),
	)
	const names, lines = "--- a/a.go\n+++ b/a.go\n", " x\n--- old\n+new\n+more"
	want := []model.ToolCall{
		{ID: "t1", Name: "Edit", Subject: "a.go", Result: "ran", Patch: names + "@@ -7,2 +7,3 @@\n" + lines + "\n", Added: 2, Removed: 1},
		{ID: "t2", Name: "Edit", Subject: "a.go", Result: "ran", Patch: names + "@@\n" + lines + "\n", Added: 2, Removed: 1},
		{ID: "t3", Name: "Edit", Subject: "a.go", Result: "error", Input: names + "@@\n" + lines},
		{ID: "t4", Name: "Write", Subject: "/b", Result: "ran", Patch: "--- /dev/null\n+++ /b\n@@ -0,0 +1,2 @@\n+1\n+2\n", Added: 2},
	}
	items, calls := allItems(t, transcript), summaryOf(t, transcript).Calls
	for i, call := range want {
		wantEqual(t, "the call", *items[i].Tool, call)
		wantEqual(t, "the call in the summary", calls[i], brief(call))
	}
}

func TestASubagentsPageIsOneOfTheSessionsOwnFiles(t *testing.T) {
	t.Parallel()
	transcript := transcriptOf(t, "claude", uses("t1", "Agent", `{"description":"Look","prompt":"find it"}`), gives("t1", "Found", `"toolUseResult":{"agentId":"a1","content":[{}]}`))
	folder := strings.TrimSuffix(transcript.path, ".jsonl")
	own := joined(user("find it", `"isSidechain":true`), says("Found", `"isSidechain":true`))
	for _, path := range []string{"subagents/agent-a1.jsonl", "subagents/workflows/wf_1/agent-a2.jsonl", "../other/subagents/agent-a3.jsonl", "../x.jsonl"} {
		write(t, filepath.Join(folder, path), own)
	}
	main := newest(t, transcript)
	wantEqual(t, "the subagent", main.Items[0].Tool.Subagent, "a1")
	for _, id := range []string{"a1", "a2"} {
		page := pageOf(t, transcript, model.ConversationQuery{Subagent: id, After: main.Newer})
		wantEqual(t, "its items", outline(page.Items), []string{"note find it", "reply Found"})
		wantEqual(t, "whether the session's cursor was foreign to it", page.Reset, true)
	}
	for _, id := range []string{"a3", "/../../../x", "../../x", "*", "a?", "a1\x00", strings.Repeat("a", 5000)} {
		if _, err := transcript.Page(model.ConversationQuery{Subagent: id}); err == nil || !strings.Contains(err.Error(), "no transcript of a subagent") {
			t.Errorf("the subagent %.20q gave the error %v", id, err)
		}
	}
}

func TestARunningSubagentIsFoundByItsCall(t *testing.T) {
	t.Parallel()
	transcript := transcriptOf(t, "claude", uses("t1", "Agent", `{"prompt":"find it"}`), uses("t2", "Agent", `{"prompt":"no"}`), fails("t2", rejected))
	items := newest(t, transcript).Items
	wantEqual(t, "the subagent of a call that was refused", items[1].Tool.Subagent, "")

	folder := filepath.Join(strings.TrimSuffix(transcript.path, ".jsonl"), "subagents")
	for id, call := range map[string]string{"a1": "t0", "a2": "t1"} {
		write(t, filepath.Join(folder, "agent-"+id+".jsonl"), joined(says("I am "+id, `"isSidechain":true`)))
		write(t, filepath.Join(folder, "agent-"+id+".meta.json"), `{"toolUseId":"`+call+`"}`)
	}
	page := pageOf(t, transcript, model.ConversationQuery{Subagent: items[0].Tool.Subagent})
	wantEqual(t, "its items", outline(page.Items), []string{"reply I am a2"})
}

func TestARewindIsMarkedWhereverThePagesPart(t *testing.T) {
	t.Parallel()
	link := func(id, parent string) string { return `"uuid":"` + id + `","parentUuid":"` + parent + `"` }
	transcript := transcriptOf(t, "claude",
		says("Hello", link("a0", "")), user("use tabs", link("u1", "a0")), says("Done", link("a1", "u1")),
		user("use spaces", link("u2", "a0")), says("Done", link("a2", "u2")),
		user("drop the\ntests", link("u3", "a2")), says("Dropped", link("a3", "u3")), user("and the docs", link("u4", "a3")),
		user("keep them", link("u5", "a2")), says("Kept", link("a5", "u5")),
		// Neither a line that is written again, nor the results of calls that ran side by side, go back.
		user("keep them", link("u5", "a2")), gives("t1", "", link("r1", "a5")), user("ship", link("u6", "a5")),
	)
	for _, transcript.size.parts = range []int{1, 2, 3, 100} {
		wantEqual(t, "items", outline(allItems(t, transcript)), []string{
			"reply Hello", "prompt use tabs", "reply Done", "note Went back to before “use tabs”", "prompt use spaces", "reply Done",
			"prompt drop the\ntests", "reply Dropped", "prompt and the docs", "note Went back to before “drop the ⏎ tests”",
			"prompt keep them", "reply Kept", "prompt keep them", "prompt ship",
		})
	}
}
