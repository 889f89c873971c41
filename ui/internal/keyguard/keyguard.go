// Package keyguard tells a deliberate key press from an accident: a key kept down,
// a paste, typing meant for another pane, or a press aimed at something that
// has since left the screen. It reads no clock.
package keyguard

import (
	"time"
	"unicode/utf8"
)

const (
	// readTime is how long a subject must be on screen before a key decides it.
	readTime = 400 * time.Millisecond
	// letterGap is the longest pause between the letters of a word, and so how long a press waits for another.
	letterGap = 350 * time.Millisecond
	// wordGap is the longest pause within a run of typing.
	wordGap = 750 * time.Millisecond
	// typingPause is how long after typing a key may still be its next word. Such a press waits for slowLetterGap.
	typingPause, slowLetterGap = 5 * time.Second, time.Second
	// repeatGap is the longest pause between the repeats of a key kept down.
	repeatGap = 300 * time.Millisecond
	// repeatDelay covers a keyboard that waits 700 ms before its first repeat.
	repeatDelay = time.Second
	// repeatRest is how long a key that was seen to repeat must rest.
	repeatRest = 750 * time.Millisecond
	// runGap is the longest pause within a run of deciding keys, as when one request after another is approved.
	runGap = 2 * time.Second
)

// Need is how much evidence of intent a key needs. Each level includes those before it.
type Need int

// The levels.
const (
	Nothing     Need = iota // for a key that only moves about
	NoTyping                // it must not be part of typing
	NoRepeat                // it must not be a repeat of a key kept down, nor the first letter of a word
	TimeToRead              // its subject must have been on screen for long enough
	PauseAfter              // no key may follow it at once, even if it is no letter
	SecondPress             // it confirms a warning, so it must not be the next beat of a run of deciding keys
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
	// Hurried is for a second press that came too soon after the keys before it.
	Hurried
	// Changed is for a press that waited, while its subject left the screen.
	Changed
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
	case Hurried:
		return "Ignored: this one has a warning. Read it, wait two seconds, then press again"
	case Changed:
		return "Ignored: the screen changed just after the key; look, then press again"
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
	need      Need
	pressedAt time.Time
	repeating bool
	// run counts the deciding presses that have followed each other closely, the last one included.
	run   int
	dueAt time.Time
}

// Show records what the latest frame shows, and whether it can be judged yet.
// A change drops the press that waits, which must never reach another subject.
func (g *Guard[S]) Show(subject S, legible bool, now time.Time) {
	if subject != g.subject || legible != g.legible {
		g.subject, g.legible = subject, legible
		g.shownAt, g.dueAt = now, time.Time{}
	}
}

// Restart counts the subject's time on screen afresh. A press that waits was made before, and still counts.
func (g *Guard[S]) Restart(now time.Time) { g.shownAt = now }

// NoteTyping records input that is text rather than a command.
func (g *Guard[S]) NoteTyping(now time.Time) {
	g.typedAt, g.dueAt = now, time.Time{}
}

// Press judges one press of a bound key.
func (g *Guard[S]) Press(key string, need Need, now time.Time) Verdict {
	gap, sinceTyping := now.Sub(g.pressedAt), now.Sub(g.typedAt)
	again := key == g.key && gap < repeatDelay
	// Bound letters spell words too, as in "pa". A move may be followed at once by a key that needs no reading.
	spelling := key != g.key && isCharacter(g.key) && isCharacter(key) && gap < letterGap && (g.need > Nothing || need >= TimeToRead)
	g.repeating = again && (gap < repeatGap || g.repeating && gap < repeatRest)
	hurried := g.countRun(need, gap)
	g.key, g.need, g.pressedAt, g.dueAt = key, need, now, time.Time{}

	typing := sinceTyping < wordGap
	if typing && (need > Nothing || isCharacter(key)) {
		g.typedAt = now
	}
	switch {
	case need == Nothing:
		return Act
	case need >= NoRepeat && g.repeating:
		return Repeated
	case typing:
		return Typing
	case need == NoTyping:
		return Act
	case need >= TimeToRead && (!g.legible || now.Sub(g.shownAt) < readTime):
		return Unseen
	case spelling:
		g.typedAt = now
		return Typing
	case need == SecondPress && (hurried || again): // the first may have been a text box's enter, which is in no run
		return Hurried
	case sinceTyping < typingPause && (isCharacter(key) || need >= TimeToRead):
		g.dueAt = now.Add(slowLetterGap)
		return Wait
	case isCharacter(key), again, need >= PauseAfter:
		g.dueAt = now.Add(letterGap)
		return Wait
	default:
		return Act
	}
}

// countRun counts a press, and reports whether it comes too soon to be a second one. It does so within
// a keyboard's repeat delay, and when the first was itself part of a run, which only a pause ends.
func (g *Guard[S]) countRun(need Need, gap time.Duration) (hurried bool) {
	switch {
	case need < NoRepeat:
		g.run = 0
	case gap < runGap:
		g.run++
	default:
		g.run = 1
	}
	return g.run > 2 || g.run == 2 && gap < repeatDelay
}

// isCharacter reports whether a key can be part of a sentence, as "ctrl+y" cannot.
func isCharacter(key string) bool { return key == "space" || utf8.RuneCountInString(key) == 1 }

// MidWord reports whether a character typed now would continue a word that the last press began.
func (g *Guard[S]) MidWord(now time.Time) bool { return now.Sub(g.pressedAt) < letterGap }

// Drop forgets the press that waits.
func (g *Guard[S]) Drop() { g.dueAt = time.Time{} }

// Waiting reports whether a press waits.
func (g *Guard[S]) Waiting() bool { return !g.dueAt.IsZero() }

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
