package conversation

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/model"
)

// samples returns lines of each kind. Those of one group belong to one call, and keep their order.
func samples(agent model.Agent, id string) [][]string {
	bad := [][]string{{"not JSON"}, {""}, {`{"type":"hologram"}`}, {`{"type":"us`}}
	if agent == "codex" {
		return append(bad, [][]string{
			{event("task_started", "")}, {event("user_message", `"message":"é `+id+`"`)}, {completed("AgentMessage", `"content":[{"text":"Done"}]`)},
			{event("token_count", `"info":{"total_token_usage":{"input_tokens":5}},"rate_limits":{"primary":{"window_minutes":300,"resets_at":1}}`)},
			{function(id, "exec_command", `{"cmd":"ls"}`), output(id, exitZero+id)}, {function(id, "update_plan", `{"plan":[{"step":"a"}]}`)},
			{custom(id, "exec", "tools.exec_command({cmd: 'ls'})"), output(id, scriptDone)},
			{custom(id, "apply_patch", applyPatch), event("patch_apply_end", `"call_id":"`+id+`",`+changed), output(id, exitZero)},
		}...)
	}
	return append(bad, [][]string{
		{user("é " + id)}, {queued("prompt", "also")}, {says(strings.Repeat("long ", 4000))}, {spends("m", "opus", 1, 2, 3, len(id))},
		{runs(id, "make"), gives(id, id)}, {fails(id, rejected), runs(id, "make")}, {runs(id, "sleep 9")}, {gives(id, "no call")},
		{uses(id, "ExitPlanMode", `{"plan":"1. Build"}`), gives(id, "Approved")},
		{uses(id, "Edit", `{"file_path":"/a","old_string":"a","new_string":"b"}`), gives(id, "")},
		{uses(id, "TaskCreate", `{"subject":"read"}`), gives(id, "", `"toolUseResult":{"task":{"id":"`+id+`"}}`)},
	}...)
}

// randomTranscript lets several calls be open at once.
func randomTranscript(random *rand.Rand, agent model.Agent) string {
	var lines []string
	var open [][]string
	for n := range random.IntN(50) {
		if len(open) == 0 || random.IntN(2) == 0 {
			groups := samples(agent, fmt.Sprint("call_", n))
			open = append(open, groups[random.IntN(len(groups))])
		}
		i := random.IntN(len(open))
		lines, open[i] = append(lines, open[i][0]), open[i][1:]
		open = slices.DeleteFunc(open, func(rest []string) bool { return len(rest) == 0 })
	}
	return joined(lines...)
}

func inOnePage(t tester, transcript *Transcript) []model.Item {
	t.Helper()
	whole := *transcript
	whole.size = pageSize{math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt, math.MaxInt}
	return newest(t, &whole).Items
}

func TestEveryWayOfReadingGivesTheSameItems(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	for seed := range uint64(150) {
		random, agent := rand.New(rand.NewPCG(seed, 0)), []model.Agent{"claude", "codex"}[seed%2]
		rest := randomTranscript(random, agent)
		transcript := openAt(t, agent, path, "")
		transcript.size.parts = 1 + random.IntN(8)
		followed, cursor := []model.Item{}, newest(t, transcript).Newer
		for rest != "" {
			n := 1 + random.IntN(min(len(rest), []int{300, 3000, 30_000}[random.IntN(3)]))
			grow(t, path, rest[:n])
			followed, cursor = follow(t, transcript, followed, cursor)
			summaryOf(t, transcript)
			if rest = rest[n:]; rest == "" || random.IntN(8) == 0 {
				want := inOnePage(t, transcript)
				wantEqual(t, fmt.Sprint("seed ", seed, ": following"), followed, want)
				wantEqual(t, fmt.Sprint("seed ", seed, ": paging back"), allItems(t, transcript), want)
			}
		}
		atOnce, _ := Open(agent, path)
		summary := summaryOf(t, atOnce)
		wantEqual(t, fmt.Sprint("seed ", seed, ": the summary"), transcript.Summary(), summary)
		var calls []model.ToolCall
		for _, item := range followed {
			if item.Tool != nil && !slices.Contains([]string{"TodoWrite", "TaskCreate", "TaskUpdate", "update_plan"}, item.Tool.Name) {
				calls = keepLast(append(calls, brief(*item.Tool)), latestCalls)
			}
		}
		wantEqual(t, fmt.Sprint("seed ", seed, ": the latest calls"), summary.Calls, calls)
	}
}

func FuzzAnyFileGivesReadableItems(f *testing.F) {
	for _, agent := range []model.Agent{"claude", "codex"} {
		for _, group := range samples(agent, "call_1") {
			if content := joined(group...); len(content) < 2000 {
				f.Add(content, "0-0")
			}
		}
	}
	path := filepath.Join(f.TempDir(), "s.jsonl")
	f.Fuzz(func(t *testing.T, content, cursor string) {
		for _, agent := range []model.Agent{"claude", "codex"} {
			transcript := openAt(t, agent, path, content)
			if _, err := transcript.Page(model.ConversationQuery{After: model.Cursor(cursor)}); err != nil {
				if !strings.Contains(err.Error(), "compressed") {
					t.Fatal(err)
				}
				return
			}
			transcript.size.parts = 1
			items := allItems(t, transcript)
			wantEqual(t, "items in the smallest pages", len(items), len(inOnePage(t, transcript)))
			for _, item := range items {
				isRaw := item.Kind != model.ItemPrompt && model.IsEnvelope(item.Text)
				if call := item.Tool; isRaw || call != nil && (model.IsEnvelope(call.Input) || model.IsEnvelope(call.Output) || strings.Contains(item.Text, "\n")) {
					t.Fatalf("%s shows %+v with %+v", agent, item, call)
				}
			}
			_, err := json.Marshal([]any{items, summaryOf(t, transcript)})
			must(t, err)
		}
	})
}
