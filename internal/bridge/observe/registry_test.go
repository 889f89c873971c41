package observe

import (
	"fmt"
	"os"
	"syscall"
	"testing"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/claude"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

var ownListing = fmt.Sprintf("config/sessions/%d.json", os.Getpid())

func (r *rig) self() model.Process {
	info, err := proc.Read(os.Getpid())
	r.must(err)
	return info.Process
}

// listing returns a listing of the test's own process.
func (r *rig) listing(session string) string {
	return fmt.Sprintf(`{"pid":%d,"procStart":%q,"sessionId":%q}`, os.Getpid(), proc.StartText(r.self()), session)
}

func (r *rig) watchConfig() { r.WatchConfig(claude.Adapter{}, r.at("config")) }

// wantListed checks the very next report.
func (r *rig) wantListed(session model.SessionID) {
	r.tb.Helper()
	if got := receive(r.tb, r.listings); got.Session.ID != session {
		r.tb.Fatalf("%s was listed, want %s", got.Session.ID, session)
	}
}

func TestRegistryIsFollowedThroughEveryKindOfChange(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.watchConfig()
	for _, step := range []struct {
		name   string
		change func(listing string)
	}{
		{"created", func(listing string) { r.write(ownListing, listing) }},
		{"rewritten", func(listing string) { r.write(ownListing, listing) }},
		{"renamed over", func(listing string) { r.replace(ownListing, listing) }},
		{"config removed", func(listing string) { r.must(os.RemoveAll(r.at("config"))); r.write(ownListing, listing) }},
		{"folder moved", func(listing string) {
			r.must(os.Rename(r.at("config/sessions"), r.at("old")))
			r.write(ownListing, listing)
		}},
		{"config moved, then reported", func(listing string) {
			r.must(os.Rename(r.at("config"), r.at("older")))
			r.write(ownListing, listing)
			r.watchConfig()
		}},
		{"still followed", func(listing string) { r.write(ownListing, listing) }},
	} {
		step.change(r.listing(step.name))
		r.wantListed(model.SessionID(step.name))
	}
}

func TestATornListingLeavesTheLastWholeOne(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write(ownListing, r.listing("first"))
	r.watchConfig()
	r.wantListed("first")

	next := r.listing("second")
	r.write(ownListing, next[:20])
	if got, ok := r.Listing(r.self()); !ok || got.Session.ID != "first" {
		t.Errorf("in mid-write, Listing = %+v, %t", got, ok)
	}
	r.append(ownListing, next[20:])
	r.wantListed("second")

	r.must(os.Remove(r.at(ownListing)))
	if got, ok := r.Listing(r.self()); ok {
		t.Errorf("once removed, Listing = %+v", got)
	}
}

func TestTheLastOfManyQuickChangesIsReported(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.watchConfig()
	for i := range 300 {
		r.write(ownListing, r.listing(fmt.Sprintf("%03d", i)))
	}
	for last := model.SessionID(""); last != "299"; {
		next := receive(t, r.listings).Session.ID
		if next <= last {
			t.Fatalf("%s was listed after %s", next, last)
		}
		last = next
	}
}

func TestStaleListingsAreIgnored(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("config/sessions/99999999.json", `{"pid":99999999,"sessionId":"dead"}`)
	r.must(syscall.Mkfifo(r.at(fmt.Sprintf("config/sessions/%d.json", os.Getppid())), 0o600))
	r.watchConfig()
	r.write(ownListing, fmt.Sprintf(`{"pid":%d,"procStart":"1","sessionId":"reused"}`, os.Getpid()))
	if got, ok := r.Listing(r.self()); ok {
		t.Errorf("Listing = %+v", got)
	}
	r.write(ownListing, r.listing("live"))
	r.wantListed("live")
	if got, ok := r.Listing(model.Process{PID: os.Getpid(), Start: 1}); ok {
		t.Errorf("an earlier owner of the pid gets %+v", got)
	}
}

// callingSink calls every method from within a report.
type callingSink struct {
	*rig
	observer *Observer
}

func (s *callingSink) Listed(process model.Process, listing agent.Listing) {
	s.observer.WatchConfig(claude.Adapter{}, s.at("other"))
	s.observer.Follow(listing.Session, claude.Adapter{}, s.at("t.jsonl"))
	s.observer.Unfollow(listing.Session)
	listing, _ = s.observer.Listing(process)
	s.observer.Close()
	s.listings <- listing
}

func TestTheSinkMayCallTheObserver(t *testing.T) {
	t.Parallel()
	sink := &callingSink{rig: newRig(t)}
	sink.observer = New(sink, nil)
	sink.write(ownListing, sink.listing("s"))
	sink.observer.WatchConfig(claude.Adapter{}, sink.at("config"))
	sink.wantListed("s")
}
