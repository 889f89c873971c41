package ui

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"
	"github.com/muesli/termenv"
	"pgregory.net/rapid"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/bars"
	"github.com/agenttui/agenttui/ui/internal/paint"
)

var rewrite = flag.Bool("update", false, "rewrite the golden screens and docs/keys.md")

// busyScreen has something in every section and view.
func busyScreen(t *testing.T, width, height int, options Options) *harness {
	t.Helper()
	h := newHarness(t, width, height, options).asks("billing", grantable).wait(time.Second)
	h.asks("auth", edit).wait(time.Second).asks("plugin", unknown).asks("docs", questions).asks("infra", plan)
	done := h.session("search", model.StateDone, "Done: index rebuilt")
	done.Message, done.Topic = "index rebuilt", "Rebuild the index"
	dead := h.asking("", "legacy", unknown)
	dead.State, dead.Section, dead.Alive, dead.Reason = model.StateQuarantined, model.SectionQuarantine, false, "its process died with a request open"
	dead.Last, dead.Requests = &dead.Requests[0], nil
	h.put(done, dead, h.session("api", model.StateWorking, "Edit: router.go"), h.session("web", model.StateWorking, "Bash: npm test"), h.session("notes", model.StateIdle, ""))

	bridge := h.bridges[""]
	for i, ending := range []model.Ending{
		{Outcome: model.TransportLost, Actor: model.ActorBridge},
		{Outcome: model.Denied, Actor: model.ActorReaper},
		{Outcome: model.Denied, Actor: model.ActorUser, Via: model.ViaDashboard, Reason: "use the release target"},
	} {
		id := model.RequestID(fmt.Sprint("r", i))
		bridge.Edit(func() {
			bridge.Details[id] = bash("make build")
			bridge.History = append(bridge.History, model.Record{
				Time: epoch.Add(time.Duration(i-3) * time.Hour), Agent: "claude", Request: id, Title: "billing", Tool: "Bash", Summary: "Bash: make build", Ending: ending,
			})
		})
	}
	return h.wait(10 * time.Second)
}

// everyScreen lists the keys that lead from busyScreen to each thing that can be drawn.
var everyScreen = []string{"", "A", "D", "p", "o", "?", "/ i", "j", "j j a", "j j j a", "j j j a enter 4", "j j j o a", "j j j j a", "G", "G i", "L", "L j j j j j", "2", "2 i", "3", "u", ":", ": de", "o :", "!"}

func TestGoldenScreens(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		width, height int
		keys          string
	}{
		"sessions-120": {120, 32, ""}, "edit-80": {80, 24, "j"}, "sessions-40": {40, 12, ""},
		"always-80": {80, 24, "A"}, "quarantine-80": {80, 24, "2"}, "history-120": {120, 20, "3"},
	} {
		got := busyScreen(t, test.width, test.height, Options{}).tap(strings.Fields(test.keys)...).screen() + "\n"
		wantFile(t, filepath.Join("testdata", name+".txt"), got)
	}
}

// wantFile compares a text with a file, which -update rewrites first.
func wantFile(t *testing.T, path, got string) {
	t.Helper()
	if *rewrite {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
		t.Errorf("%s: %v (-want +got; -update accepts it):\n%s", path, err, diff)
	}
}

func overflow(h *harness) error {
	lines := strings.Split(h.View(), "\n")
	if len(lines) > h.height || h.width >= bars.MinWidth && h.height >= bars.MinHeight && len(lines) != h.height {
		return fmt.Errorf("%d lines at %dx%d:\n%s", len(lines), h.width, h.height, h.screen())
	}
	for _, line := range lines {
		if ansi.StringWidth(line) > h.width {
			return fmt.Errorf("at %dx%d this overflows: %s", h.width, h.height, ansi.Strip(line))
		}
	}
	return nil
}

func TestNoLineOverflows(t *testing.T) {
	t.Parallel()
	for _, keys := range everyScreen {
		t.Run(keys, func(t *testing.T) {
			t.Parallel()
			h := busyScreen(t, 80, 24, Options{Label: "demo"})
			h.put(h.session("修理🛠️🇯🇵👩‍👩‍👧"+strings.Repeat("漢", 40), model.StateWorking, strings.Repeat("👍🏽字", 60))).tap(strings.Fields(keys)...)
			// Each pass sweeps every width while the height cycles; the last has a banner.
			for pass, heights := range [][2]int{{7, 8}, {12, 37}, {9, 17}} {
				if pass == 2 {
					h.lose("")
				}
				for width := 1; width <= 210; width++ {
					if err := overflow(h.resize(width, heights[0]+width%heights[1])); err != nil {
						t.Fatal(err)
					}
				}
			}
		})
	}
}

func TestASCIIAndNoColour(t *testing.T) {
	t.Parallel()
	colour := regexp.MustCompile("\x1b\\[[0-9;]*[0-9]{2}")
	for _, keys := range everyScreen {
		h := busyScreen(t, 100, 30, Options{})
		h.env.Theme = paint.NewTheme(paint.Look{Profile: termenv.Ascii, ASCII: true})
		frame := h.resize(110, 30).tap(strings.Fields(keys)...).View()
		if colour.MatchString(frame) || strings.ContainsFunc(frame, func(r rune) bool { return r >= utf8.RuneSelf }) {
			t.Errorf("after %q:\n%q", keys, frame)
		}
	}
}

// hostile is text made of what could take over a terminal. Its only colour is 31.
func hostile() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.OneOf(
		rapid.SampledFrom([]string{
			"\x1b", "\x1b[2J", "\x1b[31m", "\x1b]52;c;eA==\a", "\x1bP", "\x1b\\", "\x9b", "\u009b", "\r", "\n", "\b", "\x00", "\t",
			"\u202e", "\u200b", "\u2028", "漢", "🛠️", "\u0301", " ", "`", "- ", "$(", "'", "@@ -1 +1 @@\n",
		}),
		rapid.String(),
	), 1, 6), func(parts []string) string { return strings.Join(parts, "") })
}

func TestForeignTextPutsNoControlOnTheTerminal(t *testing.T) {
	t.Parallel()
	ours := regexp.MustCompile("\x1b\\[[0-9;]*m|\n")
	h := newHarness(t, 120, 40, Options{})
	bridge := h.bridges[""]
	var work model.Work
	bridge.Routes.HandleFunc("GET /v1/sessions/{session}/work", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(work) })
	rapid.Check(t, func(t *rapid.T) {
		x := hostile().Draw(t, "text")
		content := model.Content{
			Tool: "T" + x, Cwd: "/" + x, Subject: x + "s", Description: x, Command: x, Text: x, Patch: x, File: &model.FileChange{Path: x, Body: &x},
			Fields: []model.Field{{Label: x, Value: x}}, Grants: []model.Grant{{Allows: x, Stored: x}},
		}
		if rapid.Bool().Draw(t, "question") {
			content.Questions = []model.Question{{Text: x, Header: x, Options: []model.Option{{Label: x, Description: x}}}}
		}
		asking := h.asking("", "r", model.Detail{Content: content, DiffNote: x, Warnings: []string{x}, Payload: []byte(x)})
		asking.Requests[0].Subagent, asking.Requests[0].Summary = x, x
		asking.Requests = append(asking.Requests, model.Request{ID: "blocked", Tool: x, Blocked: x})
		sessions := []model.Session{asking, h.session(x, model.StateDone, x), h.session("q"+x, model.StateQuarantined, x)}
		for i := range sessions {
			s := &sessions[i]
			s.Agent, s.Title, s.Summary, s.Reason, s.Cwd, s.Branch, s.Worktree = model.Agent(x), x, x, x+"r", x, x, x
			s.Topic, s.Message, s.Mode, s.Program, s.Pane.Address = x, x, x, x, x
			s.Usage, s.Entrypoint, s.Repeats = &model.Usage{Model: x}, x, 3
		}
		bridge.Edit(func() {
			work = model.Work{
				Prompt: x + "p", Reply: x, Notes: []string{x}, Tasks: []model.Task{{Text: x}},
				Calls: []model.ToolCall{{Name: x, Subject: x, Result: model.Result(x)}}, Files: []model.FileDiff{{Path: x, OldPath: x, Note: x}},
			}
			bridge.Preview = []string{strings.ReplaceAll(x, "\x1b[31m", "")} // a preview keeps colour, and only that
			bridge.History = []model.Record{{
				Request: "r", Title: x, Tool: x, Summary: x, Subagent: x, Correction: x, Cwd: x, Branch: x, Session: model.SessionID(x), Granted: content.Grants,
				Ending: model.Ending{Outcome: model.Outcome(x), Actor: model.Actor(x), Reason: x, Choices: [][]string{{x}}},
			}}
		})
		sessions = append(sessions, model.Session{ID: "later", State: model.State(x), Section: model.Section(x)})
		h.update("", model.Update{Reset: true}).update("", model.Update{Sessions: sessions, Problems: []model.Problem{{Text: x}}}).resize(rapid.IntRange(bars.MinWidth, 160).Draw(t, "width"), 50)

		check := func() {
			rest := ours.ReplaceAllString(h.View(), "")
			isControl := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }
			if !utf8.ValidString(rest) || strings.ContainsFunc(rest, isControl) || strings.Contains(h.View(), "\x1b[31m") {
				t.Fatalf("foreign text reached the terminal: %q", h.View())
			}
			if err := overflow(h); err != nil {
				t.Fatal(err)
			}
		}
		opener := map[bool]string{true: "A", false: "a"}[content.Questions == nil]
		for _, key := range []string{"1", opener, "esc", "i", "tab", "d", "j", "i", "i", "p", "esc", "r", "x" + x, "esc", "2", "3", ":", "x" + x, "esc", "!", "esc"} {
			h.time = h.time.Add(2 * time.Second)
			h.hit(key)
			check()
		}
		h.send(h.arrival("", model.Update{}, errors.New(x)))
		check()
	})
}
