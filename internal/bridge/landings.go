package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/agenttui/agenttui/bridgeclient"
	"github.com/agenttui/agenttui/internal/setup/home"
	"github.com/agenttui/agenttui/internal/workspace"
	"github.com/agenttui/agenttui/internal/workspace/worktree"
	"github.com/agenttui/agenttui/model"
)

const alreadyLanding = "another order is being carried out on this worktree"

// Landings lands or discards the work in sessions' worktrees.
type Landings struct {
	service *Service
	// setAside is where the ignored files of removed worktrees go.
	setAside string
	orders   runningOrders
}

func newLandings(s *Service, folder home.Home) *Landings {
	return &Landings{service: s, setAside: filepath.Join(folder.Dir, "set-aside")}
}

// Of returns how a session's worktree stands.
func (l *Landings) Of(ctx context.Context, prefix model.SessionKey) (model.Landing, error) {
	session, err := l.service.Rows.findSubject(prefix)
	if err != nil {
		return model.Landing{}, err
	}
	var busy string
	if l.orders.runsOn(ctx, workspace.Root(session.cwd)) {
		busy = alreadyLanding
	}
	if err := checkFolder(session); err != nil {
		return model.Landing{}, err
	}
	landing, err := worktree.Inspect(ctx, session.cwd)
	cannotLand, cannotRemove := l.obstacles(session)
	landing.CannotLand = cmp.Or(busy, cannotLand, landing.CannotLand)
	landing.CannotRemove = cmp.Or(busy, cannotRemove, landing.CannotRemove)
	return landing, asConflict(err)
}

// Do carries out an order, until ctx ends. Once git has been asked to, any error is a [bridgeclient.LandingError].
func (l *Landings) Do(ctx context.Context, prefix model.SessionKey, order model.LandingOrder, by model.Operator, progress func(step string)) (model.LandingResult, error) {
	session, err := l.admit(prefix, order.Action)
	if err != nil {
		return model.LandingResult{}, err
	}
	finish, err := l.begin(ctx, session)
	if err != nil {
		return model.LandingResult{}, err
	}
	defer finish()

	endSession := func(ctx context.Context) error { return l.endSession(ctx, session, by, progress) }
	result, err := worktree.Do(ctx, session.cwd, order, worktree.Options{SetAside: l.setAside, BeforeRemoval: endSession}, progress)
	if !order.Action.Removes() {
		l.service.Work.tracker.Recount(session.key)
	}
	if ctx.Err() != nil {
		l.service.log.Warn("nobody was left to hear how an order ended", "action", order.Action, "folder", session.cwd, "notes", strings.Join(result.Notes, " "), "error", err)
	}
	switch {
	case err == nil:
		return result, nil
	case ctx.Err() != nil:
		return result, ErrClosed // either the caller has hung up, or the bridge is stopping
	default:
		return result, asLandingError(err)
	}
}

// admit returns the session, unless something about it stands in the way of an action.
func (l *Landings) admit(prefix model.SessionKey, action model.LandingAction) (subject, error) {
	if !action.Removes() && action != model.LandingMerge && action != model.LandingSquash {
		return subject{}, Refuse(bridgeclient.CodeBadRequest, "the action must be merge, squash, remove or discard, not %q", action)
	}
	session, err := l.service.Rows.findSubject(prefix)
	if err == nil {
		err = checkFolder(session)
	}
	if err != nil {
		return subject{}, err
	}
	why, cannotRemove := l.obstacles(session)
	if action.Removes() {
		why = cannotRemove
	}
	if why != "" {
		return subject{}, Refuse(bridgeclient.CodeConflict, "%s", why)
	}
	return session, nil
}

// begin keeps other orders off the worktree, and the service from closing, until finish is called.
func (l *Landings) begin(ctx context.Context, session subject) (finish func(), err error) {
	remove, added := l.orders.add(ctx, workspace.Root(session.cwd))
	if !added {
		return nil, Refuse(bridgeclient.CodeConflict, alreadyLanding)
	}
	s := l.service
	if err := s.try(func(time.Time) error { s.jobs.Add(1); return nil }); err != nil {
		remove()
		return nil, err
	}
	return func() {
		remove()
		s.jobs.Done()
	}, nil
}

// checkFolder keeps a folder that has gone from being taken for the worktree that it was inside.
func checkFolder(session subject) error {
	if session.cwd == "" {
		return Refuse(bridgeclient.CodeConflict, "the session has not said which folder it works in")
	}
	_, err := os.Stat(session.cwd)
	if errors.Is(err, fs.ErrNotExist) {
		return Refuse(bridgeclient.CodeConflict, "the session's folder %s has gone; if its work was discarded, run 'agenttui discard --undo' in the repository", session.cwd)
	}
	return asConflict(err)
}

// obstacles says what about the sessions in a worktree keeps its work from being landed, and it from being removed.
func (l *Landings) obstacles(session subject) (cannotLand, cannotRemove string) {
	row := l.row(session.key)
	cannotLand = whyBusy(row)
	if count := l.service.Rows.sharers(session); cannotLand == "" && count == 1 {
		cannotLand = "another live session shares this worktree; end it first"
	} else if cannotLand == "" && count > 1 {
		cannotLand = fmt.Sprintf("%d other live sessions share this worktree; end them first", count)
	}
	if cannotLand == "" && row.Alive && row.Cannot.End != "" {
		return "", "the session cannot be ended from here, so close it yourself first: " + row.Cannot.End
	}
	return cannotLand, cannotLand
}

// row is blank for a session that has exited.
func (l *Landings) row(key model.SessionKey) (row model.Session) {
	l.service.spool.Drain()
	l.service.update(func(time.Time) { row, _ = l.service.Rows.oneLocked(key) })
	return row
}

// whyBusy says why a session's agent may still be changing files, if it may.
func whyBusy(row model.Session) string {
	switch {
	case slices.Contains([]model.State{"", model.StateDone, model.StateFailed, model.StateIdle, model.StateOrphan}, row.State):
		return ""
	case row.State == model.StateQuarantined && !row.Alive:
		return ""
	case row.State == model.StateQuarantined:
		return "the session is in quarantine, and its agent may be working; restore it first"
	case row.State == model.StateWorking:
		return "the session is working; wait for its turn to end, or interrupt it"
	default:
		return "the session is waiting for you in mid-turn; answer it, or interrupt it"
	}
}

// endSession checks the sessions again, since a turn may have begun while git ran.
func (l *Landings) endSession(ctx context.Context, session subject, by model.Operator, progress func(string)) error {
	if _, why := l.obstacles(session); why != "" {
		return errors.New(why)
	}
	if !l.row(session.key).Alive {
		return nil
	}
	progress("ending the session")
	err := l.service.Steering.End(ctx, session.key, by)
	if errors.Is(err, model.ErrNotFound) { // it has just exited by itself
		return nil
	}
	return err
}

func asLandingError(err error) error {
	failure := &bridgeclient.LandingError{Message: err.Error()}
	if conflict, ok := errors.AsType[*worktree.ConflictError](err); ok {
		failure.Conflicts = conflict.Files
	}
	return failure
}
