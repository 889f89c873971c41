package e2e_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// showJSON returns what `show --json` prints, with each item's kind and text.
func showJSON(t *testing.T, s *scene.Scene, args ...string) (items []model.Item, lines []string) {
	t.Helper()
	for line := range strings.Lines(s.Must(append([]string{"agenttui", "show", "--json"}, args...)...)) {
		var item model.Item
		if err := json.Unmarshal([]byte(line), &item); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		items, lines = append(items, item), append(lines, fmt.Sprint(item.Kind, " ", item.Text))
	}
	return items, lines
}

func TestShowPrintsTheWholeConversationHereAndFromAnotherMachine(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	lab := s.Remote("lab")
	lab.StartBridge()
	claude := lab.Claude("billing").Prompt("round the totals")
	claude.Writes("total.go", "one\ntwo\n").Failed("go test", "FAIL")
	want := []string{"prompt round the totals", "tool Write: total.go", "tool Bash: go test"}
	for i := range 6 { // together they are more than a page
		reply := fmt.Sprint(i, strings.Repeat(" long", 12_000))
		claude.Says(reply)
		want = append(want, "reply "+reply)
	}
	const hostile = "Done\x1b]0;title\x07\nprompt"
	claude.Delegates("Look around", "find the callers").Ran("grep total", "a.go").Returns("One caller").Stop(hostile).WantState(model.StateDone)
	want = append(want, "tool Agent: Look around", "reply "+hostile)

	items, lines := showJSON(t, s, claude.Short(), "--remote", "lab")
	if !slices.Equal(lines, want) {
		t.Fatalf("show gives %.40q", lines)
	}
	subagent := items[len(items)-2].Tool.Subagent
	if _, lines := showJSON(t, lab.Scene, claude.Short(), "--subagent", subagent); !slices.Equal(lines, []string{"note find the callers", "tool Bash: grep total", "reply One caller"}) {
		t.Errorf("the subagent's conversation is %q", lines)
	}
	text := lab.Must("agenttui", "show", "--full", claude.Short())
	for _, part := range []string{"✓ Write: total.go  +2 −0\n", "  +two\n", "✗ Bash: go test\n", "  FAIL\n", "--subagent " + subagent, "  Done<U+001B>]0;title<U+0007>\n  prompt\n"} {
		if !strings.Contains(text, part) {
			t.Errorf("show lacks %q in:\n%s", part, strings.ReplaceAll(text, " long", ""))
		}
	}

	lab.MustFail("subagent", "agenttui", "show", claude.Short(), "--subagent", "../"+string(claude.ID()))
	lab.MustFail("no session", "agenttui", "show", "zzzz")
	if output := lab.Run("agenttui", "show"); output.Code != 64 {
		t.Errorf("with no id, show gave %+v", output)
	}
}
