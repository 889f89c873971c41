package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func wantDoctorLines(s *scene.Scene, lines ...string) {
	s.Eventually(func() error {
		shown := s.Run("agenttui", "doctor").Stdout
		for _, line := range lines {
			if !strings.Contains(shown, line) {
				return fmt.Errorf("doctor does not say %q:\n%s", line, shown)
			}
		}
		return nil
	})
}

func TestWhatAnAdapterDoesNotKnowIsCountedByVersionAndChangesNoRow(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	s.Setenv(steer.EnvVersion, "2.1.330")
	claude := s.Claude("billing").Prompt("go")
	claude.Runs("make").Finish("ok")
	wantDiagnosis(t, s, "drift", "ok")

	send := func(members string) {
		claude.Send("PreToolUse", fmt.Appendf(nil, `{"session_id":%q,%s}`, claude.ID(), members))
	}
	send(`"hook_event_name":"PreToolUse","tool_name":"Teleport","tool_input":{}`)
	before := claude.Stop("Built.").WantState(model.StateDone)
	send(`"hook_event_name":"Daydream"`)
	send(`"hook_event_name":"Daydream"`)
	appendLine(t, claude.Status().Transcript, `{"type":"hologram","customTitle":"Wrong"}`)
	appendLine(t, claude.Status().Transcript, `[1, 2`)

	wantDoctorLines(s, "claude 2.1.330: event Daydream ×2", "claude 2.1.330: tool Teleport ×1",
		"claude 2.1.330: transcript type=hologram ×1", "claude 2.1.330: transcript not a JSON object ×1")
	wantDiagnosis(t, s, "drift", "warn", "claude 2.1.330")
	if after := claude.WantState(model.StateDone); after.Summary != before.Summary || after.Topic != before.Topic || len(s.Log()) > 0 {
		t.Errorf("the row was %+v and is %+v", before, after)
	}
}

func TestAnAgentThatGivesNoVersionIsKnownByItsPackage(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pkg := filepath.Join(s.Dir, "lib", "node_modules", "@google", "gemini-cli")
	s.WriteFile(filepath.Join(pkg, "package.json"), `{"name":"@google/gemini-cli","version":"0.61.0"}`)
	s.WriteFile(filepath.Join(pkg, "dist", "index.js"), `echo '{"session_id":"s-1","hook_event_name":"Daydream"}' | agenttui hook gemini; :`)
	must(t, os.Symlink(filepath.Join(pkg, "dist", "index.js"), filepath.Join(s.Bin, "gemini")))

	s.Must("sh", filepath.Join(s.Bin, "gemini"))
	wantDoctorLines(s, "gemini 0.61.0: event Daydream ×1")
}
