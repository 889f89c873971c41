package model

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// maxEvidenceBytes bounds what a refused sender can make us keep.
const maxEvidenceBytes = 16 << 10

// quarantine is why a session was set aside, and how it looked then.
type quarantine struct {
	By      Operator  `json:"by"`
	Reason  string    `json:"reason"`
	At      time.Time `json:"at"`
	Summary string    `json:"summary"`
	Request *Request  `json:"request,omitempty"`
}

func (q *quarantine) ending() Ending {
	return Ending{Outcome: Quarantined, Actor: q.By.Actor, Via: q.By.Via, Reason: "the session is in quarantine"}
}

func (e *entry) quarantineNote(by Operator, reason string, now time.Time) *quarantine {
	row := e.row()
	note := &quarantine{By: by, Reason: reason, At: now, Summary: row.Summary, Request: row.Last}
	if r := e.foremost(); r != nil {
		request := r.view()
		request.Answerable, request.Blocked = false, "its session is in quarantine"
		note.Request = &request
	}
	return note
}

// Quarantine sets a session aside until it is restored or prompted again.
func (b *Board) Quarantine(key SessionKey, by Operator, now time.Time) error {
	e, err := b.entry(key)
	if err != nil || e.Quarantine != nil {
		return err
	}
	reason := "quarantined by a script"
	if by.Actor == ActorUser {
		reason = "quarantined by the user"
	}
	if e.dead() {
		reason += "; " + e.deathNotice()
	}
	e.Quarantine = e.quarantineNote(by, reason, now)
	b.endAll(e, e.Quarantine.ending(), now)
	b.touch(e, now)
	b.trimQuarantine()
	return nil
}

// Restore takes a session out of quarantine. One that died in mid-turn is an
// orphan again, for the full time, and one that has ended leaves.
func (b *Board) Restore(key SessionKey, now time.Time) error {
	e, err := b.quarantined(key)
	if err != nil {
		return err
	}
	if e.Refusal != nil {
		return refuse(ErrConflict, "%s is a refused report, not a session: it can only be purged", key.ID)
	}
	if e.Left {
		b.remove(e)
		return nil
	}
	e.Quarantine = nil
	if e.dead() {
		e.Died = now
	}
	b.touch(e, now)
	return nil
}

// Purge removes a quarantined row.
func (b *Board) Purge(key SessionKey) error {
	e, err := b.quarantined(key)
	if err == nil {
		b.remove(e)
	}
	return err
}

// MarkSeen moves a done or failed session to idle.
func (b *Board) MarkSeen(key SessionKey, now time.Time) error {
	e, err := b.entry(key)
	if err == nil && (e.Phase == StateDone || e.Phase == StateFailed) {
		e.Phase = StateIdle
		b.touch(e, now)
	}
	return err
}

// Visit says that an operator has gone to a session's pane, where its own prompts must now show.
func (b *Board) Visit(key SessionKey, by Operator, now time.Time) error {
	if e, ok := b.entries[key]; ok {
		b.handBackHidden(e, Ending{Outcome: HandedBack, Actor: by.Actor, Via: by.Via, Reason: "its pane was visited"}, now)
	}
	return b.MarkSeen(key, now)
}

// AtPrompt returns nil if, by all that it has reported, a session has finished
// a turn and sits at its input line.
func (b *Board) AtPrompt(key SessionKey) error {
	e, err := b.entry(key)
	switch {
	case err != nil:
		return err
	case e.dead() || e.Quarantine != nil || e.midTurn():
		return refuse(ErrConflict, "the session is not at its prompt: its state is %s", e.Shown)
	case e.TurnEnded.IsZero():
		return refuse(ErrConflict, "the session has not finished a turn yet, so it may not be at its prompt")
	default:
		return nil
	}
}

func (b *Board) entry(key SessionKey) (*entry, error) {
	e, ok := b.entries[key]
	if !ok || e.Unlisted {
		return nil, refuse(ErrNotFound, "there is no session %q", key.ID)
	}
	return e, nil
}

func (b *Board) quarantined(key SessionKey) (*entry, error) {
	e, err := b.entry(key)
	if err == nil && e.Quarantine == nil {
		return nil, refuse(ErrConflict, "session %s is not in quarantine", key.ID)
	}
	return e, err
}

// Refusal is a report that was not admitted.
type Refusal struct {
	// Claimed is the session that the report said it was from.
	Claimed SessionKey
	Reason  string
	Sender  Owner
	Cwd     string
	// Content is nil unless the report was a request.
	Content *Content
	Payload []byte
}

// refused is what a refused entry keeps.
type refused struct {
	Claimed  SessionKey `json:"claimed"`
	Count    int        `json:"count"`
	Evidence Detail     `json:"evidence"`
	Asked    bool       `json:"asked,omitempty"`
}

// Refuse shows a refused report in quarantine, under a minted id. Repeats merge.
func (b *Board) Refuse(report Refusal, now time.Time) {
	claimed := SessionKey{Agent: Agent(headline(string(report.Claimed.Agent))), ID: SessionID(headline(string(report.Claimed.ID)))}
	e := b.refusedEntry(claimed)
	e.Refusal.Count++
	e.Owner, e.Heard, e.Died = report.Sender, now, time.Time{}
	if report.Sender.Process.PID == 0 {
		e.Died = now
	}
	e.learn(Facts{Cwd: report.Cwd})
	e.Quarantine.At, e.Quarantine.Reason = now, "refused: "+headline(report.Reason)
	if e.Refusal.Count > 1 {
		e.Quarantine.Reason += fmt.Sprintf(" (%d times)", e.Refusal.Count)
	}
	if report.Content != nil || !e.Refusal.Asked {
		e.keepEvidence(report, RequestID("r"+b.rules.Mint()), now)
	}
	b.touch(e, now)
	b.trimQuarantine()
}

func (b *Board) refusedEntry(claimed SessionKey) *entry {
	for _, e := range b.entries {
		if e.Refusal != nil && e.Refusal.Claimed == claimed {
			return e
		}
	}
	e := &entry{
		Key: b.mintKey(cmp.Or(claimed.Agent, "unknown")), Phase: StateIdle,
		Refusal: &refused{Claimed: claimed}, Quarantine: &quarantine{By: Operator{Actor: ActorBridge}},
	}
	b.entries[e.Key] = e
	return e
}

func (e *entry) keepEvidence(report Refusal, id RequestID, now time.Time) {
	content, summary := Content{Kind: KindUnknown}, "Refused status report"
	if report.Content != nil {
		content = report.Content.Readable()
		summary = content.Summary()
	}
	content.Tool = headline(content.Tool)
	if len(report.Payload) > maxEvidenceBytes {
		content = Content{Kind: content.Kind, Tool: content.Tool, Text: summary}
	}
	e.Refusal.Asked = report.Content != nil
	e.Refusal.Evidence = Detail{ID: id, Content: content, Payload: slices.Clone(report.Payload[:min(len(report.Payload), maxEvidenceBytes)])}
	e.Quarantine.Summary = summary
	e.Quarantine.Request = &Request{ID: id, Tool: content.Tool, Summary: summary, Kind: content.Kind, Opened: now, Blocked: "its sender is not a known session"}
}

// Evidence returns the report behind a refused entry's request.
func (b *Board) Evidence(id RequestID) (Detail, bool) {
	for _, e := range b.entries {
		if e.Refusal != nil && e.Refusal.Evidence.ID == id {
			return e.Refusal.Evidence, true
		}
	}
	return Detail{}, false
}

func (b *Board) mintKey(agent Agent) SessionKey {
	return SessionKey{Agent: agent, ID: SessionID("q" + b.rules.Mint())}
}

// trimQuarantine caps sessions and refused entries apart, so that a flood of
// the one cannot push out the other.
func (b *Board) trimQuarantine() {
	var sessions, refusals []*entry
	for _, e := range b.entries {
		if e.Refusal != nil {
			refusals = append(refusals, e)
		} else if e.Quarantine != nil {
			sessions = append(sessions, e)
		}
	}
	b.keepNewest(sessions, MaxQuarantined)
	b.keepNewest(refusals, MaxRefusedEntries)
}

func (b *Board) keepNewest(entries []*entry, limit int) {
	if len(entries) <= limit {
		return
	}
	slices.SortFunc(entries, func(x, y *entry) int { return y.Quarantine.At.Compare(x.Quarantine.At) })
	for _, e := range entries[limit:] {
		b.remove(e)
	}
}
