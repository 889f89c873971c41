package ui

import (
	"testing"
	"time"

	"github.com/agenttui/agenttui/model"
)

// takingMessages returns a dashboard with one finished session, and the messages that its bridge has been sent.
func takingMessages(t *testing.T) (h *harness, sent *[]string) {
	t.Helper()
	h = newHarness(t, 120, 30, Options{})
	return h.put(h.session("search", model.StateDone, "Done")), &h.bridges[""].ServeReviews().Sent
}

func TestAMessageThatFailsKeepsItsText(t *testing.T) {
	t.Parallel()
	h, sent := takingMessages(t)
	bridge := h.bridges[""]
	bridge.Edit(func() { bridge.Broken = "messages" })
	h.tap("r").wait(aMoment).typeOut("now deploy\n").wantText("may have arrived", "now deploy")
	bridge.Edit(func() { bridge.Broken = "" })
	h.wait(310*time.Millisecond).hit("enter").wait(2*time.Second).wantCalls("messages", 1)
	if h.tap("enter").wantText("Sent the message").wantNoText("now deploy"); len(*sent) != 1 {
		t.Errorf("sent %q", *sent)
	}
}

func TestTypingMeantForAnotherPaneSendsNoMessage(t *testing.T) {
	t.Parallel()
	for name, before := range map[string]func(*harness){
		"an empty box": func(*harness) {},
		"a draft":      func(h *harness) { h.tap("r").wait(aMoment).typeOut("deploy").tap("esc") },
		"marked rows":  func(h *harness) { h.tap("space") },
	} {
		for _, text := range []string{"run the tests\n", "run it\nand more\n", "r\n", "run\n\n"} {
			t.Run(name+" "+text, func(t *testing.T) {
				t.Parallel()
				h, _ := takingMessages(t)
				before(h)
				h.wait(6*time.Second).typeOut(text).wait(3*time.Second).wantText("Message to").wantCalls("messages", 0)
			})
		}
	}
}

func TestASecondEnterSendsWhatOnlyLookedLikeStrayTyping(t *testing.T) {
	t.Parallel()
	h, sent := takingMessages(t)
	if h.wait(time.Second).typeOut("rgo on\n").wantText("press enter again").tap("enter"); len(*sent) != 1 || (*sent)[0] != "go on" {
		t.Errorf("sent %q", *sent)
	}
}

func TestADoubleEnterDoesNotPassTheListOfWhoGetsAMessage(t *testing.T) {
	t.Parallel()
	h, _ := takingMessages(t)
	h.tap("space", "r").wait(aMoment).typeOut("continue\n\n").wait(3*time.Second).wantText("Message 1 session").wantCalls("messages", 0)
	h.tap("enter").wantCalls("messages", 1)
}
