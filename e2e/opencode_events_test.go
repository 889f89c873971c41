package e2e_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

// publish has OpenCode give its plugin an event of the main session.
func (o *openCode) publish(kind, fields string) {
	o.t.Helper()
	o.do("replay", fmt.Sprintf(`{"type":%q,"data":{"sessionID":"main",%s}}`, kind, fields))
}

func startFirstOpenCode(t *testing.T) *openCode {
	t.Helper()
	t.Parallel()
	o := startOpenCode(t, scene.Ready(t), "1")
	o.do("prompt", "main", "ship it")
	wantOnlyRow(t, o.Scene, model.StateWorking, "Ship the release")
	return o
}

func TestOpenCodesRecordingsGiveTheRightRowsAndNoDrift(t *testing.T) {
	t.Parallel()
	folder := scene.Shared(t, "captures/opencode/events")
	s := scene.Ready(t)
	recording := recordingsIn(t, s, folder)
	o := startOpenCode(t, s, "1")
	const command = "touch /tmp/cmate-oc-spike-marker.txt && ls -l /tmp/cmate-oc-spike-marker.txt"
	for _, step := range []struct {
		events  string
		state   model.State
		summary string
	}{
		{"server-connected session-created message-updated-user message-part-updated-user-text session-status-busy", model.StateWorking, "Working"},
		{"message-part-updated-tool-pending message-part-updated-tool-running", model.StateWorking, "bash: " + command},
		{"permission-asked server-heartbeat", model.StateApproval, "external_directory: " + command},
		{"permission-replied", model.StateWorking, "bash: " + command},
		{"message-part-updated-tool-completed", model.StateWorking, "Working"},
		{"question-asked", model.StateQuestion, "Which colour do you prefer?"},
		{"question-replied", model.StateWorking, "Working"},
		{"message-part-updated-tool-running", model.StateWorking, "bash: " + command},
		{"message-part-updated-tool-error", model.StateWorking, "Working"},
		{"session-status-idle session-idle session-idle api-event-envelope-message-updated", model.StateDone, "Done"},
		{"session-status-busy session-error session-status-idle session-idle session-idle", model.StateFailed, "Failed: No models loaded. Please load a model"},
	} {
		for name := range strings.FieldsSeq(step.events) {
			o.do("replay", recording(name))
		}
		s.WantRows(fmt.Sprintf("one row, %s with %q, after %s", step.state, step.summary, step.events), func(rows []model.Session) bool {
			return len(rows) == 1 && rows[0].State == step.state && strings.HasPrefix(rows[0].Summary, step.summary)
		})
	}
	o.do("replay", recording("session-deleted"))
	s.WantOnly()
	wantLog(t, s, "external_directory: "+command+" answered_elsewhere agent", "Which colour do you prefer? answered_elsewhere agent")
	wantCounted(t, s)
}

func TestOpenCodeSaysWhyItRetries(t *testing.T) {
	t.Parallel()
	for generation, events := range map[string][2][2]string{
		"1": {{"session.status", `"status":{"type":"retry","message":"Overloaded"}`}, {"session.status", `"status":{"type":"busy"}`}},
		"2": {{"session.retry.scheduled", `"error":{"message":"Overloaded"}`}, {"session.step.started", `"agent":"build"`}},
	} {
		t.Run("version "+generation, func(t *testing.T) {
			t.Parallel()
			o := startOpenCode(t, scene.Ready(t), generation)
			o.do("prompt", "main", "ship it")
			o.publish(events[0][0], events[0][1])
			wantOnlyRow(t, o.Scene, model.StateWorking, "Retrying: Overloaded")
			o.publish(events[1][0], events[1][1])
			wantOnlyRow(t, o.Scene, model.StateWorking, "Ship the release")
			o.do("stop", "main", `529 {"error":{"message":"Overloaded"}}`)
			wantOnlyRow(t, o.Scene, model.StateFailed, "Failed: 529 Overloaded")
			wantCounted(t, o.Scene)
		})
	}
}

func TestOpenCodesSecondIdleEndsNoSecondTurn(t *testing.T) {
	o := startFirstOpenCode(t)
	o.publish("session.error", `"error":{"name":"MessageOutputLengthError","data":{}}`)
	o.publish("session.idle", `"n":1`)
	o.publish("session.idle", `"n":2`)
	wantOnlyRow(t, o.Scene, model.StateFailed, "Failed: MessageOutputLengthError")
	o.publish("session.dreamed", `"n":3`)
	o.do("prompt", "child", "look around") // reports come in order, and this one can be waited for
	wantCounted(t, o.Scene, "event session.dreamed")
	wantOnlyRow(t, o.Scene, model.StateFailed, "Failed: MessageOutputLengthError")
}

func TestOpenCodesQuestionIsShownOnceWhicheverToolAsks(t *testing.T) {
	o := startFirstOpenCode(t)
	const questions = `"questions":[{"question":"Which database?"}]`
	for _, c := range []struct{ tool, ending, after string }{
		{"question", "question.replied", "Ship the release"},
		{"setup_wizard", "question.rejected", "setup_wizard: questions[0].question=Which database?"},
	} {
		o.do("call", "main", c.tool, c.tool, "{"+questions+"}")
		o.publish("question.asked", fmt.Sprintf(`"id":"que_1",%s,"tool":{"callID":%q}`, questions, c.tool))
		wantOnlyRow(t, o.Scene, model.StateQuestion, "Which database?")
		o.publish(c.ending, `"requestID":"que_1"`)
		wantOnlyRow(t, o.Scene, model.StateWorking, c.after)
	}
	wantLog(t, o.Scene, "Which database? answered_elsewhere agent", "Which database? answered_elsewhere agent")
	wantCounted(t, o.Scene)
}

func TestOpenCodesRunningPartShowsACallThatNoHookSaw(t *testing.T) {
	o := startFirstOpenCode(t)
	part := func(status string) {
		o.publish("message.part.updated", fmt.Sprintf(
			`"part":{"type":"tool","tool":"bash","callID":"c1","state":{"status":%q,"input":{"command":"make","workdir":%q}}}`, status, o.Project("archive")))
	}
	part("pending")
	part("running")
	wantOnlyRow(t, o.Scene, model.StateWorking, "bash: make")
	part("completed")
	wantOnlyRow(t, o.Scene, model.StateWorking, "Ship the release")
	wantCounted(t, o.Scene)
}

func TestOpenCodesRequestForAnMCPToolSaysWhatItWouldDo(t *testing.T) {
	forEachOpenCode(t, func(t *testing.T, o *openCode) {
		o.do("call", "main", "c1", "db_query", `{"sql":"drop table rates"}`)
		o.publish("permission.asked", `"id":"per_1","permission":"db_query","patterns":["*"],"tool":{"callID":"c1"}`)
		wantOnlyRow(t, o.Scene, model.StateApproval, "db_query: drop table rates")
		wantCounted(t, o.Scene)
	})
}

func TestWhatOpenCodesPluginDoesNotKnowIsCountedAndChangesNoRow(t *testing.T) {
	o := startFirstOpenCode(t)
	o.do("replay", `{"type":"session.created","properties":{"info":{"id":"unused","version":"1.18.33"}}}`)
	o.do("call", "main", "c1", "teleport", "{}")
	long := "Shipped.\n" + strings.Repeat("word ", 6000) + "Shall I go on?"
	o.do("finish", "main", long)
	o.WantRow("done, with all of its message", func(row model.Session) bool { return row.State == model.StateDone && row.Message == long })

	o.publish("server.heartbeat", `"n":1`)
	o.publish("session.dreamed", `"n":1`)
	o.publish("constructor", `"n":1`)
	o.publish("session.status", `"status":{"type":"paused"}`)
	o.publish("session.status", `"status":null`)
	o.publish("permission.asked", `"permission":"bash"`)
	o.publish("message.part.updated", `"part":{"type":"hologram"}`)
	o.publish("message.part.updated", `"part":{"type":"tool","state":{"status":"a whole sentence"}}`)
	o.do("replay", "null")
	o.do("prompt", "child", "look around") // a report that takes them along, and leaves the row alone
	wantCounted(t, o.Scene,
		"1.18.33 event (no name)",
		"1.18.33 event constructor",
		"1.18.33 event message.part.updated status=(no name)",
		"1.18.33 event message.part.updated type=hologram",
		"1.18.33 event permission.asked (of another shape)",
		"1.18.33 event session.dreamed",
		"1.18.33 event session.status (of another shape)",
		"1.18.33 event session.status type=paused",
		"1.18.33 tool teleport",
	)
	o.WantRows("the row as it was", func(rows []model.Session) bool {
		return len(rows) == 1 && rows[0].State == model.StateDone && rows[0].Message == long
	})
}

func TestOnlyATypedPromptLiftsOpenCodesQuarantine(t *testing.T) {
	forEachOpenCode(t, func(t *testing.T, o *openCode) {
		o.Must("agenttui", "quarantine", "main")
		o.do("prompt", "main", "<system-reminder>The task has finished.</system-reminder>")
		o.do("prompt", "child", "look around")
		o.do("call", "main", "c1", "teleport", "{}") // reports come in order, and this one can be waited for
		wantCounted(t, o.Scene, "tool teleport")
		o.WantSection(model.SectionQuarantine, "billing")
		o.do("prompt", "main", "go on")
		wantOnlyRow(t, o.Scene, model.StateWorking, "Ship the release")
	})
}
