package message_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/keyguard"
	"github.com/agenttui/agenttui/ui/internal/screen"
	"github.com/agenttui/agenttui/ui/internal/screen/screentest"
)

// withQueue has a working session with an unconfirmed message, and then a queued one from a script.
func withQueue(t *testing.T) (r *rig, doubtful, queued model.Message) {
	t.Helper()
	r = newRig(t)
	doubtful, queued = r.message("m1", model.MessageUnconfirmed, "tag it"), r.message("m2", model.MessageQueued, "then deploy")
	doubtful.Reason, queued.Actor = "the hook went away", model.ActorScript
	r.results["billing"] = queued
	return r.put("billing", model.StateWorking, doubtful, queued), doubtful, queued
}

func TestARowCountsItsMessagesAndTheDetailListsThem(t *testing.T) {
	t.Parallel()
	r, _, queued := withQueue(t)
	r.Room.Width = 200
	r.Wait(0).WantText("1 unconfirmed  1 queued").WantText("unconfirmed: tag it", "the hook went away", "queued, from a script: then deploy")

	asking := r.Bridge.Asking("billing", screentest.Bash("make"), r.Now)
	asking.Queued = []model.Message{queued, r.message("m3", "snoozed", "later")}
	r.Put(asking).WantText("1 queued  1 snoozed").WantText("$ make", "then deploy", "snoozed: later")
	r.put("billing", model.StateWorking).WantNoText("queued").WantOff("Q", "No message is queued")
}

func TestAMessageIsWithdrawnSentAgainOrCopied(t *testing.T) {
	t.Parallel()
	r, _, _ := withQueue(t)
	r.Press("Q").WantText("Messages to billing", "› unconfirmed", "the hook went away", "tag it", "queued, from a script", "then deploy")
	r.Press("s").WantNotice("Queued the message for billing").Press("j").WantOff("s", "still queued").Press("y", "x").WantNotice("Withdrew")
	if r.wantCalls("billing/messages/m1/resend", "billing/messages/m2/withdraw"); r.Copied != "then deploy" {
		t.Errorf("copied %q", r.Copied)
	}
	r.refusals["billing"] = "it has been delivered"
	r.Press("x").WantNotice("Not withdrawn: it has been delivered")
	r.put("billing", model.StateWorking).WantText("No message is left").Press("esc").WantNoText("Messages to")
}

func TestAMessageIsNotSentAgainTwiceWhileTheBridgeIsSlow(t *testing.T) {
	t.Parallel()
	r, _, _ := withQueue(t)
	r.Press("Q")
	finish := r.pressSlowly("s")
	r.WantOff("s", "yet to answer").WantOff("x", "yet to answer")
	r.Bridge.Broken = "resend"
	finish()
	r.WantNotice("may have arrived")
}

func TestAKeyInTheQueueStaysWithItsMessage(t *testing.T) {
	t.Parallel()
	r, doubtful, queued := withQueue(t)
	shown := r.Press("Q", "j").Frame.Shown
	if r.put("billing", model.StateWorking, queued, doubtful).WantText("› queued"); r.Frame.Shown != shown {
		t.Error("the cursor left its message")
	}
	r.put("billing", model.StateWorking, doubtful)
	for _, key := range []string{"x", "s"} {
		if action, _ := r.Action(key); action.Needs < keyguard.TimeToRead || r.Frame.Shown == shown {
			t.Errorf("%s can reach the message that took the place of its own", key)
		}
	}
}

func TestAQueueCannotBeChangedWithoutItsBridgeOrTheRight(t *testing.T) {
	t.Parallel()
	r, _, _ := withQueue(t)
	r.Press("Q").Info(bridgeclient.Info{ReadOnly: "it runs below claude"})
	r.WantOff("e", "read-only").WantOff("x", "read-only").WantOff("s", "read-only")
	r.Lose().WantOff("e", "lost").WantOff("x", "lost").WantOff("s", "lost").Press("y")
}

func TestALongMessageIsReadWholeBeforeItIsEditedOrCopied(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	whole, partial := r.message("m1", model.MessageQueued, "first\n\tand last"), r.message("m1", model.MessageQueued, "first")
	partial.Partial = true
	r.put("billing", model.StateWorking, partial).Press("Q").WantText("first…").Press("e").WantNotice("has left the queue")
	r.whole, r.results["billing"] = []model.Message{whole}, whole
	r.Press("y", "e", " of all", "enter").WantNotice("Saved").WantNoText("Edit the message").WantText("Messages to billing")
	if r.wantCalls("billing/messages/m1 first\n\tand last of all"); r.Copied != whole.Text {
		t.Errorf("copied %q", r.Copied)
	}
	r.Press("esc", "r").WantNoText("of all")
}

func TestAnEditOutlivesTheDeliveryOfItsMessage(t *testing.T) {
	t.Parallel()
	deliver := func(r *rig) { r.put("billing", model.StateWorking) }
	for name, then := range map[string]func(*rig){
		"enter": func(r *rig) {
			deliver(r)
			r.WantText("while you edited it").Press("enter")
		},
		"esc": func(r *rig) {
			deliver(r)
			r.Press("esc").WantNotice("now the draft").Press("esc", "r")
		},
		"handed over": func(r *rig) {
			r.put("billing", model.StateWorking, r.message("m2", model.MessageUnconfirmed, "then deploy")).Press("enter")
		},
		"before the row says so": func(r *rig) {
			r.refusals["billing"] = "it has been delivered"
			r.Press("enter").WantText("Not saved: it has been delivered").Press("esc", "esc", "r")
		},
		"after the box has closed": func(r *rig) {
			r.refusals["billing"] = "it has been delivered"
			finish := r.pressSlowly("enter")
			r.Press("esc", "esc")
			finish()
			r.Press("r")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, _, _ := withQueue(t)
			r.Press("r", "begun", "esc", "Q", "j", "e", " to staging")
			then(r)
			clear(r.refusals)
			r.wantCalls()
			r.WantText("Message to billing").Press("enter")
			r.wantCalls("billing/messages begun\n\nthen deploy to staging")
		})
	}
}

func TestAnEditThatIsCancelledChangesNothing(t *testing.T) {
	t.Parallel()
	r, _, _ := withQueue(t)
	r.Press("Q", "e", " twice", "esc", "esc", "r").WantNoText("twice")
	r.wantCalls()
}

func TestEveryDialogFitsEverySizeAndDrawsNoControlCharacter(t *testing.T) {
	t.Parallel()
	const odd = "\x1b]0;owned\x07 世界\u202e\n"
	for _, keys := range []string{"", "r", "Q", "Q j e", "space r", "space r on enter"} {
		r := newRig(t)
		strange := model.Message{ID: "m1", State: odd, Text: strings.Repeat(odd+"a long line ", 40), Reason: strings.Repeat(odd, 9), Operator: model.Operator{Actor: model.ActorScript}}
		r.put("billing"+odd, model.StateWorking, strange, r.message("m2", model.MessageQueued, strings.Repeat("世界 wide ", 30))).Press(strings.Fields(keys)...)
		for width := 20; width <= 130; width++ {
			room := screen.Area{Width: width, Height: 3 + width%37}
			lines := r.Env.Stack.Top().View(&r.Frame, room)
			if len(lines) != room.Height {
				t.Fatalf("%q in %+v draws %d lines", keys, room, len(lines))
			}
			for _, line := range lines {
				if ansi.StringWidth(line) > width || strings.ContainsAny(line, "\x1b\x07\u202e\n") {
					t.Fatalf("%q in %+v draws %q", keys, room, line)
				}
			}
		}
	}
}
