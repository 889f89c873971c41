package bridge

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/identity"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sender"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// spareFiles are kept free of held connections, so that the person can still connect and answer.
const spareFiles = 20

// Requests opens requests, holds their senders, and ends them.
type Requests struct {
	service  *Service
	history  *history
	attempts tokenLocks

	// The service's lock guards these.
	holds holds
	judge *judge
}

// opening is a request as the service is about to open it.
type opening struct {
	event  model.Event
	sender model.Sender
	// digest is of its content, and resumes the id that it had with an earlier bridge.
	digest  string
	resumes model.RequestID
}

// Ask opens a request, or finds the one that this sender made before. The
// caller must then range over the waiter's bulletins.
func (rs *Requests) Ask(caller identity.Caller, report bridgeclient.Report) (*Waiter, error) {
	s := rs.service
	if err := cmp.Or(s.Reports.checkCaller(caller, report.Nonce), checkReport(report), checkAsk(report)); err != nil {
		return nil, err
	}
	w := &Waiter{service: s, token: tokenOf(caller.Self().Process, report.Nonce)}
	request := opening{digest: digestOfAsk(report.Event), resumes: report.Resumes}
	defer rs.attempts.lock(w.token)()

	ticket, earlier, err := rs.findTicket(w.token)
	switch {
	case err != nil && report.Resumes != "": // a first attempt can do without a journal that cannot be read
		return nil, err
	case earlier != nil && ticket.Digest != request.digest:
		return nil, Refuse(bridgeclient.CodeConflict, "request %s was made with other content", ticket.Request)
	case earlier != nil:
		w.id, w.hold = ticket.Request, earlier
		return w, s.try(func(now time.Time) error {
			w.countConnectionLocked(+1, now)
			rs.judge.senderCameLocked(w.id)
			return nil
		})
	case report.Resumes != "" && rs.hasRecord(report.Resumes):
		return nil, Refuse(bridgeclient.CodeConflict, "request %s was not made by this process", report.Resumes)
	}

	request.sender = model.Sender{Token: w.token, Route: report.Route, Action: actionOf(report.Event.Ask.Content)}
	canHold := proc.CanOpen(spareFiles)
	var joined bool
	var pending pendingVerdicts
	err = s.Reports.admit(caller, report, func(p *identity.Process, report bridgeclient.Report, now time.Time) (err error) {
		defer s.Reports.heardLocked(p, report)
		request.event, request.sender.Beside = report.Event, s.Reports.besideLocked(p, report.Event.Session)
		if can, _ := sender.Of(report.Route); can.InTerminal && p.Traits.Headless && report.Event.Ask.Prompt == model.PromptShown {
			request.event.Ask.Prompt = model.PromptHidden // with nobody to ask, it would have denied the call at once
		}
		if record, found := rs.judge.decided.find(request, now); found {
			w.id, w.hold = record.Request, endedHold(record.Ending)
			s.journal.StageTicket(w.token, journal.Ticket{Request: w.id, Digest: request.digest})
			s.journal.Written() // no other change need follow
			return nil
		}
		if w.id, err = rs.openLocked(request, now); err != nil {
			return err
		}
		w.joinLocked(canHold, now)
		joined, pending = s.board.Joined(w.id, w.token), rs.judge.pendingLocked(w.id)
		return nil
	})
	if err != nil {
		return nil, err
	}
	pending.awaitDecisions(rs.judge.wait)
	w.endedAtOnce = isClosed(w.hold.ended)
	if description := report.Event.Ask.Content.Description; joined && description != "" {
		rs.extendDescription(w.id, description)
	}
	return w, nil
}

// openLocked opens a request, stages it for the journal and starts to judge it. It has a hold
// until this change is passed on, even if it has ended already. An empty id means that there was nothing left to ask.
func (rs *Requests) openLocked(request opening, now time.Time) (model.RequestID, error) {
	s := rs.service
	event, token := request.event, request.sender.Token
	if s.journal.IsBacklogged() {
		s.board.Apply(model.Event{Kind: model.EventWaiting, Session: event.Session, At: event.At, Text: event.Ask.Content.Summary()}, now)
		return "", Refuse(bridgeclient.CodeLimit, "the journal cannot be written, and the limit on requests kept in memory is reached")
	}
	id, err := s.board.Ask(event, request.sender, request.resumes, now)
	if err != nil || id == "" {
		return "", err
	}
	if h := rs.holds.of(id); s.board.Joined(id, token) {
		rs.judge.senderCameLocked(id)
		s.saver.saveNow(event.Session)
	} else {
		content := event.Ask.Content.Readable()
		s.journal.StageDetail(model.Detail{ID: id, Content: content, Payload: event.Ask.Payload})
		if h.reviewed = false; event.Kind == model.EventAsk {
			s.Work.tracker.HearRequest(id, event)
		}
		rs.judge.openedLocked(id, content, request.sender.Action, now)
	}
	if token != "" {
		s.journal.StageTicket(token, journal.Ticket{Request: id, Digest: request.digest})
	}
	s.followers.followSubagent(event, s.board.Facts(event.Session).Transcript)
	return id, nil
}

// findTicket returns what a token was given for, and that request's hold. The
// hold is nil if there is no such request, or a crash left only its ticket.
func (rs *Requests) findTicket(token string) (ticket journal.Ticket, h *hold, err error) {
	s := rs.service
	if ticket, err = s.journal.Ticket(token); err != nil || ticket.Request == "" {
		return ticket, nil, err
	}
	if err := s.try(func(time.Time) error {
		if _, open := s.board.SessionOf(ticket.Request); open || rs.holds[ticket.Request] != nil {
			h = rs.holds.of(ticket.Request)
		}
		return nil
	}); err != nil || h != nil {
		return ticket, h, err
	}
	record, err := s.journal.Record(ticket.Request)
	if errors.Is(err, model.ErrNotFound) {
		return ticket, nil, nil
	}
	if err != nil {
		return ticket, nil, err
	}
	return ticket, endedHold(record.Ending), nil
}

func (rs *Requests) hasRecord(id model.RequestID) bool {
	_, err := rs.service.journal.Record(id)
	return err == nil
}

// Conclude takes a sender's last word on its request, and returns the record.
func (rs *Requests) Conclude(caller identity.Caller, id model.RequestID, conclusion bridgeclient.Conclusion) (model.Record, error) {
	s := rs.service
	if err := s.Reports.checkCaller(caller, conclusion.Nonce); err != nil {
		return model.Record{}, err
	}
	record, err := rs.conclude(tokenOf(caller.Self().Process, conclusion.Nonce), id, conclusion.Receipt)
	if err == nil && !conclusion.Receipt.Delivered { // an agent waits for the hook that confirms a delivery
		awaitWrite(s.journal.Written())
	}
	return record, err
}

func (rs *Requests) conclude(token string, id model.RequestID, receipt model.Receipt) (model.Record, error) {
	s := rs.service
	ticket, err := s.journal.Ticket(token)
	if err != nil {
		return model.Record{}, err
	}
	if ticket.Request != id {
		return model.Record{}, Refuse(bridgeclient.CodeForbidden, "request %s was not made by this process", id)
	}
	// The receipt is applied at once, so that no answer gets in after it. But if
	// the request ends meanwhile, the board can find it only through its record.
	for applied := false; !applied; {
		record, lookupErr := s.journal.Record(id)
		var committing *commit
		if err := s.try(func(now time.Time) error {
			_, open := s.board.SessionOf(id)
			committing, applied = rs.holds.committing(id), open || lookupErr == nil
			return s.board.Conclude(sessionOf(record), id, receipt, now)
		}); err != nil {
			return model.Record{}, err
		}
		if committing != nil {
			<-committing.done
		} else if !applied && !rs.hasRecord(id) {
			return model.Record{}, lookupErr
		}
	}
	return rs.history.amend(id, func(record model.Record) model.Record { return record.With(receipt) })
}

// extendDescription takes in what a second sender of a call adds to its
// description: guard is told why the agent asks, and a hook is not. It reads
// the journal, so it is called outside the lock.
func (rs *Requests) extendDescription(id model.RequestID, description string) {
	s := rs.service
	detail, err := s.journal.Detail(id)
	if first := detail.Content.Description; err == nil && description != first && strings.HasPrefix(description, first) {
		detail.Content.Description = description
		s.journal.StageDetail(detail)
		s.journal.Written() // no other change need follow
	}
}
