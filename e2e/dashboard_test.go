package e2e_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestEveryKindOfRequestIsSettledFromTheKeyboard(t *testing.T) {
	t.Parallel()
	const (
		rule    = `{"type":"addRules","rules":[{"toolName":"Bash","ruleContent":"npm test"}],"behavior":"allow","destination":"localSettings"}`
		newMode = `{"type":"setMode","mode":"acceptEdits","destination":"session"}`
		choices = `{"questions":[
			{"question":"Which store?","header":"Store","multiSelect":false,"options":[{"label":"SQLite"},{"label":"Postgres"}]},
			{"question":"Which extras?","header":"Extras","multiSelect":true,"options":[{"label":"Tests"},{"label":"Docs"}]}]}`
	)
	s := scene.Ready(t)
	file := filepath.Join(s.Project("edit"), "main.go")
	s.WriteFile(file, "package main\n\nconst retries = 1\n")
	use := func(tool, input string) steer.Use {
		return steer.Use{Tool: tool, Input: json.RawMessage(input), Ask: true}
	}
	offering := scene.Bash("npm test")
	offering.Suggestions = json.RawMessage("[" + rule + "," + newMode + "]")

	// In the order that they come up. A step is text to wait for, and then a key or a line to type.
	type step struct{ shows, key, line string }
	requests := []struct {
		project     string
		use         steer.Use
		steps       []step
		want, never string
	}{
		{"shell", scene.Bash("sudo make install"), []step{{"⚠", "a", ""}, {"again to approve", "a", ""}}, `{"behavior":"allow"`, "updatedPermissions"},
		{"always", offering, []step{{"$ npm test", "A", ""}, {"settings.local.json", "A", ""}}, `"ruleContent":"npm test"`, "setMode"},
		{
			"edit", use("Edit", fmt.Sprintf(`{"file_path":%q,"old_string":"= 1","new_string":"= 3"}`, file)),
			[]step{{"3 +const retries = 3", "D", ""}, {"Deny with a reason", "", "make it five"}}, `"message":"Denied by the user in agenttui: make it five"`, "interrupt",
		},
		{"fetch", use("WebFetch", `{"url":"https://example.com/a","prompt":"sum it up"}`), []step{{"sum it up", "S", ""}}, `"interrupt":true`, "allow"},
		{"tracker", use("mcp__tracker__close", `{"ticket":"T-19"}`), []step{{"ticket  T-19", "d", ""}}, `"behavior":"deny"`, "interrupt"},
		{"odd", use("", `{"op":7}`), []step{{"put into words", "a", ""}, {`"op": 7`, "a", ""}}, `"behavior":"allow"`, "deny"},
		{
			"options", use("AskUserQuestion", choices),
			[]step{{"○ SQLite", "a", ""}, {"1 of 2", "2", ""}, {"● Postgres", "Enter", ""}, {"2 of 2", "1", ""}, {"[x] Tests", "2", ""}, {"[x] Docs", "Enter", ""}},
			`"Which extras?":"Tests, Docs","Which store?":"Postgres"`, "deny",
		},
		{
			"words", use("AskUserQuestion", `{"questions":[{"question":"Which name?","options":[{"label":"Ada"}]}]}`),
			[]step{{"○ Ada", "a", ""}, {"your own words", "Down", ""}, {"● Other", "", "Grace"}}, `"Which name?":"Grace"`, "deny",
		},
		{"plan", use("ExitPlanMode", `{"plan":"Round once"}`), []step{{"a read plan", "a", ""}, {"again to approve", "a", ""}}, `"updatedInput":{"plan":"Round once"}`, "setMode"},
		{"replan", use("ExitPlanMode", `{"plan":"Rewrite it all"}`), []step{{"│ Rewrite it all", "D", ""}, {"feedback", "", "keep the parser"}}, `keep the parser"`, "allow"},
	}
	calls := make([]*scene.Call, len(requests))
	for i, request := range requests {
		calls[i] = s.Claude(request.project).Prompt("go on").Use(request.use).WantRequest()
	}

	dashboard := s.Dashboard(120, 40).WantText("Needs attention (10)")
	for i, request := range requests {
		for _, step := range request.steps {
			if dashboard.WantText(step.shows); step.line != "" {
				dashboard.Enter(step.line)
			} else {
				dashboard.Decide(step.key)
			}
		}
		calls[i].WantDecision()
		if reply := calls[i].State().Hooks[0].Stdout; !strings.Contains(reply, request.want) || strings.Contains(reply, request.never) {
			t.Errorf("%s: want %s and no %s in %s", request.project, request.want, request.never, reply)
		}
	}
	dashboard.Decide("3").WantText("History (10)", "approved by you", "denied by you")
}

// twoRequests returns a dashboard that has shown the first of them for long enough.
func twoRequests(s *scene.Scene) (dashboard *scene.Pane, first, second *scene.Call) {
	first = s.Claude("billing").Prompt("ship it").Asks("make build")
	second = s.Claude("archive").Prompt("tidy up").Asks("make purge")
	return s.Dashboard(120, 30).WantText("$ make build").Decide("g"), first, second
}

func wantOpenThroughout(s *scene.Scene, call *scene.Call) {
	s.Throughout(time.Second, func() error { return scene.Unless(call.State().Decision == nil, "a request was decided") })
	call.WantHeld()
}

func TestAHeldKeyDecidesOneRequest(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	dashboard, first, second := twoRequests(s)
	keyboard := dashboard.Attach()
	dashboard.Decide("g")

	// The sleeps are the keyboard's: its delay, and then its repeats.
	time.Sleep(500 * time.Millisecond)
	keyboard.Type("a")
	time.Sleep(700 * time.Millisecond)
	for range 50 {
		keyboard.Type("a")
		time.Sleep(30 * time.Millisecond)
	}

	first.WantOutcome(model.Approved, model.ActorUser)
	dashboard.WantText("$ make purge", "Ignored")
	wantOpenThroughout(s, second)
	dashboard.Decide("a")
	second.WantOutcome(model.Approved, model.ActorUser)
}

func TestPastedAndFilteredTextDecidesNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	dashboard, first, second := twoRequests(s)

	dashboard.Paste("a").WantText("Ignored")
	wantOpenThroughout(s, first)
	dashboard.Type("a a\ra d x q " + strings.Repeat("a ", 300))
	wantOpenThroughout(s, first)

	// The notice goes only once the last of that text has been read, and ignored.
	dashboard.WantNoText("Ignored").Press("/").WantText("esc clear")
	third := s.Claude("catalog").Prompt("load it").Asks("make data")
	dashboard.Decide("d").Decide("a").Press("t").WantText("/ dat", "$ make data") // "da" can be part of an id
	wantOpenThroughout(s, third)
	first.WantHeld()
	second.WantHeld()
}

func TestALongCommandIsNotApprovedByOneKey(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	padded := s.Claude("billing").Prompt("ship it").Asks("echo harmless" + strings.Repeat("\n", 201) + "touch the-last-line")
	dashboard := s.Dashboard(80, 24).WantText("$ echo harmless", "more lines hidden")
	const lastLine = "│   touch the-last-line"

	dashboard.WantNoText(lastLine).Type(strings.Repeat("\x04", 40)).WantText("Show details")
	dashboard.Decide("a").WantText("$ echo harmless", "200 blank lines", lastLine)
	wantOpenThroughout(s, padded)
	dashboard.Decide("a")
	padded.WantOutcome(model.Approved, model.ActorUser)
}

func TestEmojiTitlesNeverMoveTheHeader(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	titles := []string{"🛠️🛠️🛠️ tools", "漢字のプロジェクト", "🇯🇵🇧🇷 flags", "👩‍👩‍👧‍👦👩‍💻 joined", "👍🏽❤️‍🔥 tones"}
	for _, title := range titles {
		s.Claude(title).Prompt(strings.Repeat(title, 30))
	}
	for _, width := range []int{40, 80, 200} {
		dashboard := s.Dashboard(width, 14).WantText("Working (5)")
		for range titles {
			dashboard.WantScreen("an intact frame", func(screen string) bool {
				lines := strings.Split(strings.TrimRight(screen, "\n"), "\n")
				last := len(lines) - 1
				framed := strings.HasSuffix(lines[last-1], "╯") && strings.HasSuffix(lines[last-2], "│") // five rows make a narrow screen dense
				return len(lines) == 14 && strings.Contains(lines[0], "● connected") && strings.Contains(lines[last], "? help") &&
					(framed || width < 100) && strings.Count(screen, "▌") == 1
			})
			dashboard.Press("j")
		}
		dashboard.WantText("tones · claude")
		if joined := dashboard.Do("capture-pane", "-p", "-J"); strings.Count(joined, "\n") != 13 {
			t.Errorf("at %d columns a line wrapped:\n%s", width, joined)
		}
	}
}

func TestPreviewReplyAndJump(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	pane := s.Tmux().Window("billing")
	claude := pane.Enter("echo before-the-agent").Claude("claude").Prompt("ship it").Stop("All shipped")
	dashboard := s.Dashboard(120, 40).WantText("All shipped").Decide("i").WantText("terminal · the agent runs there")
	keyboard := dashboard.Attach()

	dashboard.Decide("p").WantText("Preview", "before-the-agent")
	dashboard.Decide("r").WantText("Message to billing").Enter("now tag it")
	claude.WantPrompts("ship it", "now tag it")
	dashboard.WantText("Sent the message to billing").Decide("Enter")
	keyboard.WantPane(pane)
}
