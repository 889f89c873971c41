package model

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// maxEvidenceBytes bounds what a refused sender can make us keep.
const maxEvidenceBytes = 16 << 10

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
