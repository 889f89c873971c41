// Package notice keeps the passing message that the footer shows.
package notice

import (
	"time"

	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/loop"
	"github.com/agenttui/agenttui/ui/internal/page"
	"github.com/agenttui/agenttui/ui/internal/paint"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// A notice stays for longer when there is more to read.
const leastTime, timePerCharacter, countedCharacters = 4 * time.Second, 20 * time.Millisecond, 300

// Notice is the latest message. Its methods take foreign text.
type Notice struct {
	loop *loop.Loop
	text string
	// about is what the message is about, which is drawn only as far as there is room.
	about string
	tone  paint.Tone
	until time.Time
	// offered is the row that the message offers to act on, or nil.
	offered *rowset.ID
}

// New returns a notice that says nothing yet.
func New(l *loop.Loop) *Notice { return &Notice{loop: l} }

func (n *Notice) say(tone paint.Tone, text string) {
	n.text, n.about, n.tone, n.offered = paint.Line(text), "", tone, nil
	n.until = n.loop.Now().Add(leastTime + time.Duration(min(len(n.text), countedCharacters))*timePerCharacter)
}

// Pending says that something is about to happen. An offer stands meanwhile, since this may be its key.
func (n *Notice) Pending(text string) {
	offered := n.Offered()
	n.say(paint.ToneMuted, text+"…")
	n.offered = offered
}

// Offer says that a key now acts on a row other than the selected one. That is so only while the message shows.
func (n *Notice) Offer(text string, row rowset.ID) {
	n.say(paint.ToneUrgent, text)
	n.offered, n.until = &row, n.until.Add(leastTime)
}

// Offered returns the row of the offer that stands, or nil.
func (n *Notice) Offered() *rowset.ID {
	if !n.loop.Now().Before(n.until) {
		return nil
	}
	return n.offered
}

// Done says that something worked.
func (n *Notice) Done(text string) { n.say(paint.ToneGood, text) }

// Warn says why something was not done, or what to do next.
func (n *Notice) Warn(text string) { n.say(paint.ToneUrgent, text) }

// Fail says what went wrong.
func (n *Notice) Fail(what string, err error) { n.say(paint.ToneBad, what+": "+err.Error()) }

// Ended says how a session's request ended.
func (n *Notice) Ended(name, summary string, ending model.Ending) {
	sign, tone := page.EndingMark(ending)
	words := page.Ending(ending)
	if ending.Device != "" {
		words += " on " + ending.Device
	}
	n.say(tone, sign+" "+name+": "+words)
	n.about = paint.Line(summary)
}

// About returns the safe words that may follow the current message.
func (n *Notice) About() string { return n.about }

// Clear takes the message away.
func (n *Notice) Clear() { n.until = time.Time{} }

// Current returns the safe text to draw now, if any, and asks to be woken when it lapses.
func (n *Notice) Current() (string, paint.Tone) {
	if !n.loop.Now().Before(n.until) {
		return "", paint.ToneMuted
	}
	n.loop.WakeAt(n.until)
	return n.text, n.tone
}
