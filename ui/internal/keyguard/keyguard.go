// Package keyguard tells a deliberate key press from an accident: a key kept down,
// a paste, typing meant for another pane, or a press aimed at something that
// has since left the screen. It reads no clock.
package keyguard

import "time"

const (
	// readTime is how long a subject must be on screen before a key decides it.
	readTime = 400 * time.Millisecond
	// typingGap is the longest pause within a run of typing, or of key repeats.
	typingGap = 300 * time.Millisecond
	// repeatDelay covers a keyboard that waits 700 ms before its first repeat.
	repeatDelay = time.Second
	// repeatRest is how long a key that was seen to repeat must rest.
	repeatRest = 750 * time.Millisecond
	// typingPause is how long after typing a key may still be its next word.
	typingPause = 5 * time.Second
)

// Need is how much evidence of intent a key needs. Each level includes those before it.
type Need int

// The levels.
const (
	Nothing    Need = iota // for a key that only moves about
	NoTyping               // it must not be part of typing
	NoRepeat               // it must not be a repeat of a key kept down
	TimeToRead             // its subject must have been on screen for long enough
	PauseAfter             // no key may follow at once, as the rest of a word would
)

// Verdict is what to do about a press.
type Verdict int

// The verdicts.
const (
	Act Verdict = iota
	// Wait is for a press that may be the first repeat of a key kept down, or the
	// first letter of a word. A terminal reports no releases, so only the silence after
	// it can tell: act if [Guard.Due] comes to say so.
	Wait
	Typing
	Repeated
	Unseen
)

// Why tells the person why a press was ignored, and is empty if it was not.
func (v Verdict) Why() string {
	switch v {
	case Typing:
		return "Ignored: that looked like typing or a paste"
	case Repeated:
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

// NoteTyping records input that is text rather than a command.
func (g *Guard[S]) NoteTyping(now time.Time) {
	g.typedAt, g.dueAt = now, time.Time{}
}

// Press judges one press of a bound key.
func (g *Guard[S]) Press(key string, need Need, now time.Time) Verdict {
	gap := now.Sub(g.pressedAt)
	again := key == g.key && gap < repeatDelay
	// Bound letters spell words too, as in "pa".
	spelling := key != g.key && len(g.key) == 1 && len(key) == 1 && gap < typingGap
	g.repeating = again && (gap < typingGap || g.repeating && gap < repeatRest)
	g.key, g.pressedAt, g.dueAt = key, now, time.Time{}

	typing := now.Sub(g.typedAt) < typingGap
	if typing {
		g.typedAt = now
	}
	switch {
	case need == Nothing:
		return Act
	case need >= NoRepeat && g.repeating:
		return Repeated
	case typing:
		return Typing
	case need >= TimeToRead && (!g.legible || now.Sub(g.shownAt) < readTime):
		return Unseen
	case need >= TimeToRead && spelling:
		g.typedAt = now
		return Typing
	case need == PauseAfter, need >= NoRepeat && again, need == TimeToRead && now.Sub(g.typedAt) < typingPause:
		g.dueAt = now.Add(typingGap)
		return Wait
	default:
		return Act
	}
}

// MidWord reports whether a character typed now would continue a word that the last press began.
func (g *Guard[S]) MidWord(now time.Time) bool { return now.Sub(g.pressedAt) < typingGap }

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
