package message_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
	"github.com/agenttui/agenttui/ui/internal/screens/conversation"
	"github.com/agenttui/agenttui/ui/internal/screens/sessions"
)

func TestTheBoxSaysWhenAMessageWillGoAndTheNoticeWhatBecameOfIt(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		state         model.State
		result        model.Message
		before, after string
	}{
		"done":              {model.StateDone, model.Message{}, "It goes now", "Sent the message to billing"},
		"working":           {model.StateWorking, model.Message{State: model.MessageQueued}, "when the turn ends", "Queued the message for billing"},
		"a turn just began": {model.StateDone, model.Message{State: model.MessageQueued}, "It goes now", "Queued the message for billing"},
		"unconfirmed":       {model.StateDone, model.Message{State: model.MessageUnconfirmed, Reason: "no echo"}, "It goes now", "billing may not have the message: no echo"},
		"undelivered":       {model.StateFailed, model.Message{State: model.MessageUndelivered, Reason: "a menu"}, "It goes now", "Could not deliver the message to billing: a menu"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t).put("billing", test.state)
			r.results["billing"] = test.result
			r.Press("r").WantText("Message to billing", test.before).Press("round", "ctrl+j", "\tonce", "enter").WantNotice(test.after).WantNoText("Message to")
			r.wantCalls("billing/messages round\n\tonce")
			r.Press("r").WantNoText("round")
		})
	}
}

func TestTheBoxFollowsItsSession(t *testing.T) {
	t.Parallel()
	r := newRig(t).put("billing", model.StateWorking)
	r.Press("r", "hold on").WantText("when the turn ends")
	r.put("billing", model.StateDone, r.message("m1", model.MessageQueued, "first")).WantText("after what is already queued")
	paneless := r.session("billing", model.StateDone)
	paneless.Pane = nil
	r.Put(paneless).WantText("when the next turn ends")
	r.put("billing", model.StateDone).Asks("shop", screentest.Bash("make")).WantText("Message to billing", "It goes now")
	r.Lose().WantOff("enter", "bridge is lost").Update(model.Update{Reset: true})
	r.WantOff("enter", "has exited").WantText("Message to billing", "has exited", "hold on").Press("ctrl+y")
	if r.wantCalls(); r.Copied != "hold on" {
		t.Errorf("copied %q", r.Copied)
	}
}

func TestEachSessionKeepsItsOwnDraft(t *testing.T) {
	t.Parallel()
	r := newRig(t).put("api", model.StateDone).put("billing", model.StateWorking)
	r.Press("r", "tag it", "esc", "j", "r").WantNoText("tag it").Press("round", "ctrl+j", "once", "esc")
	r.Press("k", "r").WantText("Message to api", "tag it")
	if enter, _ := r.Action("enter"); enter.Needs < keyguard.TimeToRead || !r.Frame.Legible {
		t.Error("a draft can be sent before it has been read")
	}
	r.Press("esc", "j", "r", ", please", "enter")
	r.wantCalls("billing/messages round\nonce, please")
}

func TestWritingIsOffAndSaysWhy(t *testing.T) {
	t.Parallel()
	able := bridgeclient.Info{Features: bridgeclient.NewFeatures(bridgeclient.FeatureMessages)}
	readOnly := bridgeclient.Info{Features: able.Features, ReadOnly: "it runs below claude"}
	for why, test := range map[string]struct {
		info   bridgeclient.Info
		change func(*model.Session)
	}{
		"It has no hook for that": {able, func(s *model.Session) { s.Cannot.Send = "It has no hook for that" }},
		"has exited":              {able, func(s *model.Session) { s.Alive = false }},
		"session has exited":      {able, func(s *model.Session) { s.State = model.StateOrphan }},
		"in quarantine":           {able, func(s *model.Session) { s.State = model.StateQuarantined }},
		"it runs below claude":    {readOnly, func(*model.Session) {}},
		"too old to queue":        {bridgeclient.Info{}, func(s *model.Session) { s.State = model.StateWorking }},
		"verified":                {bridgeclient.Info{}, func(s *model.Session) { s.Pane.Source = model.SourcePosted }},
	} {
		t.Run(why, func(t *testing.T) {
			t.Parallel()
			r := newRig(t)
			session := r.session("billing", model.StateDone)
			test.change(&session)
			r.WantOff("r", "No session is selected").Info(test.info).Put(session).WantOff("r", why)
		})
	}
}

func TestAnOlderBridgeTypesTheMessage(t *testing.T) {
	t.Parallel()
	r := newRig(t).put("billing", model.StateDone)
	r.Info(bridgeclient.Info{}).Press("r", "tag it", "enter").WantNotice("Sent the message to billing")
	r.wantCalls("billing/reply tag it")
}

func TestABridgeThatHasNotSaidThatItIsOlderTypesTheMessageToo(t *testing.T) {
	t.Parallel()
	r := screentest.New(t, sessions.New)
	r.Bridge.Routes.HandleFunc("POST /v1/sessions/{id}/messages", func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusNotFound)
		_ = json.NewEncoder(w).Encode(bridgeclient.Error{Code: bridgeclient.CodeUnknownRoute})
	})
	r.Put(screentest.Session("billing", model.StateDone, "Done", r.Now)).Press("r", "tag it", "enter").WantNotice("Sent the message")
	if count := r.Bridge.Count("reply"); count != 1 {
		t.Errorf("it was typed %d times", count)
	}
}

func TestAMessageWithNoAnswerIsKeptAndNotSentAgainUnasked(t *testing.T) {
	t.Parallel()
	r := newRig(t).put("billing", model.StateDone)
	r.Bridge.Broken = "messages"
	r.Press("r", "tag it", "enter").WantText("may have arrived", "tag it").WantNoText("Not sent")
	if enter, _ := r.Action("enter"); enter.Needs < keyguard.TimeToRead {
		t.Error("it can be sent again before the warning has been read")
	}
	r.Lose().Update(model.Update{Reset: true})
	r.put("billing", model.StateDone).Press("esc", "r").WantText("may have arrived", "tag it")
	if count := r.Bridge.Count("messages") + r.Bridge.Count("reply"); count != 1 {
		t.Errorf("it was sent %d times", count)
	}
}

func TestABoxThatIsClosedWhileItSendsLosesNothingAndSendsOnce(t *testing.T) {
	t.Parallel()
	r := newRig(t).put("billing", model.StateDone)
	r.refusals["billing"] = "the queue is full"
	r.Press("r", "tag it")
	finish := r.pressSlowly("enter")
	r.WantText("sending…").Press("more", "enter", "esc").WantOff("r", "on its way")
	finish()
	r.WantNotice("billing: Not sent: the queue is full").Press("r").WantText("the queue is full", "tag it").WantNoText("more")

	clear(r.refusals)
	finish = r.pressSlowly("enter")
	r.Press("esc")
	finish()
	r.Press("r").WantNoText("tag it").WantNoText("full")
	r.wantCalls("billing/messages tag it")
}

func TestOnlyADeliveredMessageLetsTheNextRequestComeUp(t *testing.T) {
	t.Parallel()
	for state, want := range map[model.MessageState]string{model.MessageDelivered: "shop", model.MessageQueued: "billing"} {
		r := newRig(t).put("billing", model.StateDone)
		r.results["billing"] = model.Message{State: state}
		r.Press("j", "r", "tag it").Asks("shop", screentest.Bash("make")).Press("enter")
		if have := r.Env.Stack.Current().Selected().Title; have != want {
			t.Errorf("after a %s message the cursor is on %s, want %s", state, have, want)
		}
	}
}

func TestAPasteArrivesWholeHoweverLong(t *testing.T) {
	t.Parallel()
	r := newRig(t).put("billing", model.StateDone)
	box, _ := r.Press("r", "See: ").Env.Stack.Top().(screen.TextTaker)
	box.Type(paste("a\x07\r\n"), false)
	box.Type(paste(strings.Repeat("line\r", 5000)), false)
	r.Press("x").WantText("See: a", "too long to edit here").Press("enter")
	r.wantCalls("billing/messages See: a" + strings.Repeat("\nline", 5000))
}

func TestAnEmptyMessageIsNotSent(t *testing.T) {
	t.Parallel()
	r := newRig(t).put("billing", model.StateDone)
	r.Press("r", "space", "ctrl+j", "enter").WantNotice("Type something first")
	r.wantCalls()
}

func TestAMessageIsWrittenOverTheConversation(t *testing.T) {
	t.Parallel()
	r := newRig(t).put("billing", model.StateWorking)
	r.Open(conversation.New).Press("r", "stop").WantText("Conversation", "Message to billing").Press("enter").WantText("Conversation")
	r.wantCalls("billing/messages stop")
	r.put("billing", model.StateWorking, r.message("1", model.MessageQueued, "stop")).Press("Q").WantText("Conversation", "Messages to billing", "stop")
}
