package bridge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/review"
	"github.com/agenttui/agenttui/internal/sys/proc"
	"github.com/agenttui/agenttui/internal/sys/version"
	"github.com/agenttui/agenttui/model"
)

func (b *bridge) serveInfo(w http.ResponseWriter, r *http.Request) error {
	info := bridgeclient.Info{Version: version.String(), PID: os.Getpid()}
	var readOnly error
	if info.Operator, readOnly = b.operator(r); readOnly != nil {
		info.ReadOnly = readOnly.Error()
	}
	return respond(w, info, nil)
}

func (b *bridge) serveStop(w http.ResponseWriter, _ *http.Request, _ model.Operator) error {
	defer b.stop(nil)
	return noContent(w, nil)
}

func (b *bridge) serveSnapshot(w http.ResponseWriter, r *http.Request) error {
	b.refreshPanes(r.Context())
	var snapshot model.Snapshot
	err := b.try(func(time.Time) error {
		snapshot = model.Snapshot{Refused: b.refused, Sessions: b.board.Rows()}
		return nil
	})
	return respond(w, snapshot, err)
}

func (b *bridge) serveHistory(w http.ResponseWriter, r *http.Request) error {
	var filter model.HistoryFilter
	if _, err := readJSON(b, w, r, maxCommandBytes, &filter); err != nil {
		return err
	}
	records := []model.Record{}
	for record, err := range b.journal.Records(r.Context(), filter) {
		if err != nil {
			return err
		}
		records = append(records, record)
	}
	return respond(w, records, nil)
}

func (b *bridge) serveDetail(w http.ResponseWriter, r *http.Request) error {
	id := model.RequestID(r.PathValue("request"))
	var evidence model.Detail
	var isEvidence, isOpen bool
	var cwd string
	b.update(func(time.Time) {
		if key, open := b.board.SessionOf(id); open {
			isOpen, cwd = true, b.board.Facts(key).Cwd
		} else {
			evidence, isEvidence = b.board.Evidence(id)
		}
	})
	if isEvidence {
		return respond(w, evidence, nil)
	}
	detail, err := b.journal.Detail(id)
	if err == nil && isOpen { // once it has ended, the file on disk is no longer what it was judged against
		found := review.Of(detail.Content, cwd)
		detail.Diff, detail.DiffNote, detail.Warnings = found.Diff, found.DiffNote, found.Warnings
	}
	return respond(w, detail, err)
}

func (b *bridge) serveRecord(w http.ResponseWriter, r *http.Request) error {
	id := model.RequestID(r.PathValue("request"))
	var record model.Record
	err := b.try(func(time.Time) (err error) {
		if _, open := b.board.SessionOf(id); open {
			return failure(bridgeclient.CodeConflict, "request %s is still open", id)
		}
		record, err = b.journal.Record(id)
		return err
	})
	return respond(w, record, err)
}

func (b *bridge) serveAnswer(w http.ResponseWriter, r *http.Request, by model.Operator) error {
	var answer model.Answer
	if _, err := readJSON(b, w, r, maxCommandBytes, &answer); err != nil {
		return err
	}
	prefix := model.RequestID(r.PathValue("request"))
	var record model.Record
	err := b.try(func(now time.Time) error {
		id, key, err := b.findOpenLocked(r.Context(), prefix)
		if err != nil {
			return err
		}
		// The notice of an exit can be a moment behind the key press.
		if owner, alive := b.board.Owner(key); alive && !proc.Alive(owner.Process) {
			b.board.Exited(owner.Process, now)
		}
		record, err = b.board.Answer(id, answer, by, now)
		if err != nil && codeOf(err) == bridgeclient.CodeInternal {
			return fmt.Errorf("request %s stays open, as the decision could not be recorded: %w", id, err)
		}
		return err
	})
	return respond(w, record, err)
}

// findOpenLocked completes a request's id. A prefix must be unique among ended
// requests too, or one that was meant for a request that has just ended could
// decide another.
func (b *bridge) findOpenLocked(ctx context.Context, prefix model.RequestID) (model.RequestID, model.SessionKey, error) {
	id, key, err := b.board.FindRequest(prefix)
	if id == prefix || (err != nil && !errors.Is(err, model.ErrNotFound)) {
		return id, key, err
	}
	if _, isEvidence := b.board.Evidence(prefix); isEvidence {
		return "", key, failure(bridgeclient.CodeConflict, "request %s was refused and is in quarantine, so it cannot be answered", prefix)
	}
	ended, lookupErr := b.journal.EndedWithPrefix(ctx, prefix)
	switch {
	case lookupErr != nil:
		return "", key, lookupErr
	case len(ended) == 0:
		return id, key, err
	case len(ended) > 1 || err == nil:
		return "", key, failure(bridgeclient.CodeBadRequest, "%q is the start of more than one request; give more of the id", prefix)
	}
	record, err := b.journal.Record(ended[0])
	if err != nil {
		return "", key, err
	}
	return "", key, &model.EndedError{Request: record.Request, Ending: record.Ending}
}

// sessionAction is something that an operator does to a row, under the lock.
type sessionAction func(model.SessionKey, model.Operator, time.Time) error

func byAnyone(act func(model.SessionKey, time.Time) error) sessionAction {
	return func(key model.SessionKey, _ model.Operator, now time.Time) error { return act(key, now) }
}

func (b *bridge) purgeLocked(key model.SessionKey, _ model.Operator, _ time.Time) error {
	return b.board.Purge(key)
}

func (b *bridge) onSession(act sessionAction) operatorHandler {
	return func(w http.ResponseWriter, r *http.Request, by model.Operator) error {
		return noContent(w, b.try(func(now time.Time) error {
			key, err := b.board.FindSession(keyIn(r))
			if err != nil {
				return err
			}
			defer b.saveAtOnceLocked(key)
			return act(key, by, now)
		}))
	}
}

func keyIn(r *http.Request) model.SessionKey {
	return model.SessionKey{Agent: model.Agent(r.URL.Query().Get("agent")), ID: model.SessionID(r.PathValue("session"))}
}

// rowIn returns the row that a route names.
func (b *bridge) rowIn(r *http.Request) (row model.Session, err error) {
	err = b.try(func(time.Time) error {
		key, err := b.board.FindSession(keyIn(r))
		row, _ = b.board.Row(key)
		return err
	})
	return row, err
}
