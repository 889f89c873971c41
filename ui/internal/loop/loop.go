// Package loop gives the parts of the dashboard what they need from its event
// loop: the time, a way to be woken, and a way to wait for a call elsewhere.
package loop

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/agenttui/agenttui/ui/internal/tty"
)

const callTimeout = 10 * time.Second

// Loop is the event loop as one message sees it. Only the loop's goroutine may use it.
type Loop struct {
	ctx                  context.Context //nolint:containedctx // it bounds the calls that Update starts
	now, next, lastInput time.Time
}

// New returns a loop whose calls end when ctx does.
func New(ctx context.Context) *Loop { return &Loop{ctx: ctx} }

// Begin starts on a message. It forgets all requests to be woken, so whatever
// still waits for a time must ask again while the message is handled.
func (l *Loop) Begin(now time.Time) { l.now, l.next = now, time.Time{} }

// Now is the time of the message being handled.
func (l *Loop) Now() time.Time { return l.now }

// WakeAt asks for a message at a time that is still to come. There is no steady tick.
func (l *Loop) WakeAt(due time.Time) {
	if due.After(l.now) && (l.next.IsZero() || due.Before(l.next)) {
		l.next = due
	}
}

// Next is the earliest time that was asked for, or zero.
func (l *Loop) Next() time.Time { return l.next }

// Age returns the time since then, for drawing. It asks to be woken each second
// while that is fresh, and then less often, since these frames are most of an idle dashboard's work.
func (l *Loop) Age(then time.Time) time.Duration {
	age, step := l.now.Sub(then), time.Second
	switch {
	case age >= time.Minute:
		step = 15 * time.Second
	case age >= 10*time.Second:
		step = 5 * time.Second
	}
	l.WakeAt(l.now.Truncate(step).Add(step))
	return age
}

// NoteInput records that the message is a key or a click.
func (l *Loop) NoteInput() { l.lastInput = l.now }

// SinceInput is the time since the last key or click.
func (l *Loop) SinceInput() time.Duration { return l.now.Sub(l.lastInput) }

// Result is a message that the loop handles by calling it.
type Result func() tea.Cmd

// PassPanic turns a panic into a message that panics on the loop, where the
// terminal is restored before the report is printed. Other goroutines defer it.
func PassPanic(send func(tea.Msg)) {
	if value := recover(); value != nil {
		report := tty.Caught(value)
		send(Result(func() tea.Cmd { panic(report) }))
	}
}

// Call runs do on another goroutine, where it must not touch the dashboard's
// state, and then runs done on the loop.
func Call[T any](l *Loop, do func(context.Context) (T, error), done func(T, error) tea.Cmd) tea.Cmd {
	parent := l.ctx
	return func() (msg tea.Msg) {
		defer PassPanic(func(again tea.Msg) { msg = again })
		ctx, cancel := context.WithTimeout(parent, callTimeout)
		defer cancel()
		value, err := do(ctx)
		return Result(func() tea.Cmd { return done(value, err) })
	}
}

// Context ends when the dashboard does. It is for work that may outlast a [Call].
func (l *Loop) Context() context.Context { return l.ctx }

// Attempt is [Call] for work that returns only an error.
func Attempt(l *Loop, do func(context.Context) error, done func(error) tea.Cmd) tea.Cmd {
	return Call(l,
		func(ctx context.Context) (struct{}, error) { return struct{}{}, do(ctx) },
		func(_ struct{}, err error) tea.Cmd { return done(err) })
}
