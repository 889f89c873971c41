package bridge

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/journal"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/model"
)

// pulseInterval is how often a sender that hides its agent's prompt is told that
// the bridge still runs. If the bridge freezes, that sender soon lets go.
const pulseInterval = time.Second

// hold is what the senders of one open request wait on.
type hold struct {
	ended chan struct{}
	// ending may be read once ended is closed.
	ending model.Ending
	// connections are counted by token, as a sender's new one can come before its old one is seen to drop.
	connections map[string]int
}

func newHold() *hold { return &hold{ended: make(chan struct{}), connections: map[string]int{}} }

func endedHold(ending model.Ending) *hold {
	h := newHold()
	h.ending = ending
	close(h.ended)
	return h
}

// holdLocked returns the hold of a request, open or ended.
func (b *bridge) holdLocked(id model.RequestID) (*hold, error) {
	if h, ok := b.holds[id]; ok {
		return h, nil
	}
	if _, open := b.board.SessionOf(id); !open {
		record, err := b.journal.Record(id)
		return endedHold(record.Ending), err
	}
	return b.newHoldLocked(id), nil
}

func (b *bridge) newHoldLocked(id model.RequestID) *hold {
	if b.holds[id] == nil {
		b.holds[id] = newHold()
	}
	return b.holds[id]
}

func (b *bridge) releaseLocked(record model.Record) {
	if h, ok := b.holds[record.Request]; ok {
		h.ending = record.Ending
		close(h.ended)
		delete(b.holds, record.Request)
	}
}

// askLocked opens a request and has it written, with its hold ready even if it
// has ended already. An empty id means that there was nothing left to ask.
func (b *bridge) askLocked(event model.Event, sender model.Sender, digest string, resumes model.RequestID, now time.Time) (model.RequestID, error) {
	if b.journal.IsBacklogged() {
		return "", failure(bridgeclient.CodeLimit, "the journal cannot be written, and the limit on requests kept in memory is reached")
	}
	id, err := b.board.Ask(event, sender, resumes, now)
	if err != nil || id == "" {
		return "", err
	}
	b.newHoldLocked(id)
	b.followSubagentLocked(event)
	if !b.board.Joined(id, sender.Token) {
		b.journal.StageDetail(model.Detail{ID: id, Content: event.Ask.Content.Readable(), Payload: event.Ask.Payload})
	}
	if sender.Token != "" {
		b.journal.StageTicket(sender.Token, journal.Ticket{Request: id, Digest: digest})
	}
	b.saveAtOnceLocked(event.Session)
	return id, nil
}

func digestOf(parts ...[]byte) string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:", len(part))
		sum.Write(part)
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

// actionOf digests what a call would do, without what its senders may each word their own way.
func actionOf(content model.Content) string {
	content.Subject, content.Description, content.Cwd, content.Grants, content.CanStop = "", "", "", nil, false
	content.Fields = slices.SortedStableFunc(slices.Values(content.Fields), func(x, y model.Field) int { return cmp.Compare(x.Label, y.Label) })
	encoded, _ := json.Marshal(content) // it came from JSON
	return digestOf(encoded)
}

// tokenOf names one request of one process, so that no other can resume or conclude it.
func tokenOf(peer proc.Info, nonce string) string {
	return digestOf(nameOf(peer.Process), []byte(nonce))
}

func nameOf(process model.Process) []byte {
	return fmt.Appendf(nil, "%d/%d", process.PID, process.Start)
}

// waiter is a connected sender.
type waiter struct {
	id            model.RequestID
	token, digest string
	hold          *hold
}

// rejoinLocked connects a sender to the request that it made before.
func (b *bridge) rejoinLocked(me *waiter, ticket journal.Ticket, now time.Time) (err error) {
	if ticket.Digest != me.digest {
		return failure(bridgeclient.CodeConflict, "request %s was made with other content", ticket.Request)
	}
	me.id = ticket.Request
	if me.hold, err = b.holdLocked(me.id); err == nil {
		b.countConnectionLocked(*me, +1, now)
	}
	return err
}

func (b *bridge) countConnectionLocked(me waiter, change int, now time.Time) {
	me.hold.connections[me.token] += change
	b.board.SetConnected(me.id, me.token, me.hold.connections[me.token] > 0, now)
}

func (b *bridge) serveAsk(w http.ResponseWriter, r *http.Request) error {
	me, err := b.openOrResume(w, r)
	if err != nil {
		return err
	}
	b.streamBulletins(r.Context(), w, me)
	return nil
}

// openOrResume is a function of its own so that the report is not kept in memory during the wait.
func (b *bridge) openOrResume(w http.ResponseWriter, r *http.Request) (waiter, error) {
	peer, report, err := b.readReport(w, r)
	if err != nil {
		return waiter{}, err
	}
	ask := report.Event.Ask
	if ask == nil || ask.Prompt == model.PromptOnly || report.Nonce == "" {
		return waiter{}, failure(bridgeclient.CodeBadRequest, "an ask needs a nonce, and a request that can be answered here")
	}
	if report.Resumes != "" && !journal.IsRequestID(report.Resumes) {
		return waiter{}, failure(bridgeclient.CodeBadRequest, "resumes is not a request id")
	}
	me := waiter{
		token:  tokenOf(peer, report.Nonce),
		digest: digestOf(ask.Payload, []byte(report.Event.Call.Fingerprint), []byte(ask.Content.Summary())),
	}

	ticket, err := b.journal.Ticket(me.token)
	if err != nil {
		return waiter{}, err
	}
	if ticket.Request != "" {
		err = b.try(func(now time.Time) error { return b.rejoinLocked(&me, ticket, now) })
		return me, err
	}
	if report.Resumes != "" && b.hasEnded(report.Resumes) {
		return waiter{}, failure(bridgeclient.CodeConflict, "request %s was not made by this process", report.Resumes)
	}

	sender := model.Sender{Token: me.token, Route: report.Route, Action: actionOf(ask.Content)}
	err = b.admit(peer, report, func(p *agentProcess, event model.Event, now time.Time) (err error) {
		if ticket, _ := b.journal.Ticket(me.token); ticket.Request != "" { // an earlier attempt has only now got in
			return b.rejoinLocked(&me, ticket, now)
		}
		if report.Route == model.RouteHook && p.traits.Headless && event.Ask.Prompt == model.PromptShown {
			event.Ask.Prompt = model.PromptHidden // with nobody to ask, it would have refused at once
		}
		me.id, err = b.askLocked(event, sender, me.digest, report.Resumes, now)
		if me.hold = b.holds[me.id]; me.id == "" {
			me.hold = endedHold(model.Ending{Outcome: model.AnsweredElsewhere, Actor: model.ActorAgent})
		}
		b.countConnectionLocked(me, +1, now)
		b.heardLocked(p, event, report)
		return err
	})
	return me, err
}

// streamBulletins keeps a sender posted until its request ends or it goes away.
func (b *bridge) streamBulletins(ctx context.Context, w http.ResponseWriter, me waiter) {
	w.Header().Set("Content-Type", "application/x-ndjson")
	send := func(bulletin bridgeclient.Bulletin) bool {
		bulletin.Request = me.id
		control := http.NewResponseController(w)
		_ = control.SetWriteDeadline(time.Now().Add(writeTimeout)) // a failure shows in the write
		return json.NewEncoder(w).Encode(bulletin) == nil && (bulletin.Ending != nil || control.Flush() == nil)
	}
	for ctx.Err() == nil {
		select {
		case <-me.hold.ended:
			send(bridgeclient.Bulletin{Ending: &me.hold.ending})
			return
		default:
		}
		next := b.nextBulletinIn(me.id)
		if !send(bridgeclient.Bulletin{Patience: next + pulseInterval}) {
			break
		}
		select {
		case <-me.hold.ended:
		case <-time.After(next):
		case <-ctx.Done():
		}
	}
	b.update(func(now time.Time) { b.countConnectionLocked(me, -1, now) })
}

func (b *bridge) nextBulletinIn(id model.RequestID) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	expiry, hidden := b.board.Expiry(id)
	if hidden {
		return pulseInterval
	}
	return max(expiry.Sub(b.Now()), pulseInterval)
}

func (b *bridge) serveReceipt(w http.ResponseWriter, r *http.Request) error {
	peer, err := peerOf(r)
	if err != nil {
		return err
	}
	var conclusion bridgeclient.Conclusion
	if _, err := readJSON(b, w, r, maxCommandBytes, &conclusion); err != nil {
		return err
	}
	id := model.RequestID(r.PathValue("request"))
	ticket, err := b.journal.Ticket(tokenOf(peer, conclusion.Nonce))
	if err != nil {
		return err
	}
	if ticket.Request != id {
		return failure(bridgeclient.CodeForbidden, "request %s was not made by this process", id)
	}
	record, err := b.conclude(id, conclusion.Receipt)
	return respond(w, record, err)
}

func (b *bridge) conclude(id model.RequestID, receipt model.Receipt) (record model.Record, err error) {
	err = b.try(func(now time.Time) error {
		record, _ = b.journal.Record(id) // there is none while the request is open
		if err := b.board.Conclude(model.SessionKey{Agent: record.Agent, ID: record.Session}, id, receipt, now); err != nil {
			return err
		}
		b.settleLocked(now)
		record, err = b.amendLocked(id, func(standing model.Record) model.Record { return standing.With(receipt) })
		return err
	})
	return record, err
}
