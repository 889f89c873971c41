package store

import (
	"context"
	"errors"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// ReadBackInterval is how often to ask what became of an unconfirmed answer.
const ReadBackInterval = time.Second

// Progress is how far a request that a row still lists has got towards its end.
type Progress int

// The steps.
const (
	Open Progress = iota
	Sending
	// Unconfirmed means that the connection fell with the answer in flight.
	Unconfirmed
	// Ended means that the request's record has come before the row that drops it.
	Ended
)

// requestRef identifies a request among all machines.
type requestRef struct {
	machine string
	id      model.RequestID
}

// sentAnswer is an answer whose fate is not yet known.
type sentAnswer struct {
	row   rowset.ID
	title string
	// request is as it stood when it was answered.
	request     model.Request
	unconfirmed bool
	// quiet says that whoever sent it tells the person what came of it.
	quiet bool
	// missed says that the request has been found still open once.
	missed bool
	// readAt is when to ask what became of it, and zero while asking.
	readAt time.Time
}

// Answers follows each answer until its outcome is known. It never sends one again.
type Answers struct {
	store *Store
	sent  map[requestRef]*sentAnswer
	ended map[requestRef]rowset.ID
}

// Progress returns how far a request has got.
func (a *Answers) Progress(machine string, id model.RequestID) Progress {
	ref := requestRef{machine, id}
	_, ended := a.ended[ref]
	switch sent := a.sent[ref]; {
	case ended:
		return Ended
	case sent == nil:
		return Open
	case sent.unconfirmed:
		return Unconfirmed
	default:
		return Sending
	}
}

// HasUnconfirmed reports whether an answer to any of a row's requests is unconfirmed.
func (a *Answers) HasUnconfirmed(row *rowset.Row) bool {
	for ref, sent := range a.sent {
		if sent.unconfirmed && ref.machine == row.Machine && row.Request(ref.id) != nil {
			return true
		}
	}
	return false
}

// Follow notes that an answer is about to be sent, and returns the function to give the bridge's reply to.
func (a *Answers) Follow(row *rowset.Row, request model.Request) func(model.Record, error) tea.Cmd {
	return a.follow(&sentAnswer{row: row.Ref(), title: a.store.Name(row), request: request})
}

// FollowQuietly is [Answers.Follow] for one answer of a batch. It gives no notice, unless the answer goes unconfirmed.
func (a *Answers) FollowQuietly(row *rowset.Row, request model.Request) func(model.Record, error) tea.Cmd {
	return a.follow(&sentAnswer{row: row.Ref(), title: a.store.Name(row), request: request, quiet: true})
}

func (a *Answers) follow(sent *sentAnswer) func(model.Record, error) tea.Cmd {
	ref := requestRef{sent.row.Machine, sent.request.ID}
	a.sent[ref] = sent
	return func(record model.Record, err error) tea.Cmd {
		switch {
		case a.sent[ref] != sent: // the watch has told us how it ended
		case err == nil:
			a.conclude(ref, sent.row, record.Ending)
		case errors.Is(err, bridgeclient.ErrUnreachable):
			sent.unconfirmed, sent.quiet, sent.readAt = true, false, a.store.loop.Now().Add(ReadBackInterval)
		case sent.quiet:
			delete(a.sent, ref)
		default:
			delete(a.sent, ref)
			a.store.notice.Fail("Not sent", err)
		}
		return nil
	}
}

func (a *Answers) recorded(machine string, record model.Record) {
	row := rowset.ID{Machine: machine, Session: model.SessionKey{Agent: record.Agent, ID: record.Session}}
	a.conclude(requestRef{machine, record.Request}, row, record.Ending)
	// Otherwise a request that a phone answers would just vanish. An offer stays, since a key is about to take it up.
	if record.Device != "" && !record.Outcome.IsSteering() && a.store.notice.Offered() == nil {
		name := record.Title
		if found := a.store.rows.Find(row); found != nil {
			name = a.store.Name(found)
		}
		a.store.notice.Ended(name, record.Summary, record.Ending)
	}
}

// conclude notes a request's end. If we answered it, it says how it did end, which may not be our way.
func (a *Answers) conclude(ref requestRef, row rowset.ID, ending model.Ending) {
	if a.listed(row, ref.id) != nil {
		a.ended[ref] = row
	}
	if sent := a.sent[ref]; sent != nil && !sent.quiet {
		a.store.notice.Ended(sent.title, sent.request.Summary, ending)
	}
	delete(a.sent, ref)
}

// listed returns a request as its row lists it now, or nil.
func (a *Answers) listed(row rowset.ID, id model.RequestID) *model.Request {
	if found := a.store.rows.Find(row); found != nil {
		return found.Request(id)
	}
	return nil
}

func (a *Answers) forgetEnded() {
	for ref, row := range a.ended {
		if a.listed(row, ref.id) == nil {
			delete(a.ended, ref)
		}
	}
}

// abandon stops following the answers to a machine that is no longer watched.
func (a *Answers) abandon(machine string) {
	for ref, sent := range a.sent {
		if ref.machine == machine {
			delete(a.sent, ref)
			a.store.notice.Warn("Your answer to " + sent.title + " is unconfirmed; the log on " + machine + " has its outcome")
		}
	}
}

// ReadBack asks what became of each unconfirmed answer whose time has come.
func (a *Answers) ReadBack() tea.Cmd {
	var reads []tea.Cmd
	for ref, sent := range a.sent {
		a.store.loop.WakeAt(sent.readAt)
		if a.store.Live(ref.machine) && !sent.readAt.IsZero() && !a.store.loop.Now().Before(sent.readAt) {
			reads = append(reads, a.read(ref, sent))
		}
	}
	return tea.Batch(reads...)
}

func (a *Answers) read(ref requestRef, sent *sentAnswer) tea.Cmd {
	sent.readAt = time.Time{}
	client := a.store.Machine(ref.machine).Client
	return loop.Call(a.store.loop, func(ctx context.Context) (model.Record, error) {
		return client.Record(ctx, ref.id)
	}, func(record model.Record, err error) tea.Cmd {
		stillOpen := bridgeclient.HasCode(err, bridgeclient.CodeConflict)
		sent.readAt = a.store.loop.Now().Add(ReadBackInterval)
		switch {
		case a.sent[ref] != sent:
		case err == nil:
			a.conclude(ref, sent.row, record.Ending)
		case stillOpen && (!sent.missed || a.mayBeRecording(sent)):
			sent.missed = true // a bridge that was stalled may take the question before the answer
		case stillOpen, bridgeclient.HasCode(err, bridgeclient.CodeNotFound):
			delete(a.sent, ref)
			a.store.notice.Warn("Your answer to " + sent.title + " never arrived, so nothing was decided")
		}
		return nil
	})
}

// mayBeRecording reports whether a request has been blocked since it was
// answered, as it is while a slow disk takes the answer.
func (a *Answers) mayBeRecording(sent *sentAnswer) bool {
	now := a.listed(sent.row, sent.request.ID)
	return now != nil && !now.Answerable && now.Orphaned == sent.request.Orphaned && now.Blocked != sent.request.Blocked
}
