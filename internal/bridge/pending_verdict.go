package bridge

import (
	"context"
	"slices"
	"time"

	"github.com/agenttui/agenttui/model"
)

// pendingVerdict is one attempt to judge a request.
type pendingVerdict struct {
	facts requestFacts
	// content is nil if it has to be read from the journal.
	content *model.Content
	// onlyForWarnings says that the request was left to its pane at once, so no sender waits for this.
	onlyForWarnings bool
	// done is closed when it is over. commit is then the rule's decision, if one was reserved.
	done   chan struct{}
	commit *commit
}

type pendingVerdicts []*pendingVerdict

// await waits for them, but no longer than limit.
func (ps pendingVerdicts) await(limit time.Duration) {
	if len(ps) == 0 {
		return
	}
	timeout := time.NewTimer(limit)
	defer timeout.Stop()
	for _, p := range ps {
		select {
		case <-p.done:
		case <-timeout.C:
			return
		}
	}
}

// usualSync is longer than a sync takes on a disk that is not slow.
const usualSync = 20 * time.Millisecond

// awaitDecisions is await, and then a moment more for a rule's decision to be synced.
// The sender is then told the ending at once, without first being told to wait.
func (ps pendingVerdicts) awaitDecisions(limit time.Duration) {
	ps.await(limit)
	ctx, cancel := context.WithTimeout(context.Background(), usualSync)
	defer cancel()
	ps.decided(ctx)
}

// decided returns the records of the decisions that are synced before ctx ends, oldest first. It is never nil.
func (ps pendingVerdicts) decided(ctx context.Context) []model.Record {
	records := []model.Record{}
	for _, p := range ps {
		if closesInTime(ctx, p.done) && p.commit != nil && closesInTime(ctx, p.commit.done) && p.commit.err == nil {
			records = append(records, p.commit.decision)
		}
	}
	slices.SortFunc(records, func(x, y model.Record) int { return x.Time.Compare(y.Time) })
	return records
}

func closesInTime(ctx context.Context, done <-chan struct{}) bool {
	select {
	case <-done:
	case <-ctx.Done():
	}
	return isClosed(done)
}

func isClosed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
