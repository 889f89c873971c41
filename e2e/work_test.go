package e2e_test

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func awaitWork(t *testing.T, s *scene.Scene, key model.SessionKey, ok func(model.Work) bool) {
	t.Helper()
	client := s.Client()
	defer client.Close()
	s.Eventually(func() error {
		work, err := client.Work(t.Context(), key)
		return scene.Unless(err == nil && ok(work), "the work is %+v, %v", work, err)
	})
}

// awaitItems waits until a conversation is these lines of "kind: text", and returns its note.
func awaitItems(t *testing.T, s *scene.Scene, key model.SessionKey, want ...string) (note string) {
	t.Helper()
	client := s.Client()
	defer client.Close()
	s.Eventually(func() error {
		page, err := client.Conversation(t.Context(), key, model.ConversationQuery{})
		var have []string
		for _, item := range page.Items {
			have = append(have, fmt.Sprintf("%s: %s", item.Kind, item.Text))
		}
		note = page.Note
		return scene.Unless(err == nil && slices.Equal(have, want), "want %q, have %q, %v", want, have, err)
	})
	return note
}

func TestARowTellsOfItsWorkWhichOutlastsItAndTheBridge(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Repository("billing", scene.Files{"total.go": "one\ntwo\nthree\n"})
	watcher := s.Watch()
	claude := s.Claude("billing").Prompt("round once")
	claude.AddsTasks("Round", "Test").SetsTask(1, model.TaskCompleted).Edits("total.go", "two", "2\nII")
	for range 5 {
		claude.Failed("go test", "FAIL")
	}
	row := claude.WantRow("its repeats", func(row model.Session) bool { return row.Repeats == 5 && row.Tasks != nil })
	if *row.Tasks != (model.Progress{Done: 1, Total: 2}) || row.Changes != nil {
		t.Errorf("in mid-turn the row is %+v", row)
	}

	claude.Delegates("Note it", "write the note").Writes("NOTE.md", "rounded\n").Returns("Noted.").Stop("Rounds once.")
	const replies = 13
	usage := model.Usage{Model: steer.Model, InputTokens: replies * steer.InputTokens, CachedTokens: replies * steer.CachedTokens, OutputTokens: replies * steer.OutputTokens}
	claude.WantRow("its figures", func(row model.Session) bool {
		return row.Changes != nil && *row.Changes == model.DiffStat{Files: 2, Added: 3, Removed: 1} && *row.Usage == usage
	})
	if listed := s.Must("agenttui", "ls"); !strings.Contains(listed, "Rounds once.  +3 −1") {
		t.Errorf("ls prints:\n%s", listed)
	}
	if listed := s.Must("agenttui", "ls", "--json"); !strings.Contains(listed, `"changes":{"files":2,"added":3,"removed":1},"usage":{"model":"`+steer.Model) {
		t.Errorf("ls --json prints %s", listed)
	}
	watcher.WantOnce("given its counts", func(row model.Session) bool { return row.Changes != nil })

	key, other := claude.Key(), s.Claude("billing")
	other.WantState(model.StateIdle)
	isWhole := func(work model.Work) bool {
		return work.Prompt == "round once" && work.Reply == "Rounds once." && len(work.Tasks) == 2 && len(work.Files) == 2 && len(work.Calls) > 0 &&
			slices.ContainsFunc(work.Notes, func(note string) bool { return strings.Contains(note, "shares this folder") })
	}
	awaitWork(t, s, key, isWhole)
	claude.Exit()
	s.WantOnly(other.ID())
	awaitWork(t, s, key, isWhole)
	s.Must("agenttui", "bridge", "stop")
	s.StartBridge()
	awaitWork(t, s, key, isWhole)

}

func TestWithNoTranscriptEachEventIsInTheConversationOnce(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing")
	claude.WantState(model.StateIdle)
	claude.Fire("UserPromptSubmit", scene.Fields{"prompt": "ship it"})
	call := scene.Fields{"tool_name": "Bash", "tool_input": scene.Fields{"command": "make"}, "tool_use_id": "t1"}
	claude.Fire("PreToolUse", call)
	claude.Fire("PostToolUse", call)
	claude.Fire("Stop", scene.Fields{"last_assistant_message": "Shipped."})
	claude.WantState(model.StateDone)

	bridge := s.Bridge()
	bridge.Signal(syscall.SIGSTOP)
	claude.Fire("UserPromptSubmit", scene.Fields{"prompt": "this comes late"})
	bridge.Signal(syscall.SIGCONT)
	if note := awaitItems(t, s, claude.Key(), "prompt: ship it", "tool: Bash: make", "reply: Shipped.", "prompt: this comes late"); !strings.Contains(note, "transcript") {
		t.Errorf("the note is %q", note)
	}
	awaitWork(t, s, claude.Key(), func(work model.Work) bool {
		return work.Prompt == "this comes late" && slices.ContainsFunc(work.Notes, func(note string) bool { return strings.Contains(note, "repository") })
	})
}

func TestPlanLimitsComeFromAStatusLineAndARollout(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	s.Install()
	claude, stranger := s.Claude("billing").Prompt("go").Stop("Done."), s.Claude("docs")
	input := func(used int) string {
		return fmt.Sprintf(`{"session_id":%q,"cost":{"total_cost_usd":0.25},"rate_limits":{"five_hour":{"used_percentage":%d,"resets_at":1787205653}}}`, claude.ID(), used)
	}
	filter := func(from *scene.Claude, input, flags string) {
		t.Helper()
		output := from.Shell(fmt.Sprintf(`printf %%s '%s' | { agenttui statusline %s; echo "status $?" >&2; } | cat`, input, flags))
		if output.Stdout != input || output.Stderr != "status 0\n" {
			t.Errorf("the filter gave %+v for %s", output, input)
		}
	}
	filter(claude, input(1), "")
	s.MustFail("No bridge is running", "agenttui", "ls")

	bridge := s.StartBridge()
	watcher := s.Watch()
	stranger.WantState(model.StateIdle)
	before := claude.WantRow("its tokens", func(row model.Session) bool { return row.Usage != nil && row.ContextTokens > 0 })
	filter(claude, "{not JSON", "")
	filter(claude, input(2), "--no-such-flag")
	s.Eventually(func() error { // the filter gives a busy machine's bridge only a moment
		filter(stranger, input(3), "")
		return scene.Unless(len(s.Dropped()) > 0, "a report for another's session was not counted")
	})
	if snapshot := s.Ls(); len(snapshot.Limits) > 0 || len(snapshot.Sessions) != 2 {
		t.Errorf("ls gives %+v", snapshot)
	}

	s.Eventually(func() error {
		filter(claude, input(23), "")
		return scene.Unless(len(s.Ls().Limits) == 1, "no limit is listed")
	})
	after := claude.WantRow("its cost", func(row model.Session) bool { return row.Usage.CostUSD == 0.25 })
	if after.State != before.State || !after.Heard.Equal(before.Heard) || !after.Since.Equal(before.Since) || after.Usage.OutputTokens != steer.OutputTokens {
		t.Errorf("the row went from %+v to %+v", before, after)
	}
	bridge.Signal(syscall.SIGSTOP)
	filter(claude, input(23), "")
	bridge.Signal(syscall.SIGCONT)

	codex := startCodex(t, s)
	codex.prompt("go")
	codex.writes(`"type":"token_count","info":null,"rate_limits":{"primary":{"used_percent":5.0,"window_minutes":10080,"resets_at":1779585184}}`)
	s.Eventually(func() error {
		updates := watcher.Updates()
		var have []string
		for _, limit := range updates[len(updates)-1].Limits {
			have = append(have, fmt.Sprint(limit.Agent, " ", limit.WindowMinutes, limit.UsedPercent, limit.Resets.Unix()))
		}
		return scene.Unless(slices.Equal(have, []string{"claude 300 23 1787205653", "codex 10080 5 1779585184"}), "the limits are %q", have)
	})
}
