package journal

import (
	"context"
	"errors"
	"fmt"
	"runtime"
)

// committer writes groups of changes for the writer, and tells a change that
// cannot be written from a disk that takes none.
type committer struct {
	queue   *queue
	store   *store
	lost    *lostDetails
	dropped func(what string)
}

// repairError says that the journal needs a repair, which failed.
type repairError struct{ error }

func (e repairError) Unwrap() error { return e.error }

func (c *committer) repair(ctx context.Context) error {
	if c.store.isSound() {
		return nil
	}
	if err := c.store.repair(ctx); err != nil {
		return repairError{err}
	}
	return nil
}

// write takes each change of a group out of the queue, as written or as given
// up. It fails only if nothing can be written, and then the rest stay staged.
func (c *committer) write(ctx context.Context, group []*staged) error {
	err := c.commit(ctx, group)
	if err == nil {
		return nil
	}
	if err := c.diagnose(ctx, err); err != nil {
		return err
	}
	for _, s := range group { // one of them may be to blame
		if err := c.writeAlone(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

// writeAlone gives a change up if it fails while other writes succeed.
func (c *committer) writeAlone(ctx context.Context, s *staged) error {
	failure := c.commit(ctx, []*staged{s})
	if failure == nil {
		return nil
	}
	if err := c.diagnose(ctx, failure); err != nil {
		return err
	}
	if errors.Is(failure, ErrDamaged) {
		return failure // it stays staged for the file that has just been rebuilt
	}
	c.giveUp(s, failure)
	return nil
}

// diagnose returns nil if other writes can go on after a failure.
func (c *committer) diagnose(ctx context.Context, failure error) error {
	if errors.As(failure, new(repairError)) {
		return failure
	}
	return c.probe(ctx)
}

// probe makes what room it can, and tries a small write. That also overwrites
// whatever a failed commit left in the log, so that no restart can find it there.
func (c *committer) probe(ctx context.Context) error {
	if err := c.repair(ctx); err != nil {
		return err
	}
	_ = c.store.current.copyLog(copyAll) // the write shows whether it was needed
	err := c.store.current.noteDamage(c.store.current.probe())
	if errors.Is(err, ErrDamaged) {
		return c.repair(ctx)
	}
	return err
}

// commit writes a group in one transaction, which is synced if it has a decision.
func (c *committer) commit(ctx context.Context, group []*staged) error {
	options := commitOptions{synced: hasDecision(group)}
	for _, s := range group {
		options.size = max(options.size, s.size())
	}
	err := c.transact(ctx, options, func(tx *connection) error {
		for _, s := range group {
			if err := s.write(tx); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	// The files may have been deleted during the commit. A repair saves it, even
	// one that then cannot open the new file.
	if c.store.current.files.fault() != noFault {
		if err := c.repair(ctx); err != nil && c.store.current != nil {
			c.retract(group)
			return err
		}
	}
	for _, s := range group {
		c.finish(s)
	}
	if options.synced {
		runtime.Gosched() // those who waited run now, on this thread, and need not wait for another to wake
	}
	c.trimLog()
	return nil
}

func (c *committer) transact(ctx context.Context, options commitOptions, work func(*connection) error) error {
	if err := c.repair(ctx); err != nil {
		return err
	}
	defer releaseMemory(options.size)
	return c.store.current.noteDamage(c.store.current.commit(options, work))
}

// trimLog comes after the decisions are answered, so that they do not wait for it.
func (c *committer) trimLog() {
	if c.store.current != nil && c.store.current.needsCheckpoint() && c.store.isSound() {
		_ = c.store.current.copyLog(copyFree) // it is tried again after the next commit
	}
}

// retract removes decisions that are about to be refused, so that a later repair does not bring them back.
func (c *committer) retract(group []*staged) {
	for _, s := range group {
		if d, ok := s.change.(*decision); ok && d.refusal == nil {
			_ = exec(c.store.current.conn, "DELETE FROM records WHERE request = ?", d.record.Request) // nothing more can be done
		}
	}
}

func (c *committer) finish(s *staged) {
	switch written := s.change.(type) {
	case *decision:
		c.answer(s, c.lost.explain(written.record.Request, written.refusal))
	case recordChange:
		c.lost.forget(written.Request)
	}
	c.queue.remove(s)
}

func (c *committer) giveUp(s *staged, cause error) {
	err := fmt.Errorf("%s (%d KB) could not be written to the journal: %w", s.key(), s.size()>>10, cause)
	if isDecision(s) {
		c.answer(s, err)
		return
	}
	if detail, ok := s.change.(detailChange); ok {
		c.lost.add(detail.ID, err)
	}
	c.queue.remove(s)
	c.dropped(err.Error())
}

// answer tells a decision's caller, unless it has been told. It ignores any other change.
func (c *committer) answer(s *staged, err error) {
	if d, staged := find[*decision](c.queue, s.key()); staged {
		c.queue.remove(s)
		d.result <- err
	}
}

func (c *committer) refuseDecisions(changes []*staged, err error) {
	for _, s := range changes {
		c.answer(s, err)
	}
}
