package ui

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/store"
)

// spy is a command whose popup only notes the title of each session that it ran for.
type spy struct{ ran []string }

func (s *spy) command(name string, keys ...string) Command {
	return Command{
		Name: name, Keys: keys,
		Expand: func(session model.Session) (argv, env []string, err error) {
			return []string{"/bin/echo", session.Title}, nil, nil
		},
		Popup: func(_ context.Context, _ string, argv, _ []string) error {
			s.ran = append(s.ran, argv[1])
			return nil
		},
	}
}

func (s *spy) want(h *harness, titles ...string) {
	h.tb.Helper()
	if !slices.Equal(s.ran, titles) {
		h.tb.Fatalf("it ran for %q, want %q:\n%s", s.ran, titles, h.screen())
	}
}

func (h *harness) inFolder(title string) model.Session {
	session := h.session(title, model.StateWorking, "Working")
	session.Cwd = h.tb.TempDir()
	return session
}

func withCommands(t *testing.T, commands ...Command) *harness {
	t.Helper()
	h := newHarness(t, 120, 30, Options{Commands: commands})
	return h.put(h.inFolder("billing"), h.inFolder("shop"))
}

func TestACommandRunsByKeyAndPaletteWhereverASessionIsSelected(t *testing.T) {
	t.Parallel()
	var s spy
	h := withCommands(t, s.command("Tig", "T"), s.command("pr"), s.command("review"))
	h.tap("T", "j", "c", "T", "esc", "v", "T", "esc")
	s.want(h, "billing", "shop", "shop")

	h.tap("k", ":").typeOut("pr").wantText("Run pr").tap("enter")
	h.tap(":").typeOut("review ").typeOut("(y").wantText("review (yours)").tap("enter")
	s.want(h, "billing", "shop", "shop", "billing", "billing")
	h.tap("?", "G").wantText("Your commands", "Run Tig")
}

func TestACommandsKeyGoesThroughTheGuard(t *testing.T) {
	t.Parallel()
	var s spy
	h := withCommands(t, s.command("tig", "T"))
	h.wait(time.Second).typeOut("The").wait(2 * time.Second).wantText("Ignored")
	s.want(h)
}

func TestAConfirmationShowsWhatWillRunAndWaitsToBeRead(t *testing.T) {
	t.Parallel()
	var s spy
	push := s.command("push", "T")
	push.Confirm = true
	h := withCommands(t, push).tap("T").wantText("Run push for billing?", "$ /bin/echo billing").hit("enter").wantText("Ignored").tap("esc")
	s.want(h)
	h.tap("T", "enter")
	s.want(h, "billing")
}

func TestACommandIsOffAndSaysWhy(t *testing.T) {
	t.Parallel()
	for why, arrange := range map[string]func(*harness){
		"No session is selected":                  func(h *harness) { h.tap("5") },
		"That is for one row":                     func(h *harness) { h.tap("space") },
		"The bridge is lost, so commands are off": func(h *harness) { h.lose("") },
		"Cannot run tig: it has no branch":        func(h *harness) { h.update("", model.Update{Reset: true}).put(h.inFolder("loose")) },
		"that session is on devbox": func(h *harness) {
			h.update("", model.Update{Reset: true}).update("devbox", model.Update{Sessions: []model.Session{h.inFolder("far")}})
		},
		"is not there": func(h *harness) {
			h.update("", model.Update{Reset: true}).put(h.session("gone", model.StateWorking, ""))
		},
		"read-only: not yet known": func(h *harness) {
			h.bridges[""].Routes.HandleFunc("/v1/info", func(w http.ResponseWriter, _ *http.Request) {
				_ = json.NewEncoder(w).Encode(bridgeclient.Info{ReadOnly: "not yet known"})
			})
		},
		"read-only: it runs below an agent": func(h *harness) {
			h.send(store.Arrivals{{Client: h.bridges[""].Client, Info: &bridgeclient.Info{ReadOnly: "it runs below an agent"}}})
		},
	} {
		var s spy
		tig := s.command("tig", "T")
		tig.Check = func(session model.Session) error {
			if session.Title == "loose" {
				return errors.New("it has no branch")
			}
			return nil
		}
		h := newHarness(t, 120, 30, Options{Commands: []Command{tig}, Hosts: []Host{{}, {Name: "devbox"}}})
		arrange(h.put(h.inFolder("billing")))
		s.want(h.tap("T").wantText(why))
	}
}

func TestABackgroundCommandEndsInANoticeWithItsLastOutput(t *testing.T) {
	t.Parallel()
	script := func(key, text string) Command {
		return Command{Name: "job " + key, Keys: []string{key}, Background: true, Expand: func(model.Session) (argv, env []string, err error) {
			return []string{"/bin/sh", "-c", text}, []string{"WORD=pushed"}, nil
		}}
	}
	h := withCommands(t, script("T", "echo first; echo $WORD"), script("V", `printf 'one\ntwo\n\n\033[2Jthree\nfour\n' >&2; exit 3`))
	h.tap("T").wantText("job T for billing is done · pushed")
	h.tap("V").wantText("job V for billing failed: /bin/sh: exit status 3 · two · three · four")
}

func TestCommandsFollowAChangeOfOptions(t *testing.T) {
	t.Parallel()
	var s spy
	h := withCommands(t, s.command("tig", "T"))
	next := h.options
	next.Commands = []Command{s.command("tig", "v")} // a later default, which gives way
	h.send(changeMsg{options: next}).wantText("Your command tig takes v from review").tap("T", "v")
	s.want(h, "billing")
	h.tap("?", "G").wantText("Run tig (takes v from review)").tap("esc")

	next.Commands = []Command{s.command("tig", "a")}
	h.send(changeMsg{options: next}).wantText("is also the key of approve").tap("v")
	s.want(h, "billing", "billing")
}

func TestAKeyThatACommandTakesIsToldAtTheStartUnlessItsActionHasAnother(t *testing.T) {
	t.Parallel()
	options := Options{Commands: []Command{new(spy).command("tig", "v")}}
	newHarness(t, 120, 30, options).wantText("tig takes v from review")
	options.Keys = map[string][]string{"review": {"V"}}
	newHarness(t, 120, 30, options).wantNoText("takes")
}

func TestAMistakeInACommandsKeyNamesTheCommand(t *testing.T) {
	t.Parallel()
	keys := map[string][]string{"deny": {"V"}}
	for key, want := range map[string]string{
		"a": `"a" is also the key of approve`, "V": `"V" is also the key of deny`, "Ctrl+G": `"ctrl+g" is also the key of first_one`,
		"ctrl+c": "ctrl+c always quits", "gg": "is not a key", "d": "", "c": "",
	} {
		index, err := CheckCommands([]Command{{Name: "First one", Keys: []string{"ctrl+g"}}, {Name: "second", Keys: []string{key}}}, keys)
		if want == "" && err != nil || want != "" && (index != 1 || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: command %d has %v, want %q", key, index, err, want)
		}
	}
}
