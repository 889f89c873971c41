package conversation

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agenttui/agenttui/model"
)

// tester is what a test and a property have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func wantEqual[T any](t tester, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%.4000s", what, diff)
	}
}

func joined(lines ...string) string { return strings.Join(lines, "\n") + "\n" }

func write(t tester, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func grow(t tester, path, content string) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	must(t, err)
	_, err = file.WriteString(content)
	must(t, err)
	must(t, file.Close())
}

func openAt(t tester, agent model.Agent, path, content string) *Transcript {
	t.Helper()
	write(t, path, content)
	transcript, ok := Open(agent, path)
	if !ok {
		t.Fatalf("the transcripts of %s cannot be read", agent)
	}
	return transcript
}

func transcriptOf(t *testing.T, agent model.Agent, lines ...string) *Transcript {
	t.Helper()
	return openAt(t, agent, filepath.Join(t.TempDir(), "s[1].jsonl"), joined(lines...))
}

func pageOf(t tester, transcript *Transcript, query model.ConversationQuery) model.Conversation {
	t.Helper()
	page, err := transcript.Page(query)
	must(t, err)
	return page
}

func newest(t tester, transcript *Transcript) model.Conversation {
	t.Helper()
	return pageOf(t, transcript, model.ConversationQuery{})
}

// allItems pages back to the start.
func allItems(t tester, transcript *Transcript) []model.Item {
	t.Helper()
	page := newest(t, transcript)
	items := page.Items
	for page.Older != "" {
		page = pageOf(t, transcript, model.ConversationQuery{Before: page.Older})
		items = append(page.Items, items...)
	}
	return items
}

// follow does as a client does: it asks for what is new, and lets an item replace the one with its id.
func follow(t tester, transcript *Transcript, items []model.Item, from model.Cursor) ([]model.Item, model.Cursor) {
	t.Helper()
	for {
		page := pageOf(t, transcript, model.ConversationQuery{After: from})
		if page.Reset {
			t.Fatalf("the cursor %q no longer applies", from)
		}
		for _, item := range page.Items {
			if i := slices.IndexFunc(items, func(had model.Item) bool { return had.ID == item.ID }); i >= 0 {
				items[i] = item
			} else {
				items = append(items, item)
			}
		}
		if from = page.Newer; !page.More {
			return items, from
		}
	}
}

func summaryOf(t tester, transcript *Transcript) Summary {
	t.Helper()
	for more := true; more; {
		var err error
		_, more, err = transcript.Update()
		must(t, err)
	}
	return transcript.Summary()
}

// outline gives each item as one string.
func outline(items []model.Item) (lines []string) {
	for _, item := range items {
		line := string(item.Kind) + " " + item.Text
		if call := item.Tool; call != nil {
			line += " [" + string(call.Result) + "]"
			if call.Added+call.Removed > 0 {
				line += fmt.Sprintf(" +%d -%d", call.Added, call.Removed)
			}
			if call.Output != "" {
				line += " " + call.Output
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// The functions below write Claude Code's lines. members are further ones, beside the message.

func claudeLine(kind, message string, members ...string) string {
	return fmt.Sprintf(`{"type":%q,"cwd":"/src","timestamp":"2026-01-02T09:00:00Z","message":%s%s}`, kind, message, strings.Join(append([]string{""}, members...), ","))
}

func user(text string, members ...string) string {
	return claudeLine("user", `{"content":`+quoted(text)+`}`, members...)
}

func says(text string, members ...string) string {
	return claudeLine("assistant", `{"model":"opus","content":[{"type":"text","text":`+quoted(text)+`}]}`, members...)
}

func uses(id, tool, input string) string {
	return claudeLine("assistant", fmt.Sprintf(`{"model":"opus","content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}`, id, tool, input))
}

func runs(id, command string) string { return uses(id, "Bash", `{"command":`+quoted(command)+`}`) }

func gives(id, output string, members ...string) string {
	return claudeLine("user", fmt.Sprintf(`{"content":[{"type":"tool_result","tool_use_id":%q,"content":%s}]}`, id, quoted(output)), members...)
}

func fails(id, output string, members ...string) string {
	return strings.Replace(gives(id, output, members...), `"tool_result",`, `"tool_result","is_error":true,`, 1)
}

func spends(id, replier string, input, created, cached, output int, members ...string) string {
	const form = `{"id":%q,"model":%q,"content":[],"usage":{"input_tokens":%d,"cache_creation_input_tokens":%d,"cache_read_input_tokens":%d,` +
		`"output_tokens":%[6]d,"iterations":[{"type":"message","input_tokens":%[3]d,"output_tokens":%[6]d}]}}`
	return claudeLine("assistant", fmt.Sprintf(form, id, replier, input, created, cached, output), members...)
}

func queued(mode, text string) string {
	return fmt.Sprintf(`{"type":"attachment","attachment":{"type":"queued_command","commandMode":%q,"prompt":%s}}`, mode, quoted(text))
}

// The functions below write Codex's lines.

func codexLine(kind, payload, members string) string {
	return fmt.Sprintf(`{"timestamp":"2026-01-02T09:00:00Z","type":%q,"payload":%s}`, kind, strings.TrimSuffix(`{"type":"`+payload+`",`+members, ",")+"}")
}

func event(kind, members string) string { return codexLine("event_msg", kind, members) }

func completed(kind, members string) string {
	return event("item_completed", `"item":{"type":"`+kind+`",`+members+`}`)
}

func function(id, tool, arguments string) string {
	return codexLine("response_item", "function_call", fmt.Sprintf(`"call_id":%q,"name":%q,"arguments":%s`, id, tool, quoted(arguments)))
}

func custom(id, tool, input string) string {
	return codexLine("response_item", "custom_tool_call", fmt.Sprintf(`"call_id":%q,"name":%q,"input":%s`, id, tool, quoted(input)))
}

func output(id, text string) string {
	return codexLine("response_item", "function_call_output", fmt.Sprintf(`"call_id":%q,"output":%s`, id, quoted(text)))
}
