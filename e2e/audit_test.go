package e2e_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

type finding struct {
	Transcript string          `json:"transcript"`
	Line       int             `json:"line"`
	Session    model.SessionID `json:"session"`
	ToolUseID  model.ToolUseID `json:"tool_use_id"`
	Verdict    string          `json:"verdict"`
}

// wantVerdict waits until an audit of path finds one refusal, with this verdict.
func wantVerdict(s *scene.Scene, path, verdict string) (found finding) {
	s.Eventually(func() error {
		out := s.Must("agenttui", "audit", "--json", path)
		err := json.Unmarshal([]byte(out), &found)
		return scene.Unless(err == nil && found.Verdict == verdict, "want one %s refusal, have %q", verdict, out)
	})
	return found
}

func TestAuditCannotVerifyARefusalInThePane(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	billing := s.Claude("billing").Prompt("ship it")
	push := billing.Asks("git push").RefuseInPane()
	s.WantRecord("the request's end", func(r model.Record) bool { return r.Summary == "Bash: git push" })

	found := wantVerdict(s, filepath.Join(s.Home, ".claude", "projects"), "unverified")
	if found.Transcript != billing.Status().Transcript || found.Session != billing.ID() || string(found.ToolUseID) != push.ID {
		t.Fatalf("found %+v", found)
	}
	if line := strings.Split(s.ReadFile(found.Transcript), "\n")[found.Line-1]; !strings.Contains(line, refusalInTheUI) {
		t.Errorf("line %d is %s", found.Line, line)
	}
}

func TestAuditConfirmsWhatGuardSawTheHostDo(t *testing.T) {
	t.Parallel()
	s, _ := bridged(t)
	editor := s.Guarded("billing").Prompt("git push")
	editor.Dialog("git push")
	editor.Interrupt()
	wantVerdict(s, editor.Transcript, "confirmed")
}

func TestAuditContradictsARefusalWhenTheHostWasLost(t *testing.T) {
	t.Parallel()
	s, bridge := bridged(t)
	editor := s.Guarded("billing").Prompt("git push")
	s.WantAsked("git push")
	editor.Kill()
	editor.WantResults(toolResults{"git push": transportShut})
	record := wantGuardRecord(t, s, "git push", model.TransportLost, model.HostLost)
	if out := s.Must("agenttui", "audit", editor.Transcript); out != "" {
		t.Fatalf("a failure was taken for a refusal: %s", out)
	}
	bridge.Kill()

	// This is what a version that blames the user, whatever guard tells it, would have written.
	blaming := strings.ReplaceAll(s.ReadFile(editor.Transcript), transportShut, falseRefusal) + `{"type":"user","mess`
	s.WriteFile(editor.Transcript, blaming)
	found := wantVerdict(s, editor.Transcript, "contradicted")

	out := s.Run("agenttui", "audit", "missing.jsonl", editor.Transcript)
	want := fmt.Sprintf("contradicted  %s:%d  %s  guard lost the host before it answered\n", editor.Transcript, found.Line, record.ToolUseID)
	if out.Code != 1 || out.Stdout != want || !strings.Contains(out.Stderr, "1 line skipped") || !strings.Contains(out.Stderr, "missing.jsonl") {
		t.Errorf("got %+v", out)
	}
	if s.ReadFile(editor.Transcript) != blaming {
		t.Error("the transcript was changed")
	}
}
