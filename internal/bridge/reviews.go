package bridge

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/bridge/reviewstore"
	"github.com/agenttui/agenttui/internal/bridge/work"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/workspace/git"
	"github.com/agenttui/agenttui/model"
)

// maxDiffsAtOnce bounds the memory and the processes that clients can ask for.
const maxDiffsAtOnce = 4

// Reviews gives sessions' diffs, and keeps what a person has made of them.
type Reviews struct {
	service *Service
	store   *reviewstore.Store
	shown   reviewstore.Shown
	slots   chan struct{}
}

func newReviews(s *Service, folder home.Home) *Reviews {
	return &Reviews{service: s, store: reviewstore.Open(filepath.Join(folder.Dir, "reviews"), s.clock), slots: make(chan struct{}, maxDiffsAtOnce)}
}

// Diff returns what has changed in a session's folder.
func (r *Reviews) Diff(ctx context.Context, prefix model.SessionKey, query model.DiffQuery) (model.Diff, error) {
	session, err := r.service.Rows.findSubject(prefix)
	if err != nil {
		return model.Diff{}, err
	}
	select {
	case r.slots <- struct{}{}:
		defer func() { <-r.slots }()
	case <-ctx.Done():
		return model.Diff{}, asConflict(ctx.Err())
	}
	note := r.service.Work.tracker.BeginDiff(session.key)
	// The files are compared with a look by way of their patches, even for a count.
	whole, err := git.Read(ctx, session.cwd, model.DiffQuery{Stat: query.Stat && !query.SinceLook, Binary: query.Binary})
	if err != nil {
		return model.Diff{}, asConflict(err)
	}
	if ctx.Err() != nil { // what git was stopped in must not reach the row
		return model.Diff{}, asConflict(ctx.Err())
	}
	note(whole.Diff(model.DiffQuery{Stat: true}))
	diff := whole.Diff(query)
	if query.SinceLook {
		diff = r.sinceLook(ctx, session.key, whole, query)
	}
	if !query.Stat {
		diff.Look = r.shown.Add(session.key, whole)
	}
	diff.Notes = slices.Concat(diff.Notes, r.notes(session))
	return diff, nil
}

// sinceLook falls back on the whole diff, and says why.
func (r *Reviews) sinceLook(ctx context.Context, key model.SessionKey, whole git.Changes, query model.DiffQuery) model.Diff {
	changes, err := r.store.Look(key)
	if err == nil {
		changes, err = git.Since(ctx, changes, whole)
	}
	if err == nil {
		diff := changes.Diff(query)
		diff.SinceLook = true
		return diff
	}
	why := err.Error()
	if !errors.Is(err, reviewstore.ErrNoLook) {
		why = "the last look cannot be used (" + why + ")"
	}
	diff := whole.Diff(query)
	diff.Notes = append([]string{why + ", so this is the whole diff"}, diff.Notes...)
	return diff
}

// notes say what a reader of the diff should know, and git does not.
func (r *Reviews) notes(session subject) []string {
	notes := work.SharingNotes(r.service.Rows.sharers(session))
	if saved, err := r.store.Review(session.key); err == nil && saved.Damage != "" {
		notes = append(notes, saved.Damage)
	}
	return notes
}

// Of returns a session's review.
func (r *Reviews) Of(prefix model.SessionKey) (model.Review, error) {
	session, err := r.service.Rows.findSubject(prefix)
	if err != nil {
		return model.Review{}, err
	}
	saved, err := r.store.Review(session.key)
	return saved.Review, asConflict(err)
}

// Change returns a session's review once the change is on disk. A look
// that is no longer known fails the call, but the rest of the change is kept.
func (r *Reviews) Change(ctx context.Context, prefix model.SessionKey, change model.ReviewChange) (model.Review, error) {
	session, err := r.service.Rows.findSubject(prefix)
	if err != nil {
		return model.Review{}, err
	}
	look := r.findLook(ctx, session.key, change.Look)
	review, err := r.store.Change(session.key, change, look)
	switch {
	case errors.As(err, new(reviewstore.InvalidError)):
		return review, Refuse(bridgeclient.CodeBadRequest, "%v", err)
	case err == nil && change.Look != "" && look == nil:
		return review, Refuse(bridgeclient.CodeConflict, "that diff is too old to become the last look, and the files have changed since; open it again")
	default:
		return review, asConflict(err)
	}
}

func (r *Reviews) findLook(ctx context.Context, key model.SessionKey, look model.LookID) *git.Changes {
	if look == "" {
		return nil
	}
	if r.shown.Find(key, look) == nil {
		// An earlier bridge may have given it, and the files may still be as they were.
		_, _ = r.Diff(ctx, key, model.DiffQuery{}) // a failure leaves the look unknown
	}
	return r.shown.Find(key, look)
}
