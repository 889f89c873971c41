package ui

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/agenttui/agenttui/model"
)

func served(devices ...string) model.Update {
	return model.Update{Pages: []model.Page{{URL: "https://desk.example", Devices: devices}}}
}

func (h *harness) header() string {
	header, _, _ := strings.Cut(h.screen(), "\n")
	return header
}

func TestTheHeaderSaysWhoHasThePageOpen(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		width   int
		devices []string
		want    string
	}{
		{120, nil, "web on  ● connected"},
		{120, []string{"Pixel", "iPad"}, "web: Pixel, iPad  ● connected"},
		{80, nil, "web on  ● connected"},
		{80, []string{"Pixel"}, "● web: Pixel"},
		{80, []string{"Ann's old Pixel", "iPad"}, "● web: Ann's old… +1"},
		{30, []string{"Pixel", "iPad"}, "● web(2)"},
	} {
		h := newHarness(t, test.width, 24, Options{}).update("", served(test.devices...))
		if header := h.header(); !strings.HasSuffix(header, test.want+" ") || (test.width >= 80 && !strings.Contains(header, "5 Rules")) {
			t.Errorf("%q at %d columns: %q", test.devices, test.width, header)
		}
		h.update("", model.Update{}).wantNoText("web")
	}
}

func TestAPageThatSeveralMachinesReportIsShownOnceWhileAnyIsConnected(t *testing.T) {
	t.Parallel()
	h := twoMachines(t).update("", served("Pixel")).update("lab", served("Pixel", "iPad"))
	h.wantText("web: Pixel, iPad  ● connected")
	h.lose("lab").wantText("web: Pixel  ○ 1 of 2 machines")
	h.lose("").wantNoText("web")
}

func TestADevicesNameStaysTextAndWithinTheHeader(t *testing.T) {
	t.Parallel()
	const name = "\x1b[2J\n\u202e電話"
	h := newHarness(t, 80, 24, Options{ASCII: true}).update("", served(name, strings.Repeat("long", 60)))
	for width := 30; width <= 160; width++ {
		header := h.resize(width, 24).header()
		if ansi.StringWidth(header) != width || !strings.Contains(header, "web") || strings.ContainsAny(header, "●…⏎\u202e") || strings.Contains(h.View(), "\x1b[2J") {
			t.Fatalf("at %d columns: %q", width, header)
		}
	}
}

func TestARequestThatAPhoneAnswersSaysSoAndLeavesNoKeyToTheNext(t *testing.T) {
	t.Parallel()
	h := newHarness(t, 80, 24, Options{})
	billing := h.asking("", "billing", bash("make build"))
	h.put(billing).asks("docs", bash("make purge")).tap("Home").wantText("make build")

	h.update("", model.Update{
		Sessions: []model.Session{h.session("billing", model.StateWorking, "Working")},
		Records: []model.Record{{
			Time: h.time, Agent: billing.Agent, Session: billing.ID, Request: billing.Requests[0].ID, Title: "billing", Summary: "Bash: make build",
			Ending: model.Ending{Outcome: model.Approved}.By(model.Operator{Actor: model.ActorUser, Via: model.ViaWeb, Device: "Pixel\x1b[2J"}),
		}},
	})
	h.wantText("✓ billing: approved by you on Pixel")
	if strings.Contains(h.View(), "\x1b[2J") {
		t.Error("the device's name reached the terminal as it was")
	}
	h.hit("a").wait(time.Second).wantAnswers(answers{})
}
