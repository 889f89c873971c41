package journal

import (
	"container/list"
	"sync"
)

// staged is a change in the queue. It is compared by address, since a newer
// change with the same key can arrive while it is being written.
type staged struct {
	change
	place *list.Element
}

// queue keeps changes, in order, from their staging until they are written or
// given up. Its lock is never kept across I/O.
type queue struct {
	// wake tells the writer that there is something to do.
	wake chan struct{}

	mu     sync.Mutex
	order  list.List // of *staged
	byKey  map[changeKey]*staged
	bytes  int
	closed bool
	// tried is closed when the writer's next round ends.
	tried chan struct{}
}

func newQueue() *queue {
	return &queue{wake: make(chan struct{}, 1), byKey: map[changeKey]*staged{}, tried: make(chan struct{})}
}

func (q *queue) wakeWriter() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// add puts a change last, in place of any with its key, except that a request's
// first record stands. It returns false if the queue is closed.
func (q *queue) add(c change) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return false
	}
	key := c.key()
	if earlier, ok := q.byKey[key]; ok {
		if key.kind == kindRecord {
			return true
		}
		q.removeLocked(earlier)
	}
	s := &staged{change: c}
	s.place, q.byKey[key] = q.order.PushBack(s), s
	q.bytes += c.size()
	if key.kind != kindDetail && key.kind != kindTicket { // these share a commit with what comes of their request
		q.wakeWriter()
	}
	return true
}

func (q *queue) remove(s *staged) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.removeLocked(s)
}

func (q *queue) removeLocked(s *staged) {
	if key := s.key(); q.byKey[key] == s {
		delete(q.byKey, key)
		q.order.Remove(s.place)
		q.bytes -= s.size()
	}
}

// find returns the staged change with a key.
func find[C change](q *queue, key changeKey) (c C, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if s, staged := q.byKey[key]; staged {
		c, ok = s.change.(C)
	}
	return c, ok
}

// all returns what is staged, oldest first.
func (q *queue) all() []*staged {
	q.mu.Lock()
	defer q.mu.Unlock()
	all := make([]*staged, 0, q.order.Len())
	for place := q.order.Front(); place != nil; place = place.Next() {
		if s, ok := place.Value.(*staged); ok {
			all = append(all, s)
		}
	}
	return all
}

// size is the bytes that are staged, by estimate.
func (q *queue) size() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.bytes
}

// nextRound asks for a round of the writer, and returns a channel that is closed when it ends.
func (q *queue) nextRound() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.wakeWriter()
	return q.tried
}

// startRound returns the channel that the writer must close when the round ends.
// After the last round nothing more is staged, and nobody waits.
func (q *queue) startRound(last bool) chan<- struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	tried := q.tried
	if q.closed = last; !last {
		q.tried = make(chan struct{})
	}
	return tried
}
