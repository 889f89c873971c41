package codex

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzAScriptShowsTheCommandThatItQuotes(f *testing.F) {
	f.Add("go test ./...", "// first\nconst p = '*** Begin Patch\\n*** Add File: a\\n+x'; /* then */ await tools.apply_patch(p);")
	f.Add("echo \"it's\" `a` $b \\", "await tools.update_plan({plan: [{step: `a`, status: 'completed'},]}); tools.view_image(x)")
	f.Fuzz(func(t *testing.T, command, rest string) {
		if step := scriptStep(rest); step.Call.Name == "" || strings.ContainsAny(step.Text, "\n\x1b") {
			t.Fatalf("%q shows as %+v", rest, step)
		}
		if !utf8.ValidString(command) {
			return
		}
		arguments, _ := json.Marshal(map[string]string{"cmd": command})
		quoted, _ := json.Marshal(command)
		want := callStep("exec_command", arguments)
		calls := scriptCalls("await tools.exec_command({cmd: " + string(quoted) + ",});" + rest)
		if len(calls) == 0 || len(calls) > maxScriptCalls || calls[0].Text != want.Text || calls[0].Call.Input != want.Call.Input {
			t.Fatalf("got %+v, want first %+v", calls, want)
		}
	})
}
