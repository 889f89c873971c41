package web

import (
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func at(call *scene.Call) string { return "request=" + string(call.Request.ID) }

func TestATapCountsOnlyForWhatWasShownAndOnlyOnce(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	served := s.Page("web")
	token := served.Pair("Pixel")
	notes := filepath.Join(s.Project("billing"), "notes.txt")
	s.WriteFile(notes, "a draft\n")
	billing := s.Claude("billing").Prompt("ship it")

	write := billing.AsksFor("Write", toJSON(scene.Fields{"file_path": notes, "content": "tidy\n"}))
	tab := served.Open(token, at(write)).WantText("a draft")
	stale := tab.Tap("approve", "")
	s.WriteFile(notes, "a week's work\n")
	tab.Send(stale).WantResult(false, "has changed").WantText("a week's work")
	write.WantHeld()
	fresh := tab.Tap("approve", "")
	tab.Send(fresh).Send(fresh).WantResult(true, "Approved by you").WantResult(false, "").WantText("This request has ended")
	write.WantPhase(steer.Ran)

	// The same command again is another request, for which the old tap does not count.
	first := billing.Asks("make build")
	approval := tab.Send(scene.Fields{"place": at(first)}).WantText("make build").Tap("approve", "")
	first.Deny()
	second := billing.Asks("make build")
	tab.Send(approval).WantResult(false, "")
	tab.Send(scene.Fields{"place": at(second)}).Send(approval).WantResult(false, "")
	second.WantHeld().Deny()

	huge := billing.Asks("echo " + strings.Repeat("x", 1<<20) + "; make uninstall")
	tab.Send(scene.Fields{"place": at(huge)}).WantText("too long to show whole")
	tab.Send(tab.Tap("approve", "")).WantResult(false, "too long").Send(tab.Tap("deny", "")).WantResult(true, "Denied by you")

	question := billing.AsksFor("AskUserQuestion", twoQuestions)
	tab.Send(scene.Fields{"place": at(question)}).WantText("Which store?")
	tab.Send(tab.Tap("approve", "")).WantResult(false, "")
	question.WantHeld().Deny()

	reply := tab.Send(scene.Fields{"place": "session=" + url.QueryEscape(billing.Key().Qualified())}).WantText(">Send<").Tap("reply", "then push")
	tab.Send(reply).Send(reply).WantResult(true, "Queued for billing").WantResult(false, "has changed")
	if message := billing.WantMessages(model.MessageQueued)[0]; message.Actor != model.ActorUser || message.Via != model.ViaWeb {
		t.Errorf("the message is %+v", message)
	}
}

func TestAnOpenPageHoldsAHiddenPromptUntilItCloses(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	served := s.Page("web")
	tab := served.Open(served.Pair("Pixel"), "").WantText("Needs attention (0)")
	fetch := s.Claude("billing").Prompt("ship it").BackgroundSubagent("Explore").Asks("curl docs")
	tab.WantText("curl docs")
	fetch.WantHeld()

	tab.Close()
	fetch.WantOutcome(model.HandedBack, model.ActorBridge)
}

func TestThePageOutlivesItsBridge(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	served := s.Page("web")
	tab := served.Open(served.Pair("Pixel"), "").WantText("make build")

	s.Bridge().Kill()
	tab.WantText("out of reach").WantText(">approval<")
	tab.Send(scene.Fields{"place": at(build)}).WantText("data-shown")
	tab.Send(tab.Tap("approve", "")).WantResult(true, "Approved by you")
	build.WantPhase(steer.Ran)
}

func TestAnotherMachineIsAnsweredAsTheUser(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	devbox := s.Remote("devbox")
	devbox.StartBridge()
	build := devbox.Claude("billing").Prompt("ship it").Asks("make build")
	served := s.Page("web", "--remote", "devbox")
	token := served.Pair("Pixel")
	list := served.Open(token, "").WantText("devbox:billing")

	// An alert's link names no machine.
	tab := served.Open(token, at(build)).WantText("make build")
	tab.Send(tab.Tap("approve", "")).WantResult(true, "Approved by you").WantText("This request has ended")
	if record := build.WantOutcome(model.Approved, model.ActorUser); record.Via != model.ViaWeb || record.Device != "Pixel" {
		t.Errorf("its log has %+v", record)
	}

	devbox.Cut()
	list.WantText("devbox: </b>Cannot reach").WantText("out of reach")
}
