package scene

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// StreamArgs are what an SDK gives Claude Code.
var StreamArgs = []string{"--output-format", "stream-json", "--verbose", "--permission-prompt-tool", "stdio", "--input-format", "stream-json"}

// Editor is a host that speaks the stream protocol with the stand-in in e2e/streamcli.
type Editor struct {
	*Host
	CLI        *Process
	Transcript string
}

// StreamCLI returns the command line of a stand-in that takes the end of its input for a refusal.
func (s *Scene) StreamCLI() []string {
	s.tb.Helper()
	return slices.Concat([]string{s.namedClaude(Build(s.tb, "./e2e/streamcli")), "--blame-user"}, StreamArgs)
}

// Guard returns the command line that runs that stand-in under guard, with these flags.
func (s *Scene) Guard(flags ...string) []string {
	s.tb.Helper()
	return slices.Concat([]string{"agenttui", "guard"}, flags, []string{"--"}, s.StreamCLI())
}

// Guarded starts an editor on [Scene.Guard].
func (s *Scene) Guarded(project string, flags ...string) *Editor {
	s.tb.Helper()
	return s.Editor(project, Hosting{Argv: s.Guard(flags...)})
}

// streamLine is the part of any line from the stand-in that scenarios look at.
type streamLine struct {
	Type    string `json:"type"`
	ID      string `json:"request_id"`
	Request struct {
		Input     struct{ Command string }
		ToolUseID model.ToolUseID `json:"tool_use_id"`
	}
	Response struct {
		Response struct {
			PID        int
			Transcript string
		}
	}
}

// Editor starts a host, and waits until the stand-in has answered its greeting.
func (s *Scene) Editor(project string, hosting Hosting) *Editor {
	s.tb.Helper()
	e := &Editor{Host: s.Host(project, hosting).Listen()}
	e.Send(`{"type":"control_request","request_id":"hello","request":{"subtype":"initialize"}}` + "\n")
	hello := e.await("the greeting", func(line streamLine) bool { return line.Type == "control_response" }).Response.Response
	e.CLI, e.Transcript = s.Process(hello.PID), hello.Transcript
	return e
}

func (e *Editor) await(what string, ok func(streamLine) bool) (found streamLine) {
	e.scene.tb.Helper()
	e.scene.Eventually(func() error {
		received := e.Received()
		for text := range strings.Lines(received) {
			if found = (streamLine{}); json.Unmarshal([]byte(text), &found) == nil && ok(found) {
				return nil
			}
		}
		return fmt.Errorf("want %s, have received:\n%.4000s\n%s", what, received, e.Output().Stderr)
	})
	return found
}

// Prompt begins a turn with these steps, which e2e/streamcli describes.
func (e *Editor) Prompt(steps ...string) *Editor {
	e.scene.tb.Helper()
	content, _ := json.Marshal(strings.Join(steps, "\n")) // strings always encode
	e.Send(fmt.Sprintf(`{"type":"user","message":{"role":"user","content":%s}}`+"\n", content))
	return e
}

// Interrupt stops the turn.
func (e *Editor) Interrupt() {
	e.scene.tb.Helper()
	e.Send(`{"type":"control_request","request_id":"stop","request":{"subtype":"interrupt"}}` + "\n")
}

// Results returns what the transcript says of each command that has a result: "ran", or why not.
func (e *Editor) Results() map[string]string {
	e.scene.tb.Helper()
	commands, results := map[string]string{}, map[string]string{}
	for text := range strings.Lines(e.scene.ReadFile(e.Transcript)) {
		var line struct {
			Message struct {
				Content []struct {
					Type, ID, Content string
					Call              string `json:"tool_use_id"`
					Input             struct{ Command string }
				}
			}
		}
		_ = json.Unmarshal([]byte(text), &line) // the last line may be half written
		for _, block := range line.Message.Content {
			if commands[block.ID] = block.Input.Command; block.Type == "tool_result" {
				results[commands[block.Call]] = block.Content
			}
		}
	}
	return results
}

// WantResults waits until the transcript has these results, and no other.
func (e *Editor) WantResults(want map[string]string) {
	e.scene.tb.Helper()
	e.scene.Eventually(func() error {
		have := e.Results()
		return Unless(maps.Equal(have, want), "want results %.2000q, have %.2000q", want, have)
	})
}

// Dialog is a permission request as the editor has it.
type Dialog struct {
	ID        string
	ToolUseID model.ToolUseID
	editor    *Editor
}

// Dialog waits until the editor is asked about this command. A call to one of its hooks has none.
func (e *Editor) Dialog(command string) Dialog {
	e.scene.tb.Helper()
	line := e.await(fmt.Sprintf("a request for %.200q", command), func(line streamLine) bool {
		return line.Type == "control_request" && line.Request.Input.Command == command
	})
	return Dialog{ID: line.ID, ToolUseID: line.Request.ToolUseID, editor: e}
}

// Answers that an editor can give, as the members of a control response.
const (
	EditorAllows = `"subtype":"success","response":{"behavior":"allow","updatedInput":{}}`
	EditorDenies = `"subtype":"success","response":{"behavior":"deny","message":"Denied in the editor"}`
)

// Line returns the line that gives this answer.
func (d Dialog) Line(answer string) string {
	return fmt.Sprintf(`{"type":"control_response","response":{"request_id":%q,%s}}`+"\n", d.ID, answer)
}

// Answer answers in the editor.
func (d Dialog) Answer(answer string) {
	d.editor.scene.tb.Helper()
	d.editor.Send(d.Line(answer))
}

// WantClosed waits until the editor is told to stop asking.
func (d Dialog) WantClosed() {
	d.editor.scene.tb.Helper()
	d.editor.await("the cancellation of "+d.ID, func(line streamLine) bool { return line.Type == "control_cancel_request" && line.ID == d.ID })
}

// WantAsked waits for an open request to run this command, on any row. Of the
// call's methods, only those that concern the bridge work.
func (s *Scene) WantAsked(command string) *Call {
	s.tb.Helper()
	call := &Call{scene: s}
	s.WantRow("a request for "+command, func(row model.Session) bool {
		return slices.ContainsFunc(row.Requests, func(request model.Request) bool {
			call.Request = request
			return request.Summary == "Bash: "+command && request.Answerable
		})
	})
	return call
}
