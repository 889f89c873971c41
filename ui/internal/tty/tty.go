// Package tty does what Bubble Tea leaves out of talking to a terminal. It reads
// the newer key encodings and the terminal's answers, spots unbracketed pastes,
// paints without waiting for a tick, and knows when suspending is safe.
package tty

import (
	"os"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

const (
	// escapeWait is how long an escape byte waits for more before it is the Esc key.
	escapeWait = 25 * time.Millisecond
	// answerWait takes its place while the terminal owes an answer, which it does for answerTime at most.
	answerWait, answerTime = 500 * time.Millisecond, 5 * time.Second
)

// Input is a terminal's keyboard. Bubble Tea sets its modes, and calls Read when
// there is something to read. Bubble Tea's own decoder would take half of a
// sequence for keys, so it is given no bytes, and the messages go to Send.
type Input struct {
	*os.File
	Send func(tea.Msg)

	sharing sharing

	mu       sync.Mutex // also keeps the messages in order
	decoder  decoder
	buffer   [4096]byte
	reads    int
	owedTill time.Time
}

// Read sends what the terminal has for us as messages, and returns no bytes.
func (in *Input) Read([]byte) (int, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	n, err := in.File.Read(in.buffer[:])
	now := time.Now()
	in.send(in.decoder.feed(in.buffer[:n], now))
	in.reads++
	if in.decoder.mayBeKey() {
		wait, reads := escapeWait, in.reads
		if now.Before(in.owedTill) {
			wait = answerWait
		}
		time.AfterFunc(wait, func() { in.flushAfter(reads) })
	}
	return 0, err
}

// flushAfter gives up waiting for the rest of a sequence, unless there has been another read.
func (in *Input) flushAfter(reads int) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.reads == reads {
		in.send(in.decoder.flush())
	}
}

func (in *Input) send(messages []tea.Msg) {
	for _, msg := range messages {
		if _, last := msg.(attributesMsg); last {
			in.owedTill = time.Time{}
		} else {
			in.Send(msg)
		}
	}
}
