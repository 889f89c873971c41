package spool

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/wire"
	"github.com/agenttui/agenttui/model"
)

// launch plays a bridge that is this process, and keeps what its reader finds.
type launch struct {
	*Reader
	entries    []Entry
	invalid    int
	overflowed int
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, folder home.Home, secret string) *launch {
	t.Helper()
	endpoint, err := json.Marshal(wire.Endpoint{PID: os.Getpid(), Secret: secret})
	must(t, err)
	must(t, os.WriteFile(folder.Endpoint(), endpoint, 0o600))
	l := &launch{}
	l.Reader, err = Open(folder.Spool(), secret, Sink{
		Entry:      func(entry Entry) { l.entries = append(l.entries, entry) },
		Invalid:    func(error) { l.invalid++ },
		Overflowed: func(count int) { l.overflowed += count },
	})
	must(t, err)
	return l
}

func note(what int) Entry { return Entry{Drop: &Drop{What: fmt.Sprint(what)}} }

func TestEntriesComeOnceInOrderAndTheOldestGiveWay(t *testing.T) {
	t.Parallel()
	folder := home.At(t.TempDir())
	l := start(t, folder, "s1")
	must(t, Put(folder, note(0)))
	first, err := entryNames(folder.Spool())
	must(t, err)
	for i := 1; i < maxEntries; i++ { // much quicker than to put them all
		must(t, os.Link(filepath.Join(folder.Spool(), first[0]), filepath.Join(folder.Spool(), fmt.Sprintf("%020d%s", i, entrySuffix))))
	}
	must(t, Put(folder, note(1)))
	must(t, Put(folder, note(2)))
	l.Drain()
	l.Drain()

	if len(l.entries) != maxEntries || l.overflowed != 2 {
		t.Fatalf("%d entries came, and %d gave way", len(l.entries), l.overflowed)
	}
	for i, entry := range l.entries[maxEntries-3:] {
		if entry.Drop.What != fmt.Sprint(i) || entry.Chain[0].PID != os.Getpid() {
			t.Errorf("entry %d is %+v", i, entry)
		}
	}
}

func TestOnlyThisLaunchsEntriesCount(t *testing.T) {
	t.Parallel()
	folder := home.At(t.TempDir())
	start(t, folder, "s1")
	must(t, Put(folder, note(0)))
	l := start(t, folder, "s2")
	for name, text := range map[string]string{"1.json": "{", "2.json": `{"secret":"s1","chain":[{"pid":1}]}`, "3.json": `{"secret":"s2"}`} {
		must(t, os.WriteFile(filepath.Join(folder.Spool(), name), []byte(text), 0o600))
	}
	if l.Drain(); len(l.entries) != 0 || l.invalid != 4 {
		t.Errorf("%d entries came, and %d were invalid", len(l.entries), l.invalid)
	}

	if l.Close(); Put(folder, note(1)) == nil {
		t.Error("an entry was kept with no spool")
	}
}

func TestEntriesComeInTheOrderOfTheirEvents(t *testing.T) {
	t.Parallel()
	folder := home.At(t.TempDir())
	l := start(t, folder, "s1")
	for _, second := range []int64{2, 1} {
		must(t, Put(folder, Entry{Report: &wire.Report{Event: model.Event{At: time.Unix(second, 0)}}}))
	}
	if l.Drain(); l.entries[0].Report.Event.At.Unix() != 1 {
		t.Errorf("the first is %+v", l.entries[0].Report)
	}
}

func TestABridgeWhoseFolderWasMovedLeavesTheNextOnesSpoolAlone(t *testing.T) {
	t.Parallel()
	folder := home.At(t.TempDir())
	old := start(t, folder, "s1")
	must(t, os.Rename(folder.Spool(), folder.Spool()+".moved"))
	l := start(t, folder, "s2")
	must(t, Put(folder, note(0)))
	old.Drain()
	old.Close()
	if l.Drain(); len(l.entries) != 1 {
		t.Errorf("%d entries came", len(l.entries))
	}
}

func TestOfALargeRequestOnlyTheSummaryIsKept(t *testing.T) {
	t.Parallel()
	folder := home.At(t.TempDir())
	l := start(t, folder, "s1")
	command := "echo " + strings.Repeat("x", 1<<20)
	ask := &model.Ask{Content: model.Content{Tool: "Bash", Command: command}, Prompt: model.PromptShown, Payload: []byte(command)}
	must(t, Put(folder, Entry{Report: &wire.Report{Event: model.Event{Kind: model.EventAsk, Ask: ask}}}))
	l.Drain()
	if kept := l.entries[0].Report.Event.Ask; kept.Content.Summary() != ask.Content.Summary() || len(kept.Payload) > 0 {
		t.Errorf("it was kept as %.300v", kept)
	}
}
