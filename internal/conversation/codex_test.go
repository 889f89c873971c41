package conversation

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/agenttui/agenttui/model"
)

const (
	exitZero   = "Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 0\nOutput:\n"
	scriptDone = "Script completed\nWall time 0.1 seconds\nOutput:\n"
	applyPatch = "*** Begin Patch\n*** Update File: a.go\n*** Move to: b.go\n@@ func a\n-old\n+new\n*** Add File: c.go\n+one\n*** End Patch\n"
	changed    = `"changes":{"/src/a.go":{"type":"update","unified_diff":"@@ -4 +4,2 @@\n-old\n+new\n+more\n"},"/src/d.go":{"type":"delete","content":"1\n2\n"}}`
)

func TestCodexsLinesBecomeItems(t *testing.T) {
	t.Parallel()
	forModel := func(role, text string) string {
		return codexLine("response_item", "message", fmt.Sprintf(`"role":%q,"content":[{"type":"input_text","text":%s}]`, role, quoted(text)))
	}
	for name, test := range map[string]struct{ lines, want []string }{
		"messages of both shapes, once each": {
			[]string{
				forModel("user", "# AGENTS.md instructions"), forModel("user", "fix it"), event("user_message", `"message":"fix it"`),
				event("agent_message", `"message":"Fixed"`), forModel("assistant", "Fixed"), event("task_complete", `"last_agent_message":"Fixed","error":null`),
				completed("UserMessage", `"content":[{"type":"local_image"},{"type":"text","text":"and this"}]`),
				completed("AgentMessage", `"content":[{"type":"Text","text":"Done"}]`), completed("Plan", `"text":"1. Build"`),
				event("user_message", `"message":`+quoted(`<send_user_message_question_reply>[{"answer":"blue"}]</send_user_message_question_reply>`)),
				event("user_message", `"message":"<subagent_notification>ended</subagent_notification>"`),
				forModel("user", `<hook_prompt id="1">not yet</hook_prompt>`),
			},
			[]string{
				"prompt fix it", "reply Fixed", "prompt (image)\nand this", "reply Done", "plan 1. Build", "prompt blue",
				"note Not typed by the user: ended", "note Stop hook feedback:\nnot yet",
			},
		},
		"what Codex and its editors put around a prompt": {
			[]string{
				event("user_message", `"message":`+quoted("# Context from my IDE setup:\n\n## Active file: a.go\n\n## My request for Codex:\nfix it\n")),
				event("user_message", `"message":`+quoted("\n# Files mentioned by the user:\n\n## a.png: /a.png\n\n## My request:\nlook")),
				event("user_message", `"message":`+quoted("why does it print\n## My request for Codex:\nhere?")),
				event("user_message", `"message":"<hook-context>be brief</hook-context> go on"`),
				event("user_message", `"message":`+quoted("A previous agent produced the plan below to accomplish the user's task. Implement it.\n\n1. Build")),
			},
			[]string{"prompt fix it", "prompt look", "prompt why does it print\n## My request for Codex:\nhere?", "prompt go on", "plan 1. Build"},
		},
		"a tool that only quotes a refusal": {
			[]string{function("c1", "mcp__logs__last", `{"of":"ci"}`), output("c1", "patch rejected by user alice, see the review")},
			[]string{"tool mcp__logs__last: of=ci [ran] patch rejected by user alice, see the review"},
		},
		"the ends of turns": {
			[]string{
				event("turn_aborted", `"reason":"interrupted"`), event("turn_aborted", `"reason":"review_ended"`),
				event("task_complete", `"error":{"codex_error_info":"usage_limit_exceeded"}`),
				codexLine("compacted", "", `"message":"a","replacement_history":[{"type":"message"}]`), event("context_compacted", ""),
				event("exited_review_mode", `"review_output":{"overall_explanation":"One bug","findings":[{"title":"Off by one"}]}`),
			},
			[]string{"note Interrupted", "note The turn was cut short: review ended", "error usage limit exceeded", "compaction Compacted", "reply One bug\n- Off by one"},
		},
		"commands": {
			[]string{
				function("c1", "exec_command", `{"cmd":"ls"}`), output("c1", exitZero+"Exit code: 1\n"),
				function("c2", "shell_command", `{"command":"make"}`), output("c2", "Exit code: 10\nWall time: 1 seconds\nOutput:\nno rule"),
				function("c3", "shell", `{"command":["bash","-lc","make test"]}`), output("c3", `{"output":"FAIL","metadata":{"exit_code":2}}`),
				function("c4", "shell", `{"command":["rm","a b"]}`), output("c4", "exec command rejected by user"),
				function("c5", "exec_command", `{"cmd":"rm c"}`), output("c5", "A hook said no"),
				function("c6", "mcp__db__query", `{"sql":"select 1"}`), output("c6", `{"rows":[1]}`),
				codexLine("response_item", "web_search_call", `"action":{"type":"search","query":"go iter"}`),
			},
			[]string{
				"tool Bash: ls [ran] Exit code: 1", "tool Bash: make [error] Exit code: 10\nno rule", "tool Bash: make test [error] FAIL",
				"tool Bash: rm 'a b' [refused] exec command rejected by user", "tool Bash: rm c [error] A hook said no",
				"tool mcp__db__query: select 1 [ran] rows[0]: 1", "tool web_search: go iter [ran]",
			},
		},
		"scripts": {
			[]string{
				custom("c1", "exec", "// tools.x()\nconst r = await tools.exec_command({cmd: 'echo \"it\\'s\"', yield_time_ms: 10,});"), output("c1", scriptDone+"it's"),
				custom("c2", "exec", "await Promise.all([tools.exec_command({cmd: `make`}), tools.exec_command({cmd: line})])"),
				custom("c3", "exec", "const patch = "+quoted(applyPatch)+"; await tools.apply_patch(patch)"), output("c3", scriptDone),
				custom("c4", "exec", "text(1 + 1)"), output("c4", "Script failed\nOutput:\nno"),
			},
			[]string{
				`tool Bash: echo "it's" [ran] it's`, "tool exec: make; exec_command []",
				"tool apply_patch: a.go, b.go, c.go [ran] +2 -1", "tool exec: text(1 + 1) [error] no",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantEqual(t, "items", outline(allItems(t, transcriptOf(t, "codex", test.lines...))), test.want)
		})
	}
}

func TestCodexsPatchIsWhatItSaysItChanged(t *testing.T) {
	t.Parallel()
	transcript := transcriptOf(t, "codex",
		custom("c1", "apply_patch", applyPatch), output("c1", exitZero),
		custom("c2", "apply_patch", applyPatch), event("patch_apply_end", `"call_id":"c2",`+changed), output("c2", exitZero),
		custom("c3", "apply_patch", applyPatch), completed("FileChange", `"id":"c3",`+changed), output("c3", exitZero),
		custom("c4", "apply_patch", applyPatch), event("patch_apply_end", `"call_id":"c4",`+changed), output("c4", "apply_patch verification failed"),
	)
	const asked = "--- a/a.go\n+++ b/b.go\n@@ func a\n-old\n+new\n--- /dev/null\n+++ b/c.go\n@@\n+one\n"
	const made = "--- /src/a.go\n+++ /src/a.go\n@@ -4 +4,2 @@\n-old\n+new\n+more\n--- /src/d.go\n+++ /dev/null\n@@ -1,2 +0,0 @@\n-1\n-2\n"
	var got []string
	calls := summaryOf(t, transcript).Calls
	for i, item := range allItems(t, transcript) {
		got = append(got, fmt.Sprintf("%s +%d -%d %s", item.Tool.Result, item.Tool.Added, item.Tool.Removed, item.Tool.Patch))
		wantEqual(t, "the call in the summary", calls[i], brief(*item.Tool))
	}
	wantEqual(t, "patches", got, []string{"ran +2 -1 " + asked, "ran +2 -3 " + made, "ran +2 -3 " + made, "error +0 -0 "})
}

func TestOnlyAThreadThatTheSessionSpawnedIsItsSubagent(t *testing.T) {
	t.Parallel()
	sessions := filepath.Join(t.TempDir(), "sessions")
	thread := func(day, id, source string, lines ...string) *Transcript {
		meta := codexLine("session_meta", "", fmt.Sprintf(`"id":%q,"source":%s`, id, source))
		return openAt(t, "codex", filepath.Join(sessions, day, "rollout-T-"+id+".jsonl"), joined(append([]string{meta}, lines...)...))
	}
	spawnedBy := func(id string) string { return `{"subagent":{"thread_spawn":{"parent_thread_id":"` + id + `"}}}` }
	task := event("user_message", `"message":"find it"`)
	root := thread("2026/01/31", "root", `"cli"`, function("c1", "spawn_agent", `{"message":"find it"}`), output("c1", `{"agent_id":"child"}`),
		function("c2", "mcp__desk__ticket", `{}`), output("c2", `{"agent_id":"7"}`))
	thread("2026/01/31", "child", spawnedBy("root"), task)
	thread("2026/02/01", "grandchild", spawnedBy("child"), task)
	thread("2026/01/31", "stranger", `"cli"`, task)
	thread("2026/01/31", "nephew", spawnedBy("stranger"), task)
	thread("2026/01/31", "loop", spawnedBy("loop"), task)

	wantEqual(t, "the subagent", newest(t, root).Items[0].Tool.Subagent, "child")
	wantEqual(t, "the subagent of another tool", newest(t, root).Items[1].Tool.Subagent, "")
	for _, id := range []string{"child", "grandchild"} {
		wantEqual(t, id, outline(pageOf(t, root, model.ConversationQuery{Subagent: id}).Items), []string{"note find it"})
	}
	for _, id := range []string{"stranger", "nephew", "loop", "root", "*"} {
		if page, err := root.Page(model.ConversationQuery{Subagent: id}); err == nil {
			t.Errorf("%s gave %+v", id, page)
		}
	}
}
