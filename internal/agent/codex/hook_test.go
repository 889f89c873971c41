package codex_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

func unknownIn(drift agent.Drift) string {
	var names []string
	for _, unknown := range drift.Unknown {
		names = append(names, fmt.Sprint(unknown.Kind, " ", unknown.Name))
	}
	return strings.Join(names, "; ")
}

func TestWhatIsNewInAHookIsCounted(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ event, members, want string }{
		{"Teleported", `"turn_id":"t"`, "event Teleported"},
		{"", `"turn_id":"t"`, "event (no name)"},
		{"PreCompact", `"trigger":"auto"`, ""},
		{"SessionStart", `"source":"resume"`, ""},
		{"SessionStart", `"source":"dream"`, "event SessionStart source=dream"},
		{"UserPromptSubmit", `"permission_mode":"reckless"`, "event UserPromptSubmit permission_mode=reckless"},
		{"PreToolUse", `"tool_name":"update_plan","tool_input":{"plan":[]}`, ""},
		{"PreToolUse", `"tool_name":"mcp__ci__run","tool_input":{}`, ""},
		{"PreToolUse", `"tool_name":"teleport","tool_input":{}`, "tool teleport"},
		{"PostToolUse", `"tool_name":"teleport","tool_input":{}`, ""},
		{"PreToolUse", `"tool_name":"Bash","tool_input":{"command":["ls"]}`, "tool Bash (input of another shape)"},
		{"PermissionRequest", `"tool_name":"write_stdin","tool_input":{"keys":"y"}`, "tool write_stdin (input of another shape)"},
		{"PreToolUse", `"tool_name":"request_user_input_async","tool_input":{"questions":[{"title":"Which?"}]}`, ""},
		{"PreToolUse", `"tool_name":"request_user_input_async","tool_input":{"questions":["Which?"]}`, "tool request_user_input_async (input of another shape)"},
	} {
		if _, drift := decode(t, test.event, test.members); unknownIn(drift) != test.want {
			t.Errorf("%s with %s counts %q, want %q", test.event, test.members, unknownIn(drift), test.want)
		}
	}
}

func TestAnAnswerShowsWithoutItsWrapper(t *testing.T) {
	t.Parallel()
	const opening, closing = "<send_user_message_question_reply>", "</send_user_message_question_reply>"
	for prompt, want := range map[string]string{
		opening + "\n" + `[{"question":"Which?","answer":"SQLite"},{"answer":"No"}]` + "\n" + closing: "SQLite; No",
		"See: " + opening + `[{"answer":"SQLite"}]` + closing + "\nand hurry":                         "See: SQLite and hurry",
		opening + `[{"answer":"SQLite"}]`:                                                             "SQLite",
		opening + `[{"answer":"SQLite"}]` + closing + opening + `[]` + closing:                        "SQLite",
		opening + `[{"answer":"a ` + closing + ` b"}]` + closing:                                      "a " + closing + " b",
		opening + "SQLite" + closing:                                                                  "SQLite",
		opening + `[{"answer":"SQL`:                                                                   "",
		opening + `[{"answer":["SQLite"]}]` + closing:                                                 "",
		opening + `{"answers":{"db":"SQLite"}}` + closing:                                             "",
		opening + `[]` + closing:                                                                      "",
	} {
		event, _ := decode(t, "UserPromptSubmit", fmt.Sprintf(`"prompt":%q`, prompt))
		if event.Kind != model.EventPrompt || event.Injected || event.Text != want {
			t.Errorf("%s gives %+v, want the user's %q", prompt, event, want)
		}
	}
}

func TestOnlyTheSessionsOwnRolloutIsFollowed(t *testing.T) {
	t.Parallel()
	const (
		session = "0aaaaaaa-0000-7000-8000-000000000001"
		own     = "/c/sessions/rollout-2026-01-02T09-00-00-" + session + ".jsonl"
		other   = "/c/sessions/rollout-2026-01-02T09-05-00-0aaaaaaa-0000-7000-8000-000000000002.jsonl"
	)
	for _, test := range []struct{ path, agentID, followed, typed string }{
		{own, "", own, "go"},
		{"/c/named-in-a-new-way.jsonl", "", "/c/named-in-a-new-way.jsonl", "go"},
		{other, "a-1", "", ""},
		{other, "", "", ""},
	} {
		event, _ := decode(t, "UserPromptSubmit", fmt.Sprintf(`"session_id":%q,"transcript_path":%q,"agent_id":%q,"prompt":"go"`, session, test.path, test.agentID))
		byUser := event.Kind == model.EventPrompt && !event.Injected
		if event.Facts.Transcript != test.followed || event.Text != test.typed || byUser != (test.typed != "") {
			t.Errorf("%+v gives %+v", test, event)
		}
	}
}

func TestASubagentsQuestionAsksNobody(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"request_user_input", "request_user_input_async"} {
		if event, _ := decode(t, "PreToolUse", fmt.Sprintf(`"agent_id":"a-1","tool_name":%q,"tool_input":{}`, tool)); event.Ask != nil {
			t.Errorf("%s asks %+v", tool, event.Ask)
		}
	}
}
