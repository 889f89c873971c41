package model

import (
	"maps"
	"slices"
	"strings"
	"time"
)

// Rules are the settings that a [Board] works by.
type Rules struct {
	OrphanAfter time.Duration
	// DenyOrphans makes the reaper deny an orphan's requests.
	DenyOrphans         bool
	RequestTimeout      time.Duration
	HiddenPromptTimeout time.Duration
	// Commit makes a decision durable before anything else sees it. If it
	// fails, the decision is not made.
	Commit func(Record) error
	// Reserve, if set, takes Commit's place, for an owner that must not wait for
	// a disk. The request takes no other answer while the owner makes the decision
	// durable. The owner then calls finish, as it would any method of the board, and
	// only if it says committed does the decision appear in [Changes].
	Reserve func(decision Record, finish func(committed bool, now time.Time))
	// Withhold keeps each new request off its row until [Board.Show], so that the
	// owner can first find its warnings, or decide it by a rule.
	Withhold bool
	// Mint returns a new, unique id.
	Mint func() string
}

// Board is the state of every session and request, and the rules that change
// it. Its owner admits events, supplies the time, and acts on [Board.Drain]
// after each call. It is not safe for concurrent use.
type Board struct {
	rules    Rules
	entries  map[SessionKey]*entry
	requests map[RequestID]*entry
	watched  bool

	touched map[SessionKey]struct{}
	changes Changes
}

// Changes is what has happened on a [Board] since it was last drained.
type Changes struct {
	// Touched are the sessions that are new, changed or gone.
	Touched     []SessionKey
	Ended       []Record
	Corrections []Correction
	// Due, unless zero, is when a touched session next needs [Board.Advance].
	Due time.Time
}

// Correction says that a decision was not what took effect.
type Correction struct {
	Request RequestID
	Text    string
}

// Owner is the agent process that a session runs in.
type Owner struct {
	Process Process `json:"process"`
	Program string  `json:"program"`
	// Alias is the id that `agenttui run` minted for the process.
	Alias SessionID `json:"alias,omitempty"`
	// Provisional says that the session's id is that alias, and that the
	// process has yet to confirm it or report another.
	Provisional bool `json:"provisional,omitempty"`
}

// NewBoard returns an empty board.
func NewBoard(rules Rules) *Board {
	return &Board{
		rules:    rules,
		entries:  map[SessionKey]*entry{},
		requests: map[RequestID]*entry{},
		touched:  map[SessionKey]struct{}{},
	}
}

// SetRules changes the rules, for open requests too. Call [Board.Advance] next.
func (b *Board) SetRules(rules Rules) { b.rules = rules }

// Drain returns the changes since the last call.
func (b *Board) Drain() Changes {
	changes := b.changes
	changes.Touched = slices.Collect(maps.Keys(b.touched))
	for _, key := range changes.Touched {
		if e, ok := b.entries[key]; ok {
			changes.Due = earliest(changes.Due, b.due(e))
		}
	}
	b.changes = Changes{}
	b.touched = map[SessionKey]struct{}{}
	return changes
}

// Seat ties a session to its process, creating it if it is new. It has no row
// until its first event. A session that moves keeps its row, never its last owner's requests.
func (b *Board) Seat(key SessionKey, owner Owner, now time.Time) error {
	e, ok := b.entries[key]
	switch {
	case !ok:
		if len(b.entries) >= MaxSessions && b.count(func(e *entry) bool { return e.Quarantine == nil }) >= MaxSessions {
			return failure(ErrLimit, "the limit of %d sessions is reached", MaxSessions)
		}
		e = &entry{Key: key, Phase: StateIdle, Unlisted: true, Heard: now}
		b.entries[key] = e
	case e.Refusal != nil:
		return failure(ErrConflict, "the id %s belongs to a refused report", key.ID)
	case e.Owner.Process != owner.Process || e.Left:
		b.move(e, now)
		e.takeOver(owner.Process)
	}
	e.Owner = owner
	b.touch(e, now)
	return nil
}

func (b *Board) move(e *entry, now time.Time) {
	ending := Ending{Outcome: Withdrawn, Actor: ActorAgent, Reason: "the session moved to another process"}
	if e.dead() {
		ending = Ending{Outcome: Orphaned, Actor: ActorReaper, Reason: e.deathNotice()}
	}
	b.endWhere(e, ending, now, (*openRequest).isOwners)
	e.forgetTurn()
	e.Phase, e.Died, e.Left, e.Registry = StateIdle, time.Time{}, false, registry{}
	e.Pane, e.Detached, e.Attach, e.moved = nil, false, nil, true
	if e.Quarantine != nil && e.Quarantine.By.Actor == ActorReaper {
		e.Quarantine = nil
	}
}

// Owner returns the process that a session is tied to, and whether it still runs it.
func (b *Board) Owner(key SessionKey) (owner Owner, alive bool) {
	e, ok := b.entries[key]
	if !ok {
		return Owner{}, false
	}
	return e.Owner, !e.dead() && e.Refusal == nil
}

// Facts returns what is known about a session.
func (b *Board) Facts(key SessionKey) Facts {
	if e, ok := b.entries[key]; ok {
		return e.Facts
	}
	return Facts{}
}

// Place sets where a session is shown, which may be nowhere.
func (b *Board) Place(key SessionKey, pane *Pane, detached bool, now time.Time) {
	if e, ok := b.entries[key]; ok {
		e.Pane, e.Detached = pane, detached
		b.touch(e, now)
	}
}

// SetAttach sets the command that opens a background session in a terminal.
func (b *Board) SetAttach(key SessionKey, command []string, now time.Time) {
	if e, ok := b.entries[key]; ok && !slices.Equal(e.Attach, command) {
		e.Attach = command
		b.touch(e, now)
	}
}

// Row returns a session's row, if it has one.
func (b *Board) Row(key SessionKey) (Session, bool) {
	e, ok := b.entries[key]
	if !ok || e.Unlisted {
		return Session{}, false
	}
	return e.row(), true
}

// Rows returns every row, in display order.
func (b *Board) Rows() []Session {
	rows := make([]Session, 0, len(b.entries))
	for _, e := range b.entries {
		if !e.Unlisted {
			rows = append(rows, e.row())
		}
	}
	slices.SortFunc(rows, CompareSessions)
	return rows
}

// FindSession completes a key. With no agent, its id may be a unique prefix.
func (b *Board) FindSession(key SessionKey) (SessionKey, error) {
	if e, ok := b.entries[key]; ok && !e.Unlisted {
		return key, nil
	}
	var exact, prefixed []SessionKey
	for candidate, e := range b.entries {
		switch {
		case e.Unlisted || key.Agent != "" || key.ID == "":
		case candidate.ID == key.ID, candidate.Qualified() == string(key.ID):
			exact = append(exact, candidate)
		case strings.HasPrefix(string(candidate.ID), string(key.ID)):
			prefixed = append(prefixed, candidate)
		}
	}
	if len(exact) > 1 {
		return SessionKey{}, failure(ErrInvalid, "%d agents have a session %q; write it as AGENT:ID", len(exact), key.ID)
	}
	if len(exact) == 1 {
		return exact[0], nil
	}
	return only(prefixed, "session", string(key.ID))
}

// SessionOf returns the session of the request with exactly this id, and whether that is open.
func (b *Board) SessionOf(id RequestID) (key SessionKey, open bool) {
	if e, ok := b.requests[id]; ok {
		return e.Key, true
	}
	return SessionKey{}, false
}

// FindRequest returns the open request with this id, or this unique prefix, and its session.
func (b *Board) FindRequest(prefix RequestID) (RequestID, SessionKey, error) {
	if key, open := b.SessionOf(prefix); open {
		return prefix, key, nil
	}
	var matches []RequestID
	for id := range b.requests {
		if prefix != "" && strings.HasPrefix(string(id), string(prefix)) {
			matches = append(matches, id)
		}
	}
	id, err := only(matches, "request", string(prefix))
	if err != nil {
		return "", SessionKey{}, err
	}
	return id, b.requests[id].Key, nil
}

func only[T any](matches []T, noun, prefix string) (T, error) {
	var none T
	switch len(matches) {
	case 0:
		return none, failure(ErrNotFound, "there is no %s %q", noun, prefix)
	case 1:
		return matches[0], nil
	default:
		return none, failure(ErrInvalid, "%q is the start of %d %ss; give more of the id", prefix, len(matches), noun)
	}
}

func (b *Board) entry(key SessionKey) (*entry, error) {
	e, ok := b.entries[key]
	if !ok || e.Unlisted {
		return nil, failure(ErrNotFound, "there is no session %q", key.ID)
	}
	return e, nil
}

// touch must follow every change to an entry.
func (b *Board) touch(e *entry, now time.Time) {
	if state := e.state(); state != e.Shown {
		e.Shown, e.Since = state, now
	}
	if e.dead() && e.Quarantine != nil {
		e.Pane = nil // nobody follows it any more, and its id may come to mean another pane
	}
	b.touched[e.Key] = struct{}{}
}

// leave is for a session that has ended in good order.
func (b *Board) leave(e *entry, now time.Time) {
	if e.Quarantine == nil {
		b.remove(e)
		return
	}
	e.Died, e.Left = now, true
	b.touch(e, now)
}

// remove drops an entry that has no open request.
func (b *Board) remove(e *entry) {
	delete(b.entries, e.Key)
	b.touched[e.Key] = struct{}{}
}

func (b *Board) count(matches func(*entry) bool) int {
	count := 0
	for _, e := range b.entries {
		if matches(e) {
			count++
		}
	}
	return count
}

// earliest treats the zero time as never.
func earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if first.IsZero() || (!t.IsZero() && t.Before(first)) {
			first = t
		}
	}
	return first
}
