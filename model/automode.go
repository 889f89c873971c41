package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Blocks are repeated, and need attention, at the counts at which Claude Code gives up on auto mode.
const (
	blocksInARow = 3
	blocksInAll  = 20
)

// maxRememberedBlocks is more calls than a model makes at once.
const maxRememberedBlocks = 32

// autoMode is what a session's agent has blocked by itself, without asking anyone.
type autoMode struct {
	// Recent are kept because a hook, a second copy of it and the transcript can each tell of one block.
	Recent []blockedCall `json:"recent,omitempty"`
	Total  int           `json:"total,omitempty"`
	// Shown counts the blocks since Prompted, when the user last typed. The row shows only those.
	Shown    int       `json:"shown,omitempty"`
	Prompted time.Time `json:"prompted,omitzero"`
}

type blockedCall struct {
	Call
	Record   RequestID `json:"record"`
	Subagent string    `json:"subagent,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	At       time.Time `json:"at"`
	// Past says that the agent has got on since, or that the person has seen it.
	Past bool `json:"past,omitempty"`
	// AtLimit says that it brought the session's total to a multiple of blocksInAll.
	AtLimit bool `json:"at_limit,omitempty"`
}

// noteResult takes the end of any tool call, before the call is forgotten.
func (b *Board) noteResult(e *entry, event Event, now time.Time) {
	known := e.AutoMode.find(event.Call)
	switch {
	case event.Result != ResultBlocked && known == nil:
		e.AutoMode.movePast(func(c blockedCall) bool { return c.Subagent == event.Subagent.ID && c.At.Before(event.At) })
	case event.Result != ResultBlocked:
	case known == nil:
		b.recordBlock(e, event, now)
	case !strings.Contains(known.Reason, headline(event.Text)):
		known.Reason = headline(withReason(known.Reason, event.Text))
		b.changes.Corrections = append(b.changes.Corrections, Correction{Request: known.Record, Text: blockReason(event)})
	}
}

func (b *Board) recordBlock(e *entry, event Event, now time.Time) {
	summary := cmp.Or(headline(event.Call.Summary), e.summaryOf(event.Call.ID), "A tool call")
	input := Content{Kind: KindApproval}
	if event.Input != nil {
		input = event.Input.Readable()
	} else {
		input.Tool, input.Subject, _ = strings.Cut(summary, ": ")
	}
	record := Record{
		Time: now, Agent: e.Key.Agent, Session: e.Key.ID, Request: RequestID("r" + b.rules.Mint()),
		Tool: headline(input.Tool), Summary: summary, Ending: Ending{Outcome: Blocked, Actor: ActorAgent, Reason: blockReason(event)},
		Route: RouteHook, Title: e.title(), Subagent: event.Subagent.Label(), ToolUseID: event.Call.ID,
		Cwd: cmp.Or(clip(input.Cwd, maxPathLength), e.Facts.Cwd), Branch: e.Facts.Branch, Input: &input,
	}
	b.changes.Ended = append(b.changes.Ended, record)
	e.AutoMode.add(blockedCall{
		Call:   Call{ID: event.Call.ID, Fingerprint: clip(event.Call.Fingerprint, headlineLength), Summary: summary},
		Record: record.Request, Subagent: event.Subagent.ID, Reason: headline(event.Text), At: event.At,
		Past: event.At.Before(e.TurnEnded) || e.Quarantine != nil,
	})
}

func blockReason(event Event) string {
	if IsEnvelope(event.Text) {
		return ""
	}
	return clip(strings.TrimSpace(event.Text), maxTextLength)
}

// withReason joins two accounts of why a call was blocked, unless one has all of the other.
func withReason(first, second string) string {
	switch {
	case strings.Contains(first, second):
		return first
	case strings.Contains(second, first):
		return second
	default:
		return first + ": " + second
	}
}

// summaryOf names a call that a transcript gives only the id of.
func (e *entry) summaryOf(id ToolUseID) string {
	for _, c := range slices.Concat(e.Calls, e.transcribedCalls) {
		if id != "" && c.ID == id {
			return c.Summary
		}
	}
	return ""
}

func (e *entry) noteTranscribedCall(c Call) {
	if c.ID != "" {
		c.Summary = headline(c.Summary)
		e.transcribedCalls = append(e.transcribedCalls[max(0, len(e.transcribedCalls)+1-maxRememberedBlocks):], call{Call: c})
	}
}

func (a *autoMode) find(c Call) *blockedCall {
	for i, known := range a.Recent {
		if c.ID != "" && c.ID == known.ID && (c.Fingerprint == known.Fingerprint || c.Fingerprint == "" || known.Fingerprint == "") {
			return &a.Recent[i]
		}
	}
	return nil
}

// add keeps the blocks in the order in which they happened, which is not always that in which they arrive.
func (a *autoMode) add(c blockedCall) {
	a.Total++
	c.AtLimit = a.Total%blocksInAll == 0
	if c.At.Before(a.Prompted) {
		c.Past = true
	} else {
		a.Shown++
	}
	a.Recent = append(a.Recent[max(0, len(a.Recent)+1-maxRememberedBlocks):], c)
	slices.SortStableFunc(a.Recent, func(x, y blockedCall) int { return x.At.Compare(y.At) })
}

func (a *autoMode) movePast(matches func(blockedCall) bool) {
	for i, c := range a.Recent {
		a.Recent[i].Past = c.Past || matches(c)
	}
}

func (a *autoMode) movePastAll() { a.movePast(func(blockedCall) bool { return true }) }

// clearRow is for when the user has typed to the session, and so has seen its blocks in the pane.
func (a *autoMode) clearRow(at time.Time) {
	a.movePastAll()
	a.Shown, a.Prompted = 0, at
}

// keepsBlocking reports whether the blocks are repeated.
func (a *autoMode) keepsBlocking() bool {
	inARow, atLimit := 0, false
	for _, c := range a.Recent {
		if !c.Past {
			inARow, atLimit = inARow+1, atLimit || c.AtLimit
		}
	}
	return inARow >= blocksInARow || atLimit
}

// latest returns the block that the row shows, or nil.
func (a *autoMode) latest() *blockedCall {
	if a.Shown == 0 || len(a.Recent) == 0 {
		return nil
	}
	return &a.Recent[len(a.Recent)-1]
}

func (c *blockedCall) headline() string { return "Auto mode blocked " + c.Summary }

// notice puts the reason before the call, where a long command cannot push it off the row.
func (a *autoMode) notice() string {
	last := a.latest()
	if last == nil {
		return ""
	}
	notice := last.headline()
	if last.Reason != "" {
		notice = last.Reason + " · " + notice
	}
	if a.Shown > 1 {
		notice += fmt.Sprintf(" · %d blocks since the last prompt", a.Shown)
	}
	return notice
}
