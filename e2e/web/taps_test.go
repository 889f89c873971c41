package web

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/agenttui/agenttui/e2e/scene"
	"github.com/agenttui/agenttui/e2e/steer"
	"github.com/agenttui/agenttui/model"
)

func TestOnlyADeliberateTapDecides(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	served := s.Page("web")
	phone := pairedPhone(t, s, served)

	// The script clicks, as only it can be that quick on a busy machine.
	build := s.Claude("billing").Prompt("ship it").Asks("make build")
	phone.wantText("make build")
	evaluate[bool](phone, `!new MutationObserver((_, observer) => {
		document.querySelector("[data-action=approve]")?.click();
		observer.disconnect();
	}).observe(document.getElementById("screen"), {childList: true})`)
	phone.pick("make build").wantText("only just come up")
	build.WantHeld()

	// A finger that came down on one request lifts on another.
	other := s.Claude("docs").Prompt("ship it").Asks("make docs")
	at := phone.find("Approve")
	phone.mouse(input.DispatchMouseEventTypeMousePressed, at)
	evaluate[string](phone, `location.hash = %s`, "request="+string(other.Request.ID))
	phone.wantText("make docs").wantNoText("only just come up")
	time.Sleep(tapGuard)
	evaluate[bool](phone, `document.querySelector("[data-action=approve]").dispatchEvent(new MouseEvent("click", {bubbles: true, detail: 1}))`)
	phone.wantText("only just come up").mouse(input.DispatchMouseEventTypeMouseReleased, point{1, 1})
	other.WantHeld()

	push := s.Claude("infra").Prompt("ship it").Asks("git push --force")
	phone.tap("Back to the list").pick("git push --force").find("Approve")
	time.Sleep(tapGuard)
	evaluate[[]bool](phone, `[1, 2].map(() => !document.querySelector("[data-action=approve]").click())`)
	phone.wantText("too quick", "Approve anyway")
	push.WantHeld()
	phone.decide("Approve anyway").wantText("Approved by you")
	push.WantPhase(steer.Ran)

	long := s.Claude("cli").Prompt("ship it").Asks("git push -f" + strings.Repeat("\n", 40) + "make uninstall")
	phone.pick("make uninstall").decide("Read on").decide("Approve").wantText("Tap again")
	if !evaluate[bool](phone, `document.querySelector(".end").getBoundingClientRect().top <= document.querySelector(".notice").getBoundingClientRect().top`) {
		t.Error("the notice covers the end of the request")
	}
	phone.decide("Approve anyway").wantText("Approved by you")
	long.WantPhase(steer.Ran)
	if len(s.Log()) != 2 {
		t.Errorf("the log has %+v", s.Log())
	}
}

func TestALostConnectionSendsNothingTwiceAndLosesNoDraft(t *testing.T) {
	t.Parallel()
	s := scene.Ready(t)
	first := s.Page("web")
	phone := pairedPhone(t, s, first)
	billing := s.Claude("billing").Prompt("ship it")
	build := billing.Asks("make build")
	phone.pick("make build").write("Reason, if you deny", "not yet")

	// Updates take away neither the text nor the focus.
	s.Claude("docs").Prompt("write").Asks("make docs")
	phone.wantText("2 waiting for you")
	if focused := evaluate[string](phone, `document.activeElement.value`); focused != "not yet" {
		t.Errorf("the field with the focus has %q", focused)
	}

	// The server takes the tap off the socket no more, and then dies.
	first.Desk.Process().Signal(syscall.SIGSTOP)
	phone.decide("Deny").wantText("Sending…")
	first.Desk.Process().Kill()
	phone.wantText("may or may not have arrived", "Not connected").look("offline")
	phone.decide("Deny").wantText("Nothing was sent")

	s.Start("agenttui", "web", "--listen", strings.Trim(strings.TrimPrefix(first.URL, "http://"), "/"))
	phone.wantNoText("What you see may be out of date")
	phone.open(first.URL + "#request=" + string(build.Request.ID)).wantText("make build")
	build.WantHeld()
	phone.decide("Deny").wantText("Denied by you")
	if record := build.WantOutcome(model.Denied, model.ActorUser); record.Reason != "not yet" || record.Device != "Pixel" {
		t.Errorf("the log has %+v", record)
	}
}

func TestAnAgentsTextStaysText(t *testing.T) {
	t.Parallel()
	const hostile = `<img src=x onerror=alert(1)><script>alert(2)</script>"'&amp;` + "\u202e\x1b[2J"
	const shown = `<img src=x onerror=alert(1)><script>alert(2)</script>"'&amp;<U+202E><U+001B>[2J`
	s := scene.Ready(t)
	served := s.Page("web")
	phone := pairedPhone(t, s, served)
	wantOnlyText := func(screen string) {
		t.Helper()
		phone.wantText(shown).checkUsable(screen)
		if found := evaluate[string](phone, `document.querySelector("#screen :is(img, script, a:not([href^='#']))")?.outerHTML ?? ""`); found != "" {
			t.Errorf("%s: the page has %s", screen, found)
		}
	}
	markdown := hostile + "\n\n[click](javascript:alert(3)) ![](x)\n\n| " + strings.Repeat("wide | ", 30) + "\n| - |\n\n" +
		strings.Repeat("123456789. ", 8) + strings.Repeat("W", 300)
	claude := s.Claude("billing").Prompt(hostile)
	for tool, fields := range map[string]scene.Fields{
		"Bash":            {"command": hostile, "description": hostile},
		"Write":           {"file_path": "/" + hostile, "content": hostile},
		"ExitPlanMode":    {"plan": markdown},
		"AskUserQuestion": {"questions": []scene.Fields{{"question": hostile, "header": hostile, "options": []scene.Fields{{"label": hostile}}}}},
	} {
		call := claude.AsksFor(tool, toJSON(fields))
		phone.open(served.URL + "#request=" + string(call.Request.ID))
		wantOnlyText(tool)
		call.Deny()
		phone.wantText("This request has ended", "Denied by a script")
	}
	claude.Stop(markdown)
	phone.tap("Back to the list").tap("done").wantText("click (javascript:alert(3))")
	wantOnlyText("the last message")
}
