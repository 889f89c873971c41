package bridge

import (
	"errors"
	"fmt"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/bridge/health"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sender/spool"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// ErrTakenLate is for a call whose sender gave up, and whose event has been taken from the spool instead.
var ErrTakenLate = errors.New("the sender gave up, and its event was taken late")

// checkCaller fails for a sender that is not a live process of this machine.
func (r *Reports) checkCaller(caller identity.Caller, nonce string) error {
	s := r.service
	if !errors.Is(caller.Err, identity.ErrCallerGone) {
		return caller.Err
	}
	s.spool.Drain() // a hook writes there before it exits
	return s.try(func(time.Time) error {
		if r.arrivals.of(nonce) == late {
			return ErrTakenLate
		}
		return caller.Err
	})
}

func (r *Reports) lateSink() spool.Sink {
	s := r.service
	return spool.Sink{
		Entry: func(entry spool.Entry) {
			if err := r.takeLate(entry); err != nil {
				s.drops.Count(health.LateRefused, "a late event was dropped: "+err.Error())
			}
		},
		Invalid: func(err error) { s.drops.Count(health.LateRefused, err.Error()) },
		Overflowed: func(count int) {
			s.drops.Add(health.Overflow, count, "the oldest late events gave way to newer ones")
		},
	}
}

// takeLate applies what a sender left in the spool. Every other call waits for
// the spool, so this reads neither the journal nor a session's folder.
func (r *Reports) takeLate(entry spool.Entry) error {
	s := r.service
	switch delivery := entry.Delivery; {
	case entry.Report != nil:
		return r.takeLateReport(entry.Chain, bridgeclient.Report(*entry.Report))
	case delivery != nil:
		s.update(func(time.Time) {
			r.arrivals.note(delivery.Nonce, late)
			s.jobs.Go(func() {
				if _, err := s.Requests.conclude(tokenOf(entry.Chain[0], delivery.Nonce), delivery.Request, model.Receipt{Delivered: true}); err != nil {
					s.drops.Count(health.LateRefused, "a late receipt was dropped: "+err.Error())
				}
			})
		})
	case entry.MessageReceipt != nil:
		return s.Messages.handovers.confirm(entry.Chain[0], *entry.MessageReceipt)
	case entry.Drift != nil:
		found := entry.Drift.Found
		if found.Version == "" { // a new session's registry entry may not have been read yet
			_, listing := s.followers.findListing(entry.Chain, entry.Drift.Session)
			found.Version = listing.Drift.Version
		}
		s.Status.drift.Count(entry.Drift.Session, found)
	case entry.Drop != nil && entry.Drop.Unreadable:
		s.drops.Count(health.NotUnderstood, entry.Drop.What)
	case entry.Drop != nil:
		s.drops.Add(health.Overflow, max(entry.Drop.Count, 1), entry.Drop.What)
	default:
		return errors.New("it is of a kind that this bridge does not know")
	}
	return nil
}

// takeLateReport applies an event whose sender has gone, so that the kernel can
// no longer vouch for it. It changes the status of a known session and no more.
func (r *Reports) takeLateReport(chain []model.Process, report bridgeclient.Report) error {
	s := r.service
	if err := checkReport(report); err != nil {
		return err
	}
	report.Event = report.Event.WithinLimits()
	report.Event.At = notAfter(report.Event.At, s.clock())
	if report.Event.Injected {
		report.Event.Text = "" // or its words would pass for the user's
	}
	report.Event.Injected = true // so that a prompt lifts no quarantine, and says nothing of a pane
	key := &report.Event.Session
	// The agent's registry makes a session known too, and may not have been read yet.
	var listed identity.Description
	var listing agent.Listing
	if s.ownerOf(*key).PID == 0 {
		var info proc.Info
		if info, listing = s.followers.findListing(chain, *key); info.PID != 0 {
			listed = s.recognizer.Describe(info)
		}
	}
	return s.try(func(now time.Time) error {
		if r.arrivals.of(report.Nonce) != notYet {
			s.Messages.handovers.gaveUpLocked(tokenOf(chain[0], report.Nonce), now)
			return nil // the call got through after all
		}
		if _, alive := s.board.Owner(*key); !alive && listed.Process.PID != 0 {
			_ = s.owners.Claim(s.owners.Adopt(listed), *key, false, listing, now) // a failure shows in the next claim
		}
		if p := s.owners.Lookup(chain[0]); key.ID == "" && p != nil {
			*key = p.Current // guard names its child first, and may not know the id
		}
		p, err := s.owners.ClaimLate(chain, *key, now)
		if err != nil {
			return err
		}
		r.arrivals.note(report.Nonce, late)
		s.drops.Count(health.Late, fmt.Sprintf("the %s event of session %s was applied %v after its hook began", report.Event.Kind, key.ID, now.Sub(report.Event.At).Round(time.Millisecond)))
		if !isAnswerable(report.Event) {
			return r.takeEventLocked(p, report, now)
		}
		defer r.heardLocked(p, report)
		return r.openAbandonedLocked(report, tokenOf(chain[0], report.Nonce), now)
	})
}

// openAbandonedLocked opens a request whose sender has gone and ends it in the
// same step, so that it is never answerable and its row is left waiting.
func (r *Reports) openAbandonedLocked(report bridgeclient.Report, token string, now time.Time) error {
	s := r.service
	sender := model.Sender{Token: token, Route: report.Route, Action: actionOf(report.Event.Ask.Content)}
	// With an id of its own the board takes it for resumed, and so checks that the pane has not answered it meanwhile.
	id, err := s.Requests.openLocked(opening{event: report.Event, sender: sender, resumes: journal.MintRequestID()}, now)
	if err != nil {
		return err
	}
	if s.board.SetConnected(id, token, false, now); !s.board.Joined(id, token) {
		s.Requests.judge.showLocked(id, now)
	}
	if _, open := s.board.SessionOf(id); !open || s.board.Joined(id, token) {
		return nil // it has ended already, or another sender still waits for it
	}
	return s.board.Conclude(report.Event.Session, id, model.Receipt{Outcome: model.TransportLost}, now)
}
