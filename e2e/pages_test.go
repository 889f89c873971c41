package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/internal/sys/shellquote"
	"github.com/agenttui/agenttui/model"
)

// These are of the bridge's side of the phone page, so the test is the process that serves it.

const servedAt = "https://desk.example/?a=b&c"

func onDevice(s *scene.Scene, name string) *bridgeclient.Client {
	return s.Client().As(model.Operator{Actor: model.ActorUser, Via: model.ViaWeb, Device: name})
}

// announce returns once the bridge has the watch, which lasts until leave is called.
func announce(t *testing.T, client *bridgeclient.Client, options bridgeclient.WatchOptions) (leave func()) {
	t.Helper()
	ctx, leave := context.WithCancel(t.Context())
	first := make(chan error, 1)
	var watching sync.WaitGroup
	t.Cleanup(watching.Wait)
	watching.Go(func() {
		for _, err := range client.Watch(ctx, options) {
			select {
			case first <- err:
			default:
			}
		}
	})
	if err := <-first; err != nil {
		t.Fatal(err)
	}
	return leave
}

func wantPages(t *testing.T, s *scene.Scene, want ...model.Page) {
	t.Helper()
	s.Eventually(func() error {
		snapshot, err := s.Client().Brief().Snapshot(t.Context())
		return scene.Unless(err == nil && slices.EqualFunc(snapshot.Pages, want, model.Page.Equal), "the pages are %+v, %v", snapshot.Pages, err)
	})
}

func TestWhatADeviceDoesIsTheUsersAndOutlastsTheBridge(t *testing.T) {
	t.Parallel()
	const name = "Zoë's 電話 100%+"
	s := scene.Ready(t)
	dashboard, phone := s.Dashboard(120, 30), onDevice(s, name)
	announce(t, phone, bridgeclient.WatchOptions{Page: servedAt, Dashboard: true})
	billing := s.Claude("billing").Prompt("ship it")
	build := billing.Asks("make build")
	dashboard.WantText("web: "+name, "make build")

	if _, err := phone.Answer(t.Context(), build.Request.ID, model.Answer{Outcome: model.Approved}); err != nil {
		t.Fatal(err)
	}
	dashboard.WantText("approved by you on " + name)
	build.WantPhase(steer.Ran)
	s.MustFail("approved by user on "+name, "agenttui", "deny", string(build.Request.ID))
	if _, err := phone.Send(t.Context(), billing.Key(), "then tag it"); err != nil {
		t.Fatal(err)
	}

	s.Bridge().Kill() // the dashboard starts another
	wantPages(t, s, model.Page{URL: servedAt, Devices: []string{name}})
	user := model.Operator{Actor: model.ActorUser, Via: model.ViaWeb, Device: name}
	if message := billing.WantMessages(model.MessageQueued)[0]; message.Operator != user {
		t.Errorf("the message is from %+v", message.Operator)
	}
	if records := s.Log(); len(records) != 1 || records[0].Actor != user.Actor || records[0].Via != user.Via || records[0].Device != name {
		t.Errorf("the log has %+v", records)
	}
	if log := s.Must("agenttui", "log"); !strings.Contains(log, "device: "+name) {
		t.Errorf("the log reads:\n%s", log)
	}
	dashboard.Press("3").WantText("user · web", "Device")
}

func TestHistoryKeepsTheDiffThatADeviceWasShown(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	phone, path := onDevice(s, "Pixel").Brief(), filepath.Join(s.Project("billing"), "total.txt")
	s.WriteFile(path, "as asked\n")
	id := s.Claude("billing").Prompt("round it").AsksFor("Write", fmt.Sprintf(`{"file_path": %q, "content": "rounded\n"}`, path)).Request.ID
	s.WriteFile(path, "as shown\n")
	_, errShow := phone.Detail(t.Context(), id)
	s.WriteFile(path, "as answered\n")
	_, errAnswer := phone.Answer(t.Context(), id, model.Answer{Outcome: model.Denied})
	kept, err := phone.Detail(t.Context(), id)
	if err = errors.Join(errShow, errAnswer, err); err != nil || !strings.Contains(kept.Diff, "-as shown") {
		t.Errorf("the diff that was kept is %q, %v", kept.Diff, err)
	}
}

func TestAnOpenPageHoldsAHiddenPromptAndOneThatIsOnlyServedDoesNot(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t, `hidden_prompt_timeout = "1h"`)
	stopServing := announce(t, s.Client(), bridgeclient.WatchOptions{Page: servedAt})
	lockScreen := announce(t, onDevice(s, "Pixel"), bridgeclient.WatchOptions{Page: servedAt, Dashboard: true})
	index := s.Claude("billing").Prompt("research it").BackgroundSubagent("Explore").Asks("make index").WantPhase(steer.Hidden).WantHeld()
	wantPages(t, s, model.Page{URL: servedAt, Devices: []string{"Pixel"}})

	lockScreen()
	index.WantSilentHook().WantPhase(steer.Prompting).WantOutcome(model.HandedBack, model.ActorBridge)
	wantPages(t, s, model.Page{URL: servedAt})
	stopServing()
	wantPages(t, s)
}

func TestHoldUnwatchedHoldsAHiddenPromptWithNobodyWatching(t *testing.T) {
	t.Parallel()
	const hold, longLimit = "hold_unwatched = true", `hidden_prompt_timeout = "1h"`
	for name, test := range map[string]struct {
		end     func(*scene.Scene, *scene.Pane)
		outcome model.Outcome
	}{
		"until it is turned off": {func(s *scene.Scene, _ *scene.Pane) { s.Configure(longLimit) }, model.HandedBack},
		"until the time limit": {func(s *scene.Scene, _ *scene.Pane) {
			s.Configure(hold, `hidden_prompt_timeout = "1ms"`)
		}, model.Expired},
		"until a visit": {func(_ *scene.Scene, pane *scene.Pane) { pane.Attach() }, model.HandedBack},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scene.Ready(t, hold, longLimit)
			pane := s.Tmux().Window("billing")
			claude := pane.Claude("claude").Prompt("research it")
			claude.WantPane(pane, model.SourceTerminal)
			index := claude.BackgroundSubagent("Explore").Asks("make index").WantPhase(steer.Hidden)
			lockScreen := announce(t, onDevice(s, "Pixel"), bridgeclient.WatchOptions{Page: servedAt, Dashboard: true})
			lockScreen()
			wantPages(t, s)
			index.WantHeld()

			test.end(s, pane)
			index.WantSilentHook().WantPhase(steer.Prompting).WantOutcome(test.outcome, model.ActorBridge)
		})
	}
}

func TestABadPageOrDeviceIsRefusedAndDecidesNothing(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	claude := s.Claude("billing").Prompt("ship it")
	build := claude.Asks("make build")

	_, err := onDevice(s, strings.Repeat("x", 300)).Answer(t.Context(), build.Request.ID, model.Answer{Outcome: model.Approved})
	if !bridgeclient.HasCode(err, bridgeclient.CodeBadRequest) || !strings.Contains(err.Error(), "at most 256 bytes") {
		t.Errorf("a long name: %v", err)
	}
	for _, err = range s.Client().Watch(t.Context(), bridgeclient.WatchOptions{Page: "ftp://desk.example"}) {
		break
	}
	if !bridgeclient.HasCode(err, bridgeclient.CodeBadRequest) || !strings.Contains(err.Error(), "http or https") {
		t.Errorf("a page that is no web address: %v", err)
	}

	s.Need("curl")
	curl := []string{
		"curl", "-sS", "--unix-socket", s.Endpoint().Socket, "-H", "Authorization: Bearer " + s.Endpoint().Secret,
		"-H", "Agenttui-Actor: user", "-H", "Agenttui-Via: web", "-H", "Agenttui-Device: Pixel",
	}
	for _, call := range [][]string{
		{"http://bridge/v1/watch?page=https://desk.example"},
		{"http://bridge/v1/requests/" + string(build.Request.ID) + "/answer", "-d", `{"outcome": "approved"}`},
	} {
		if output := claude.Shell(shellquote.Line(slices.Concat(curl, call)...)); !strings.Contains(output.Stdout, "runs under an agent") {
			t.Errorf("%s, from below an agent: %+v", call[0], output)
		}
	}
	build.WantHeld()
}
