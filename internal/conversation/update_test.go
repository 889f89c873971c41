package conversation

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

func TestClaudeCodesUsageIsTheLastLineOfEachReply(t *testing.T) {
	t.Parallel()
	transcript := transcriptOf(t, "claude", user("go"))
	wantEqual(t, "usage before a reply", summaryOf(t, transcript).Usage, nil)

	grow(t, transcript.path, joined(
		spends("m1", "sonnet", 1, 10, 100, 2), spends("m2", "opus", 2, 20, 200, 30), spends("m1", "opus", 1, 10, 100, 7),
		spends("m3", "<synthetic>", 9, 9, 9, 9), spends("m4", "haiku", 1000, 0, 0, 100, `"isSidechain":true`),
	))
	wantEqual(t, "usage", summaryOf(t, transcript).Usage, &model.Usage{Model: "opus", InputTokens: 1333, CachedTokens: 300, OutputTokens: 137})

	folder := filepath.Join(strings.TrimSuffix(transcript.path, ".jsonl"), "subagents")
	write(t, filepath.Join(folder, "agent-a.jsonl"), joined(spends("m2", "opus", 2, 20, 200, 30), spends("m5", "haiku", 10_000, 0, 0, 1000), user("its task"), runs("t1", "ls")))
	write(t, filepath.Join(folder, "workflows/wf_1/agent-b.jsonl"), joined(spends("m6", "haiku", 0, 0, 100_000, 0)))
	write(t, filepath.Join(folder, "agent-c.jsonl"), "\x1f\x8b")
	wantEqual(t, "with subagents", summaryOf(t, transcript), Summary{
		Prompt: "go", Usage: &model.Usage{Model: "opus", InputTokens: 111_333, CachedTokens: 100_300, OutputTokens: 1137},
	})
}

func TestACopiedReplyChangesNoTokens(t *testing.T) {
	t.Parallel()
	transcript := transcriptOf(t, "claude",
		spends("m1", "opus", 1000, 0, 0, 100, `"forkedFrom":{"sessionId":"parent","messageUuid":"a1"}`), spends("m2", "opus", 20, 0, 0, 30),
	)
	// A subagent that is a fork has the lines that were written by the time it began.
	write(t, filepath.Join(strings.TrimSuffix(transcript.path, ".jsonl"), "subagents", "agent-a.jsonl"), joined(spends("m2", "opus", 20, 0, 0, 2)))
	wantEqual(t, "usage", summaryOf(t, transcript).Usage, &model.Usage{Model: "opus", InputTokens: 20, OutputTokens: 30})
}

func TestALongTranscriptCountsEachReplyOnceAndKeepsFewFigures(t *testing.T) {
	t.Parallel()
	const replies = 3 * openReplies
	whole := func(prefix string, count int) (lines []string) {
		for i := range count {
			id := fmt.Sprint(prefix, i)
			lines = append(lines, spends(id, "opus", 10, 0, 0, 1), spends(id, "opus", 10, 0, 0, 3))
		}
		return lines
	}
	wantReplies := func(what string, transcript *Transcript, count int) {
		t.Helper()
		wantEqual(t, what, summaryOf(t, transcript).Usage, &model.Usage{Model: "opus", InputTokens: 10 * count, OutputTokens: 3 * count})
	}
	transcript := transcriptOf(t, "claude", whole("m", replies)...)
	wantReplies("at first", transcript, replies)

	grow(t, transcript.path, joined(whole("m", replies)...))
	wantReplies("with all of them written again", transcript, replies)

	// A fork copies every reply, and makes many of its own, while its parent is in the middle of one.
	grow(t, transcript.path, joined(spends("slow", "opus", 10, 0, 0, 1)))
	write(t, filepath.Join(strings.TrimSuffix(transcript.path, ".jsonl"), "subagents", "agent-a.jsonl"), joined(append(whole("m", replies), whole("own", replies)...)...))
	summaryOf(t, transcript)
	grow(t, transcript.path, joined(append(whole("between", openReplies-1), spends("slow", "opus", 10, 0, 0, 3))...))
	wantReplies("with a fork", transcript, 2*replies+openReplies)
	wantEqual(t, "figures kept", len(transcript.read.usage.open), openReplies+openRepliesOfSubagent)
}

func TestCodexsUsageIsItsLastTotal(t *testing.T) {
	t.Parallel()
	total := func(input int, limits string) string {
		return event("token_count", fmt.Sprintf(`"info":{"total_token_usage":{"input_tokens":%d,"cached_input_tokens":40,"output_tokens":7}},"rate_limits":%s`, input, limits))
	}
	summary := summaryOf(t, transcriptOf(t, "codex",
		codexLine("turn_context", "", `"model":"gpt"`), total(100, `{"primary":{"used_percent":1,"window_minutes":300}}`),
		total(250, `{"primary":{"used_percent":68.5,"window_minutes":10080,"resets_at":1787205653},"secondary":null}`),
		total(250, `{"limit_id":"one_model","primary":{"used_percent":3,"window_minutes":300}}`), event("token_count", `"info":null,"rate_limits":null`),
	))
	wantEqual(t, "usage", summary.Usage, &model.Usage{Model: "gpt", InputTokens: 250, CachedTokens: 40, OutputTokens: 7})
	wantEqual(t, "limits", summary.Limits, []model.PlanLimit{
		{Agent: "codex", WindowMinutes: 10080, UsedPercent: 68.5, Resets: time.Unix(1787205653, 0), Reported: time.Date(2026, 1, 2, 9, 0, 0, 0, time.UTC)},
	})
}

func TestTheTaskListFollowsTheCallsThatSucceeded(t *testing.T) {
	t.Parallel()
	wantTasks := func(transcript *Transcript, want string, lines ...string) {
		t.Helper()
		grow(t, transcript.path, joined(lines...))
		wantEqual(t, "tasks", fmt.Sprint(summaryOf(t, transcript).Tasks), want)
	}
	created := func(call, id string) string { return gives(call, "", `"toolUseResult":{"task":{"id":"`+id+`"}}`) }
	claude := transcriptOf(t, "claude")
	wantTasks(claude, "[{read pending} {write pending}]",
		uses("t1", "TaskCreate", `{"subject":"read"}`), created("t1", "7"), created("t2", "8"), uses("t2", "TaskCreate", `{"subject":"write"}`),
		uses("t3", "TaskCreate", `{"subject":"failed"}`), fails("t3", ""), uses("t4", "TaskCreate", `{"subject":"waiting"}`))
	wantTasks(claude, "[{read all in_progress}]",
		uses("t5", "TaskUpdate", `{"taskId":"7","status":"in_progress"}`), gives("t5", ""), uses("t6", "TaskUpdate", `{"taskId":"7","subject":"read all"}`), gives("t6", ""),
		uses("t7", "TaskUpdate", `{"taskId":"7","status":"completed"}`), gives("t7", "", `"toolUseResult":{"success":false}`),
		uses("t8", "TaskUpdate", `{"taskId":"8","status":"deleted"}`), gives("t8", ""), uses("t9", "TaskUpdate", `{"taskId":"99","status":"completed"}`), gives("t9", ""))
	wantTasks(claude, "[{a completed} {b pending}]",
		uses("t10", "TodoWrite", `{"todos":[{"content":"a","status":"completed"},{"content":"b","status":"novel"}]}`), gives("t10", ""))

	codex := transcriptOf(t, "codex")
	wantTasks(codex, "[{a in_progress} {b pending}]", function("c1", "update_plan", `{"plan":[{"step":"a","status":"in_progress"},{"step":"b","status":"pending"}]}`))
	wantTasks(codex, "[{a completed}]", custom("c2", "exec", `await tools.update_plan({plan: [{step: "a", status: "completed"},]}); await tools.exec_command({cmd: "ls"})`))
}

func TestRepeatsCountTheSameCallInOneTurn(t *testing.T) {
	t.Parallel()
	transcript, id := transcriptOf(t, "claude", user("fix it")), 0
	repeatsAfter := func(lines ...string) int {
		grow(t, transcript.path, joined(lines...))
		return summaryOf(t, transcript).Repeats
	}
	call := func(tool, input string) string {
		id++
		return uses(fmt.Sprint("t", id), tool, strings.ReplaceAll(input, "N", fmt.Sprint(id)))
	}
	test := func() string { return call("Bash", `{"command":"npm test","description":"Try N"}`) }
	edit := func() string { return call("Edit", `{"file_path":"/a","old_string":"a","new_string":"N"}`) }
	for run, want := range []int{0, 0, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14} {
		wantEqual(t, fmt.Sprint("after run ", run+1), repeatsAfter(edit(), edit(), test()), want)
	}
	wantEqual(t, "the call", summaryOf(t, transcript).Repeated, "Bash: npm test")
	wantEqual(t, "after a message in mid-turn", repeatsAfter(queued("prompt", "keep at it"), user("Stop hook feedback: no", `"isMeta":true`)), 14)
	for range latestCalls - 1 {
		wantEqual(t, "while it is among the latest", repeatsAfter(edit()), 14)
	}
	wantEqual(t, "once it is not", repeatsAfter(edit()), 0)
	wantEqual(t, "when it is back", repeatsAfter(test()), 15)
	wantEqual(t, "in the next turn", repeatsAfter(user("again"), test(), test()), 0)
	wantEqual(t, "calls kept", len(transcript.Summary().Calls), latestCalls)

	poll, build := function("c", "write_stdin", `{"session_id":1,"chars":""}`), function("c", "exec_command", `{"cmd":"make"}`)
	wantEqual(t, "in Codex", summaryOf(t, transcriptOf(t, "codex", build, event("task_started", ""), build, build, build, poll, poll, poll, poll)).Repeats, 3)
}

func TestUpdateReadsInPiecesAndStartsAgainAfterARewrite(t *testing.T) {
	t.Parallel()
	transcript := openAt(t, "claude", filepath.Join(t.TempDir(), "s.jsonl"), turns(updateBytes))
	wantUpdate := func(what string, wantChanged, wantMore bool) {
		t.Helper()
		changed, more, err := transcript.Update()
		must(t, err)
		wantEqual(t, what, [2]bool{changed, more}, [2]bool{wantChanged, wantMore})
	}
	wantUpdate("the first piece", true, true)
	wantUpdate("the rest", true, false)
	wantUpdate("with nothing new", false, false)
	huge := says(strings.Repeat("a", 2*maxLineBytes))
	grow(t, transcript.path, joined(`{"type":"ai-title"}`)+huge[:len(huge)-9])
	wantUpdate("with bookkeeping and half a line", false, false)
	grow(t, transcript.path, huge[len(huge)-9:]+"\n")
	wantEqual(t, "the reply", summaryOf(t, transcript).Reply[:3], "aaa")

	write(t, transcript.path, joined(user("anew")))
	wantEqual(t, "after a rewrite", summaryOf(t, transcript), Summary{Prompt: "anew"})
}
