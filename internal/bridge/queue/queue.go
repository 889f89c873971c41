// Package queue keeps the messages that agents are not known to have, in one file for each session.
package queue

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/agenttui/agenttui/model"
)

// Queue is every session's messages. It is safe for concurrent use, and the methods that return no error never wait for the disk.
type Queue struct {
	folder folder

	mu    sync.Mutex
	boxes map[model.SessionKey]*box
}

// Session is what the history says of a session whose row has gone.
type Session struct {
	Key    model.SessionKey `json:"key"`
	Title  string           `json:"title"`
	Cwd    string           `json:"cwd"`
	Branch string           `json:"branch,omitempty"`
}

// box is one session's part of the queue. The queue's lock guards all but writing.
type box struct {
	// writing is held for the whole of a change, and changes counts those that hold it or wait for it.
	writing sync.Mutex
	changes int

	session Session
	// messages is replaced, and never changed in place.
	messages List
	// concluded is what has happened to messages since the last change took its copy.
	concluded []func(List) List
}

// Open reads the folder. The problem, if there is one, names the files that could not be read.
func Open(dir string) (q *Queue, problem error) {
	q = &Queue{folder: folder(dir), boxes: map[model.SessionKey]*box{}}
	files, problem := q.folder.readAll()
	for _, saved := range files {
		for i, message := range saved.Messages {
			if message.IsOnItsWay() {
				saved.Messages[i].State, saved.Messages[i].Reason = model.MessageUnconfirmed, "the bridge stopped as the message was being delivered"
			}
		}
		q.boxes[saved.Session.Key] = &box{session: saved.Session, messages: saved.Messages}
	}
	return q, problem
}

// Sessions returns those that may have messages.
func (q *Queue) Sessions() []model.SessionKey {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Collect(maps.Keys(q.boxes))
}

// Of returns a session's messages, oldest first. The caller must not change them.
func (q *Queue) Of(key model.SessionKey) List {
	q.mu.Lock()
	defer q.mu.Unlock()
	if b := q.boxes[key]; b != nil {
		return b.messages
	}
	return nil
}

// Add puts a message last, and returns once it would survive a power cut.
func (q *Queue) Add(to Session, message Message) error {
	return q.change(to.Key, func(saved *file) error {
		if len(saved.Messages) >= MaxMessages {
			return refusedError{model.ErrLimit, fmt.Sprintf("the session has %d messages waiting, which is the limit; withdraw one first", MaxMessages)}
		}
		saved.Session, saved.Messages = to, append(saved.Messages, message)
		return nil
	}, q.folder.writeDurably)
}

// Change edits a copy of a session's messages, and syncs it. Only then can anyone see it.
// With an error nothing has changed. A session's changes take turns.
func (q *Queue) Change(key model.SessionKey, edit func(*List) error) error {
	return q.change(key, func(saved *file) error { return edit(&saved.Messages) }, q.folder.write)
}

// Take gives a delivery the session's [List.Next], and returns once that is synced. It may be nothing.
func (q *Queue) Take(key model.SessionKey, delivery string, fits func(List) bool) (List, error) {
	var taken List
	err := q.Change(key, func(messages *List) error {
		taken = messages.Next(fits)
		for _, message := range taken {
			messages.Find(message.ID).Delivery = delivery
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return taken, nil
}

// Remove takes all of a session's messages away, unless keepElsewhere fails.
func (q *Queue) Remove(key model.SessionKey, keepElsewhere func(Session, List) error) error {
	return q.change(key, func(saved *file) error {
		messages := saved.Messages
		saved.Messages = nil
		return keepElsewhere(saved.Session, messages)
	}, q.folder.write)
}

// Confirm drops the messages of a delivery. Like the next two methods it holds at once, even on a
// full disk. [Queue.Save] must follow, or after a restart the messages show as unconfirmed.
func (q *Queue) Confirm(key model.SessionKey, delivery string) {
	q.conclude(key, delivery, func(m *Message) { m.State = model.MessageDelivered })
}

// PutBack has a delivery's messages wait again. It is only for one that certainly gave the agent nothing.
func (q *Queue) PutBack(key model.SessionKey, delivery string) {
	q.conclude(key, delivery, func(m *Message) { m.State, m.Reason, m.Delivery = model.MessageQueued, "", "" })
}

// Fail leaves a delivery's messages in a state in which no other takes them. A late [Queue.Confirm] still counts.
func (q *Queue) Fail(key model.SessionKey, delivery string, state model.MessageState, reason string) {
	q.conclude(key, delivery, func(m *Message) { m.State, m.Reason = state, reason })
}

func (q *Queue) conclude(key model.SessionKey, delivery string, change func(*Message)) {
	conclusion := func(messages List) List {
		messages = slices.Clone(messages)
		for i := range messages {
			if messages[i].Delivery == delivery {
				change(&messages[i])
			}
		}
		return slices.DeleteFunc(messages, func(m Message) bool { return m.State == model.MessageDelivered })
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if b := q.boxes[key]; b != nil {
		b.messages = conclusion(b.messages)
		b.concluded = append(b.concluded, conclusion)
	}
}

// Save writes a session's messages as they are.
func (q *Queue) Save(key model.SessionKey) error {
	return q.Change(key, func(*List) error { return nil })
}

func (q *Queue) change(key model.SessionKey, edit func(*file) error, write func(file) error) error {
	b := q.enter(key)
	defer q.leave(key, b)

	q.mu.Lock()
	saved := file{Session: b.session, Messages: slices.Clone(b.messages)}
	b.concluded = nil
	q.mu.Unlock()
	if err := edit(&saved); err != nil {
		return err
	}
	if err := write(saved); err != nil {
		return fmt.Errorf("save the session's messages: %w", err)
	}

	q.mu.Lock()
	defer q.mu.Unlock()
	b.session, b.messages = saved.Session, saved.Messages
	for _, conclusion := range b.concluded {
		b.messages = conclusion(b.messages)
	}
	return nil
}

func (q *Queue) enter(key model.SessionKey) *box {
	q.mu.Lock()
	b := q.boxes[key]
	if b == nil {
		b = &box{session: Session{Key: key}}
		q.boxes[key] = b
	}
	b.changes++
	q.mu.Unlock()
	b.writing.Lock()
	return b
}

func (q *Queue) leave(key model.SessionKey, b *box) {
	b.writing.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	if b.changes--; b.changes == 0 && len(b.messages) == 0 {
		delete(q.boxes, key)
	}
}
