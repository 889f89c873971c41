package conversation

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/model"
)

const captures = "../../../shared/captures"

// recorded is what a recording holds. testdata/expected.jsonl has one for each, from this command in the captures' folder:
//
//	jq -sc --arg name FILE -f expected.jq FILE
type recorded struct {
	Prompts, Calls          []string
	Replies, Added, Removed int
	Usage                   *model.Usage
}

func capture(t *testing.T, name string) *Transcript {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(captures, name))
	must(t, err)
	var content []byte
	for line := range bytes.Lines(data) {
		var wrapper struct {
			Seq     *int
			Message json.RawMessage
		}
		if must(t, json.Unmarshal(line, &wrapper)); wrapper.Seq != nil { // a recording of the stream
			line = []byte(joined(string(wrapper.Message)))
		}
		content = append(content, line...)
	}
	folder, _, _ := strings.Cut(name, "/")
	return openAt(t, model.Agent(strings.TrimSuffix(folder, "-code")), filepath.Join(t.TempDir(), "s.jsonl"), string(content))
}

func needCaptures(t *testing.T) {
	t.Helper()
	if _, err := os.Stat(captures); err != nil {
		t.Skip("needs ../shared/captures, which is no part of this repository")
	}
}

func tally(items []model.Item) recorded {
	got := recorded{Prompts: []string{}, Calls: []string{}}
	for _, item := range items {
		switch item.Kind {
		case model.ItemPrompt:
			text := []rune(item.Text)
			got.Prompts = append(got.Prompts, string(text[:min(len(text), 40)]))
		case model.ItemReply:
			got.Replies++
		case model.ItemTool:
			got.Calls = append(got.Calls, item.Tool.Name+" "+string(item.Tool.Result))
			got.Added, got.Removed = got.Added+item.Tool.Added, got.Removed+item.Tool.Removed
		}
	}
	return got
}

func TestEveryRecordingGivesItsPromptsCallsAndTokens(t *testing.T) {
	t.Parallel()
	needCaptures(t)
	data, err := os.ReadFile("testdata/expected.jsonl")
	must(t, err)
	expected := map[string]recorded{}
	for line := range bytes.Lines(data) {
		must(t, json.Unmarshal(line, &expected))
	}
	must(t, fs.WalkDir(os.DirFS(captures), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".jsonl") {
			return err
		}
		t.Run(name, func(t *testing.T) {
			want, known := expected[name]
			if !known {
				t.Fatal("testdata/expected.jsonl lacks this recording")
			}
			transcript := capture(t, name)
			page := newest(t, transcript)
			got := tally(page.Items)
			got.Usage = summaryOf(t, transcript).Usage
			if strings.Contains(name, "/stream/") { // it lacks the reports of changes, and has lines of its own
				got.Added, page.Note = 0, ""
			}
			wantEqual(t, "the conversation", got, want)
			wantEqual(t, "the note", page.Note, "")
			transcript.size.parts = 1
			wantEqual(t, "the smallest pages", allItems(t, transcript), page.Items)
		})
		return nil
	}))
}

func TestRecordingsGiveTheirTasksAndLimits(t *testing.T) {
	t.Parallel()
	needCaptures(t)
	wantEqual(t, "tasks", summaryOf(t, capture(t, "claude-code/conversations/task-list.jsonl")).Tasks, []model.Task{
		{Text: "read README", Status: "completed"}, {Text: "summarize README", Status: "completed"}, {Text: "reply done", Status: "completed"},
	})
	for name, want := range map[string][][3]int64{
		"0.135-plan-and-patch": {{300, 5, 1780199549}, {10080, 1, 1780786349}},
		"0.147-one-turn":       {{10080, 68, 1787205653}},
	} {
		var got [][3]int64
		for _, limit := range summaryOf(t, capture(t, "codex/rollouts/"+name+".jsonl")).Limits {
			got = append(got, [3]int64{int64(limit.WindowMinutes), int64(limit.UsedPercent), limit.Resets.Unix()})
		}
		wantEqual(t, name, got, want)
	}
}
