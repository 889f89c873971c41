package e2e_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/model"
)

func TestWrongUsageExits64(t *testing.T) {
	t.Parallel()
	s := scene.New(t)
	for _, line := range []string{"lss", "ls --bogus", "ls extra", "approve", "deny", "approve a b --command ls", "purge", "bridge start", "log --outcome refused", "log --since soon", "run", "guard", "acp", "audit"} {
		if output := s.Run(append([]string{"agenttui"}, strings.Fields(line)...)...); output.Code != 64 || output.Stderr == "" {
			t.Errorf("%q gave %+v", line, output)
		}
	}
}

func TestLogFiltersAndWorksWithTheBridgeDown(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	billing, docs := s.Claude("billing").Prompt("ship it"), s.Claude("docs").Prompt("write it")
	build := billing.Asks("make build").Approve().WantDelivered()
	docs.Asks("make docs").Deny("--reason", "not now").WantDelivered()
	s.MustFail("already ended: approved", "agenttui", "deny", string(build.Request.ID[:6]))

	s.Must("agenttui", "bridge", "stop")
	s.MustFail("No bridge is running", "agenttui", "ls")
	for flags, want := range map[string]string{
		"--since 1h":                   "make build,make docs",
		"--since 2999-01-01":           "",
		"--outcome denied,expired":     "make docs",
		"--session " + billing.Short(): "make build",
		"--last 1":                     "make docs",
	} {
		var got []string
		for _, record := range s.Log(append(strings.Fields(flags), "--full")...) {
			got = append(got, record.Input.Command)
		}
		if strings.Join(got, ",") != want {
			t.Errorf("log %s gives %q, want %q", flags, got, want)
		}
	}
	if text := s.Must("agenttui", "log"); !strings.Contains(text, "denied by script") || !strings.Contains(text, "reason: not now") {
		t.Errorf("the log reads:\n%s", text)
	}
}

func TestCommandsForScriptsKeepForeignTextInert(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	watch := s.Start("agenttui", "watch", "--json")
	s.Claude("docs").Prompt("write it")
	build := s.Claude("billing#(id)").Prompt("ship it").Asks("make \x1b]0;title\a\u009b2J\u202e #(id)")

	if status := s.Must("agenttui", "status"); strings.TrimSpace(status) != "1 needs attention, 1 working" {
		t.Errorf("status is %q", status)
	}
	printed := s.Must("agenttui", "ls") + s.Must("agenttui", "ls", "--json") + s.Must("agenttui", "__complete", "approve", "")
	build.Approve().WantDelivered()
	printed += s.Must("agenttui", "log", "--full") + s.Must("agenttui", "log", "--full", "--json")
	s.Eventually(func() error {
		for line := range strings.Lines(watch.Output().Stdout) {
			var update model.Update
			if json.Unmarshal([]byte(line), &update) == nil && len(update.Records) > 0 {
				return nil
			}
		}
		return scene.Unless(false, "watch has printed no record: %+v", watch.Output())
	})
	if printed += watch.Output().Stdout; strings.ContainsAny(printed, "\x1b\a\u009b\u202e") || !strings.Contains(printed, "<U+001B>") {
		t.Errorf("the commands printed %q", printed)
	}
}
