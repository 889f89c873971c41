package uplink_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sender/fakebridge"
	"github.com/agenttui/agenttui/internal/sender/uplink"
	"github.com/agenttui/agenttui/model"
)

func TestMain(m *testing.M) { fakebridge.Main(m, nil) }

var (
	ask      = model.Event{Kind: model.EventAsk, Text: "ask", Ask: &model.Ask{Content: model.Content{Tool: "Bash", Command: "make"}}}
	approval = model.Ending{Outcome: model.Approved, Actor: model.ActorUser}
)

// open returns a link that its bridge has heard from.
func open(t *testing.T) (*fakebridge.Bridge, *uplink.Link) {
	t.Helper()
	t.Parallel()
	bridge := fakebridge.Start(t)
	link := uplink.Open(uplink.Options{
		Home: bridge.Home, Route: model.RouteGuard, Session: model.SessionKey{Agent: "claude", ID: "s-1"},
		Child: os.Getpid(), Launch: &bridgeclient.Launch{}, Warnings: io.Discard,
	})
	t.Cleanup(link.Close)
	fakebridge.Next(t, bridge.Launches)
	return bridge, link
}

// wantReports checks the very next reports by their text, and returns the last.
func wantReports(t *testing.T, bridge *fakebridge.Bridge, texts ...string) (last bridgeclient.Report) {
	t.Helper()
	for _, want := range texts {
		if last = fakebridge.Next(t, bridge.Reports); last.Event.Text != want {
			t.Fatalf("got %+v, want %q", last.Event, want)
		}
	}
	return last
}

func TestAStalledBridgeGetsEverythingInOrderWhenItWakes(t *testing.T) {
	bridge, link := open(t)
	wake := bridge.Stall()
	link.Report(model.Event{Kind: model.EventDone, Text: "done"})
	link.Report(model.Event{Kind: model.EventPrompt, Text: "prompt"})
	request := link.Ask(ask)
	link.Flush() // it returns, though the bridge answers nothing
	wake()

	bridge.End(wantReports(t, bridge, "done", "prompt", "ask").Resumes, approval)
	if result := fakebridge.Next(t, request.Result()); result.Outcome != model.Approved {
		t.Errorf("got %+v", result)
	}
}

// spooled returns the text of all the entries in a bridge's spool.
func spooled(t *testing.T, bridge *fakebridge.Bridge) (text string) {
	t.Helper()
	paths, err := filepath.Glob(bridge.Home.Spool() + "/*.json")
	for _, path := range paths {
		entry, readErr := os.ReadFile(path)
		text, err = text+string(entry), errors.Join(err, readErr)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestWhatAStalledBridgeHasNotTakenAtTheEndIsLeftInTheSpool(t *testing.T) {
	bridge, link := open(t)
	request := link.Ask(ask)
	id := bridge.NextRequest().Resumes
	bridge.End(id, approval)
	fakebridge.Next(t, request.Result())
	bridge.Stall()
	request.Close(model.Receipt{Delivered: true})
	link.Report(model.Event{Kind: model.EventPrompt, Text: "on its way"})
	link.Report(model.Event{Kind: model.EventDone, Text: "still queued"})
	link.Close()

	left := spooled(t, bridge)
	for _, want := range []string{`"delivery":{"request":"` + string(id), "on its way", "still queued"} {
		if strings.Count(left, want) != 1 {
			t.Errorf("want %s once in %s", want, left)
		}
	}
}

func TestAFullQueueKeepsTheNewestEventsAndTheRequestBehindThem(t *testing.T) {
	bridge, link := open(t)
	wake := bridge.Stall()
	for i := range 900 {
		link.Report(model.Event{Kind: model.EventWorking, Text: strconv.Itoa(i)})
	}
	link.Report(model.Event{Kind: model.EventDone, Text: "done"})
	link.Offer(ask)
	wake()

	count := 1
	for fakebridge.Next(t, bridge.Reports).Event.Text != "899" {
		count++
	}
	wantReports(t, bridge, "done", "ask")
	if count < 250 || count > 260 {
		t.Errorf("%d events were kept", count)
	}
	if left := spooled(t, bridge); !strings.Contains(left, "oldest events") {
		t.Errorf("the spool does not count the rest: %s", left)
	}
}

func TestANewBridgeIsToldOfTheAgentAndOfWhatItMissed(t *testing.T) {
	bridge, link := open(t)
	bridge.Kill()
	link.SetSession("s-2")
	link.Report(model.Event{Kind: model.EventDone, Text: "done"})
	link.Flush()
	bridge.Restart()

	wantReports(t, bridge, "done")
	if launch := fakebridge.Next(t, bridge.Launches); launch.Session.ID != "s-2" || !launch.Pinned || launch.Child != os.Getpid() {
		t.Errorf("got %+v", launch)
	}
}

func TestARequestKeepsItsIDAcrossARestart(t *testing.T) {
	bridge, link := open(t)
	request := link.Ask(ask)
	first := bridge.NextRequest()
	bridge.Kill()
	bridge.Restart()
	if again := bridge.NextRequest(); again.Resumes != first.Resumes || again.Nonce != first.Nonce {
		t.Fatalf("%+v came back as %+v", first, again)
	}
	bridge.End(first.Resumes, approval)
	if result := fakebridge.Next(t, request.Result()); result.Outcome != model.Approved {
		t.Errorf("got %+v", result)
	}
}

func TestAnOfferThatTheBridgeGaveUpOnIsMadeAgain(t *testing.T) {
	bridge, link := open(t)
	link.Offer(ask)
	first := bridge.NextRequest().Resumes
	bridge.End(first, model.Ending{Outcome: model.TransportLost})
	if second := bridge.NextRequest().Resumes; second == first {
		t.Errorf("it came again under the id that has ended, %s", first)
	}
}

func TestWithNoBridgeARequestIsLostAndStillOnRecord(t *testing.T) {
	bridge, link := open(t)
	bridge.Kill()
	request := link.Ask(ask)
	result := fakebridge.Next(t, request.Result())
	if result.Outcome != model.TransportLost || result.Failure() != "permission request failed: transport closed" {
		t.Errorf("got %+v", result)
	}
	request.Close(model.Receipt{Outcome: result.SenderOutcome()})
	link.Close()

	reader, err := journal.OpenReader(t.Context(), bridge.Home.Journal())
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	var records []string
	for record, readErr := range reader.Records(t.Context(), model.HistoryFilter{}) {
		records, err = append(records, string(record.Session)+" "+string(record.Outcome)), errors.Join(err, readErr)
	}
	if got := strings.Join(records, ", "); err != nil || got != "s-1 transport_lost" {
		t.Errorf("the journal has %q, %v", got, err)
	}
}

func TestClaimGivesWayToAnEarlierDecision(t *testing.T) {
	bridge, link := open(t)
	request := link.Offer(ask)
	bridge.End(bridge.NextRequest().Resumes, approval)
	fakebridge.Next(t, request.Result())
	if decision, decided := request.Claim(model.Receipt{Outcome: model.AnsweredElsewhere}); !decided || decision.Outcome != model.Approved {
		t.Errorf("got %+v, %t", decision, decided)
	}
}

func TestClaimDoesNotWaitForAStalledBridge(t *testing.T) {
	bridge, link := open(t)
	request := link.Offer(ask)
	bridge.NextRequest()
	wake := bridge.Stall()
	receipt := model.Receipt{Outcome: model.AnsweredElsewhere, Host: model.HostAllowed}
	if decision, decided := request.Claim(model.Receipt{Outcome: receipt.Outcome}); decided {
		t.Errorf("got %+v", decision)
	}
	request.Close(receipt)
	wake()
	for got := (model.Receipt{}); got != receipt; {
		got = fakebridge.Next(t, bridge.Receipts)
	}
}

func TestLaterReportsKeepTheFolderThatTheAgentNamed(t *testing.T) {
	bridge, link := open(t)
	link.Report(model.Event{Kind: model.EventPrompt, Facts: model.Facts{Cwd: "/src/shop-fix"}})
	link.Offer(ask)
	if cwd := bridge.NextRequest().Event.Facts.Cwd; cwd != "/src/shop-fix" {
		t.Errorf("the request is in %s", cwd)
	}
}
