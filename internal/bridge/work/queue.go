package work

import (
	"context"
	"slices"
	"sync"
	"time"
)

// pause comes before each round of reads, and merges a burst of changes. A round
// spends as long on the backlog, which so takes at most half of one processor.
const pause = 25 * time.Millisecond

// queue orders the reads of transcripts. One that has just changed is fresh, and is read in
// the next round. Those with much left are the backlog, and take turns in the time that remains.
type queue[T comparable] struct {
	woken chan struct{}

	mu             sync.Mutex
	fresh, backlog []T
}

func newQueue[T comparable]() *queue[T] { return &queue[T]{woken: make(chan struct{}, 1)} }

func (q *queue[T]) addFresh(item T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !slices.Contains(q.fresh, item) {
		q.fresh = append(q.fresh, item)
	}
	q.wake()
}

func (q *queue[T]) addBacklog(item T, first bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if first {
		q.backlog = slices.Insert(slices.DeleteFunc(q.backlog, func(other T) bool { return other == item }), 0, item)
	} else if !slices.Contains(q.backlog, item) {
		q.backlog = append(q.backlog, item)
	}
	q.wake()
}

func (q *queue[T]) wake() {
	select {
	case q.woken <- struct{}{}:
	default:
	}
}

// run calls read for each item that is added, one at a time, until ctx ends.
func (q *queue[T]) run(ctx context.Context, read func(item T, isFresh bool)) {
	for await(ctx, q.woken) && await(ctx, time.After(pause)) {
		for _, item := range q.takeFresh() {
			read(item, true)
		}
		for began := time.Now(); time.Since(began) < pause && ctx.Err() == nil; {
			item, ok := q.takeBacklog()
			if !ok {
				break
			}
			read(item, false)
		}
	}
}

func (q *queue[T]) takeFresh() (items []T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	items, q.fresh = q.fresh, nil
	return items
}

func (q *queue[T]) takeBacklog() (item T, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.backlog) == 0 {
		return item, false
	}
	item = q.backlog[0]
	if q.backlog = slices.Delete(q.backlog, 0, 1); len(q.backlog) > 0 {
		q.wake() // the round may end before their turn
	}
	return item, true
}

// await reports whether something came before ctx ended.
func await[T any](ctx context.Context, ready <-chan T) bool {
	select {
	case <-ready:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
