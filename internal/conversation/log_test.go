package conversation

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/model"
)

// logOf passes payloads through the agent's own adapter. Each is the members of an object, but for the session's id.
func logOf(t *testing.T, name model.Agent, payloads ...string) *Log {
	t.Helper()
	var log Log
	adapter, _ := agents.Lookup(name)
	for _, members := range payloads {
		event, _, err := adapter.Decode(agent.HookCall{Payload: []byte(`{"session_id":"s","session":"s","cwd":"/src",` + members + "}")})
		must(t, err)
		log.Add(event)
	}
	return &log
}

func hook(event, members string) string {
	return strings.TrimSuffix(`"hook_event_name":"`+event+`",`+members, ",")
}

func TestEachAgentsHooksTellAConversation(t *testing.T) {
	t.Parallel()
	const shell, bash = `"tool_name":"run_shell_command","tool_input":{"command":"make"}`, `"tool_name":"Bash","tool_input":{"command":"make"},"tool_use_id":`
	openCode := func(call, tool, input string) string {
		return fmt.Sprintf(`"event":"tool_start","call":%q,"tool":%q,"input":%s`, call, tool, input)
	}
	edit := func(call string) string { return openCode(call, "edit", `{"filePath":"a.go","newString":"`+call+`"}`) }
	copilot := hook("postToolUse", `"toolName":"bash","toolArgs":"{\"command\":\"make\"}"`)
	for name, test := range map[model.Agent]struct {
		payloads, want []string
		repeats        int
	}{
		"gemini": {
			[]string{
				hook("BeforeAgent", `"prompt":"build"`), hook("BeforeTool", shell), hook("BeforeTool", shell),
				hook("Notification", `"notification_type":"ToolPermission","details":{"type":"exec","command":"make"}`),
				hook("AfterTool", shell+`,"tool_response":{"error":{}}`), hook("BeforeTool", shell), hook("AfterTool", shell), hook("AfterAgent", `"prompt_response":"Built"`),
			},
			[]string{"prompt build", "tool Shell: make []", "tool Shell: make [error]", "tool Shell: make [ran]", "reply Built"},
			3,
		},
		"opencode": {
			[]string{
				`"event":"prompt","text":"build"`, openCode("c1", "bash", `{"command":"make"}`), `"event":"answered","call":"per_1"`,
				edit("c2"), edit("c3"), edit("c4"), `"event":"tool_end","call":"c1","failed":true`, `"event":"retry","text":"busy"`,
				openCode("c5", "question", `{"questions":[{"question":"Which: a or b?"}]}`), `"event":"interrupted"`, `"event":"failed","text":"No credit"`,
			},
			[]string{
				"prompt build", "tool bash: make [error]", "tool edit: a.go []", "tool edit: a.go []", "tool edit: a.go []",
				"tool question: Which: a or b? []", "note Interrupted", "error No credit",
			},
			0,
		},
		"copilot": {
			[]string{hook("userPromptSubmitted", `"prompt":"build"`), copilot, copilot, copilot, hook("postToolUse", ""), hook("agentStop", "")},
			[]string{"prompt build", "tool bash: make [ran]", "tool bash: make [ran]", "tool bash: make [ran]"},
			3,
		},
		"claude": {
			[]string{
				hook("UserPromptSubmit", `"prompt":"<task-notification>a"`), hook("PostToolUse", bash+`"t1"`), hook("PreToolUse", bash+`"t1"`),
				hook("PreToolUse", bash+`"t2"`), hook("PermissionDenied", bash+`"t2","reason":"Risky"`), hook("PreCompact", `"trigger":"auto"`),
				hook("PreToolUse", `"tool_name":"ExitPlanMode","tool_input":{"plan":"1. Build"}`),
				hook("Stop", `"last_assistant_message":"Built"`), hook("Stop", `"last_assistant_message":"Built"`),
			},
			[]string{
				"note A message arrived that the user did not type", "tool Bash: make [ran]", "tool Bash: make [blocked] Risky",
				"compaction Compacted", "plan 1. Build", "tool ExitPlanMode []", "reply Built",
			},
			0,
		},
	} {
		t.Run(string(name), func(t *testing.T) {
			t.Parallel()
			log := logOf(t, name, test.payloads...)
			items := log.Page(model.ConversationQuery{}).Items
			wantEqual(t, "items", outline(items), test.want)
			var calls []model.ToolCall
			for _, item := range items {
				if item.Tool != nil {
					calls = append(calls, brief(*item.Tool))
				}
			}
			wantEqual(t, "the summary's calls", log.Summary().Calls, calls)
			wantEqual(t, "repeats", log.Summary().Repeats, test.repeats)
		})
	}
}

func TestALogKeepsASubagentsCallsApart(t *testing.T) {
	t.Parallel()
	const by = `"agent_id":"a1","agent_type":"Explore"`
	log := logOf(t, "claude", hook("PreToolUse", by+`,"tool_name":"Grep","tool_input":{"pattern":"x"}`), hook("SubagentStop", by))
	items := log.Page(model.ConversationQuery{}).Items
	wantEqual(t, "the session's", outline(items), []string{"tool Subagent: Explore [ran]"})
	wantEqual(t, "the subagent's", outline(log.Page(model.ConversationQuery{Subagent: items[0].Tool.Subagent}).Items), []string{"tool Grep: x []"})
	wantEqual(t, "the summary", log.Summary(), Summary{})
}

func TestALogIsFollowedAndStaysBounded(t *testing.T) {
	t.Parallel()
	var log, other Log
	call := model.Call{ID: "t1", Summary: "Bash: make"}
	for _, l := range []*Log{&log, &other} {
		wantEqual(t, "changed by a call", l.Add(model.Event{Kind: model.EventToolStart, Call: call}), true)
		wantEqual(t, "changed by a sign of life", l.Add(model.Event{Kind: model.EventInfo, Call: call}), false)
	}
	first := log.Page(model.ConversationQuery{})
	log.Add(model.Event{Kind: model.EventToolEnd, Call: call, Result: model.ResultRan})
	next := log.Page(model.ConversationQuery{After: first.Newer})
	if next.Reset || len(next.Items) != 1 || next.Items[0].ID != first.Items[0].ID || next.Items[0].Tool.Result != "ran" || first.Items[0].Tool.Result != "" {
		t.Errorf("after %v came %+v", outline(first.Items), next)
	}
	wantEqual(t, "with nothing new", log.Page(model.ConversationQuery{After: next.Newer}).Items, []model.Item{})
	for _, foreign := range []model.ConversationQuery{{After: other.Page(model.ConversationQuery{}).Newer}, {After: "0-0"}, {After: next.Newer + "0"}, {Before: next.Newer}} {
		if page := log.Page(foreign); !page.Reset || len(page.Items) != 1 {
			t.Errorf("%+v gave %+v", foreign, page)
		}
	}

	for i := range 2 * maxLogItems {
		log.Add(model.Event{Kind: model.EventPrompt, Text: fmt.Sprint(i)})
	}
	if page := log.Page(model.ConversationQuery{After: next.Newer}); !page.Reset || len(page.Items) != maxLogItems || !strings.Contains(page.Note, "no longer kept") {
		t.Errorf("a full log gave %d items, Reset %v and the note %q", len(page.Items), page.Reset, page.Note)
	}
	for range 5 {
		log.Add(model.Event{Kind: model.EventPrompt, Text: strings.Repeat("a", 1<<20)})
	}
	wantEqual(t, "items of the largest size", len(log.Page(model.ConversationQuery{}).Items), 1)
}
