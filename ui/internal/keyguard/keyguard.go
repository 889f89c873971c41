// Package keyguard tells a deliberate key press from an accident: a held key,
// a paste, typing meant for another pane, or a press aimed at something that
// has since left the screen. It reads no clock.
package keyguard

import "time"

const (
	// sightTime is how long a subject must be on screen before a key decides it.
	sightTime = 400 * time.Millisecond
	// typingGap is the longest pause within a run of typing, or of key repeats.
	typingGap = 300 * time.Millisecond
	// repeatDelay covers a keyboard that waits 700 ms before its first repeat.
	repeatDelay = time.Second
	// holdLock is how long a key that was seen to repeat must rest.
	holdLock = 750 * time.Millisecond
	// typingPause is how long after typing a key may still be its next word.
	typingPause = 5 * time.Second
)

// Care is how much evidence of intent a key needs. Each level includes those before it.
type Care int

// The levels.
const (
	Free    Care = iota // it only moves about
	Calm                // it must not be part of typing
	Single              // it must not be a repeat
	Sighted             // its subject must have been seen
	Final               // it must not turn out to begin a word
)

// Verdict is what to do about a press.
type Verdict int

// The verdicts.
const (
	Act Verdict = iota
	// Wait is for a press that may be the first repeat of a held key, or the first
	// letter of a word. A terminal reports no releases, so only the silence after
	// it can tell: act if [Guard.Due] comes to say so.
	Wait
	Typing
	Held
	Unseen
)

// Why tells the person why a press was ignored, and is empty if it was not.
func (v Verdict) Why() string {
	switch v {
	case Typing:
		return "Ignored: that looked like typing or a paste"
	case Held:
		return "Ignored: the key is held, or was pressed twice too fast"
	case Unseen:
		return "Ignored: this has only just come up; look, then press again"
	default:
		return ""
	}
}

// Guard judges presses against what is on screen, which S identifies. The zero
// value is ready for use.
type Guard[S comparable] struct {
	subject S
	legible bool
	shownAt time.Time
	typedAt time.Time

	key       string
	pressedAt time.Time
	repeating bool
	dueAt     time.Time
}

// Show records what the latest frame shows, and whether it can be judged yet.
func (g *Guard[S]) Show(subject S, legible bool, now time.Time) {
	if subject != g.subject || legible != g.legible {
		g.subject, g.legible = subject, legible
		g.Restart(now)
	}
}

// Restart counts the subject's time on screen afresh.
func (g *Guard[S]) Restart(now time.Time) {
	g.shownAt, g.dueAt = now, time.Time{}
}

// Type records input that is text rather than a command.
func (g *Guard[S]) Type(now time.Time) {
	g.typedAt, g.dueAt = now, time.Time{}
}

// Press judges one press of a bound key.
func (g *Guard[S]) Press(key string, care Care, now time.Time) Verdict {
	gap := now.Sub(g.pressedAt)
	again := key == g.key && gap < repeatDelay
	// Bound letters spell words too, as in "pa".
	spelling := key != g.key && len(g.key) == 1 && len(key) == 1 && gap < typingGap
	g.repeating = again && (gap < typingGap || g.repeating && gap < holdLock)
	g.key, g.pressedAt, g.dueAt = key, now, time.Time{}

	typing := now.Sub(g.typedAt) < typingGap
	if typing {
		g.typedAt = now
	}
	switch {
	case care == Free:
		return Act
	case care >= Single && g.repeating:
		return Held
	case typing:
		return Typing
	case care >= Sighted && (!g.legible || now.Sub(g.shownAt) < sightTime):
		return Unseen
	case care >= Sighted && spelling:
		g.typedAt = now
		return Typing
	case care == Final, care >= Single && again, care == Sighted && now.Sub(g.typedAt) < typingPause:
		g.dueAt = now.Add(typingGap)
		return Wait
	default:
		return Act
	}
}

// Spelling reports whether a character typed now would run on from the last press.
func (g *Guard[S]) Spelling(now time.Time) bool { return now.Sub(g.pressedAt) < typingGap }

// Drop forgets the press that waits.
func (g *Guard[S]) Drop() { g.dueAt = time.Time{} }

// DueAt returns when the press that waits will count, or zero if none waits.
func (g *Guard[S]) DueAt() time.Time { return g.dueAt }

// Due reports, once, that the press that waited was deliberate.
func (g *Guard[S]) Due(now time.Time) bool {
	if g.dueAt.IsZero() || now.Before(g.dueAt) {
		return false
	}
	g.dueAt = time.Time{}
	return true
}
