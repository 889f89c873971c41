package scene

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// ACP is `agenttui acp` between an editor and an agent. The scenario speaks for both.
type ACP struct {
	Editor *Host

	says  *os.File
	heard string
}

// ACP starts the proxy for an agent named goose, in a project's folder. The agent first runs these lines of shell.
func (s *Scene) ACP(project string, first ...string) *ACP {
	s.tb.Helper()
	base := filepath.Join(s.Dir, fmt.Sprint("acp", s.next()))
	s.check(syscall.Mkfifo(base+".says", 0o600))
	says, err := os.OpenFile(base+".says", os.O_RDWR, 0)
	s.check(err)
	s.tb.Cleanup(func() { says.Close() })
	s.WriteFile(base+".heard", "")
	script := strings.Join(append(first, `cat "$0.says" & exec cat >"$0.heard"`), "\n")
	editor := s.Host(project, Hosting{Argv: []string{"agenttui", "acp", "--agent", "goose", "--", "sh", "-c", script, base}})
	return &ACP{Editor: editor.Listen(), says: says, heard: base + ".heard"}
}

// EditorSays sends a line, and waits until the agent has it.
func (a *ACP) EditorSays(line string) {
	a.Editor.scene.tb.Helper()
	a.Editor.Send(line + "\n")
	a.WantHeard(line + "\n")
}

// AgentSays sends a line, and waits until the editor has it.
func (a *ACP) AgentSays(line string) {
	a.Editor.scene.tb.Helper()
	_, err := io.WriteString(a.says, line+"\n")
	a.Editor.scene.check(err)
	a.Editor.WantReceived(line + "\n")
}

// Heard returns all that the agent has been sent.
func (a *ACP) Heard() string { return a.Editor.scene.ReadFile(a.heard) }

// WantHeard waits until the agent has been sent this text.
func (a *ACP) WantHeard(text string) {
	a.Editor.scene.tb.Helper()
	a.Editor.scene.Eventually(func() error {
		heard := a.Heard()
		return Unless(strings.Contains(heard, text), "want %.200q, the agent has heard:\n%.4000s", text, heard)
	})
}

// Prompt opens a session in a project's folder, and begins its turn. The prompt's id is the session's.
func (a *ACP) Prompt(session, project, text string) {
	s := a.Editor.scene
	s.tb.Helper()
	a.EditorSays(fmt.Sprintf(`{"id":"new %s","method":"session/new","params":{"cwd":%q,"mcpServers":[]}}`, session, s.Project(project)))
	a.AgentSays(fmt.Sprintf(`{"id":"new %s","result":{"sessionId":%[1]q}}`, session))
	a.EditorSays(fmt.Sprintf(`{"id":%q,"method":"session/prompt","params":{"sessionId":%[1]q,"prompt":[{"type":"text","text":%q}]}}`, session, text))
}

// Updates sends an update of some kind, with these other members.
func (a *ACP) Updates(session, kind, members string) {
	a.Editor.scene.tb.Helper()
	a.AgentSays(fmt.Sprintf(`{"method":"session/update","params":{"sessionId":%q,"update":{"sessionUpdate":%q,%s}}}`, session, kind, members))
}

// Asks announces a call with these members, and then asks for it by its id alone. The options are always, yes and no.
func (a *ACP) Asks(session string, id int, members string) {
	a.Editor.scene.tb.Helper()
	a.Updates(session, "tool_call", fmt.Sprintf(`"toolCallId":"t%d",%s`, id, members))
	a.AgentSays(fmt.Sprintf(`{"id":%d,"method":"session/request_permission","params":{"sessionId":%q,"toolCall":{"toolCallId":"t%[1]d"},"options":[`+
		`{"optionId":"always","name":"Always","kind":"allow_always"},{"optionId":"yes","name":"Yes","kind":"allow_once"},{"optionId":"no","name":"No","kind":"reject_once"}]}}`, id, session))
}
