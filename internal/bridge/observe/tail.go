package observe

import (
	"bytes"
	"io"
	"os"
	"sync/atomic"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/sys/jsonl"
	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const (
	// historyBytes is how much of an existing transcript is searched for facts.
	historyBytes = 256 << 10
	// turnBytes is how much of one transcript is read before others get a turn.
	turnBytes = 512 << 10
	markBytes = 256
)

// tail reads one transcript as it grows. It keeps no file open between reads.
type tail struct {
	key     model.SessionKey
	agent   agent.TranscriptDecoder
	file    string
	dropped atomic.Bool

	lines  jsonl.Splitter
	offset int64
	// mark is the bytes just before offset. If they differ, the file was rewritten.
	mark []byte
	// historyEnd is where the lines end that were there before we looked.
	historyEnd int64
	// followed is when the transcript was asked for, and measured when historyEnd
	// was found. An event between the two is news, though it lies in the history.
	followed, measured time.Time
	// newest is when the last event that was reported happened, or else when we began.
	newest time.Time
	// replaying lasts from a rewrite until the first event that is newer.
	replaying bool
}

func newTail(key model.SessionKey, a agent.TranscriptDecoder, file string) *tail {
	now := time.Now()
	return &tail{key: key, agent: a, file: file, followed: now, newest: now}
}

// findStart takes what the file contains now as its history, and skips most of that.
func (t *tail) findStart() {
	if info, err := os.Stat(t.file); err == nil && info.Mode().IsRegular() {
		t.offset, t.historyEnd, t.measured = nearEnd(info.Size()), info.Size(), time.Now()
	}
}

// nearEnd may land within a line, whose remainder then fails to decode.
func nearEnd(size int64) int64 { return max(0, size-historyBytes) }

func (t *tail) path() string { return t.file }

func (t *tail) read(sink Sink) bool {
	if t.dropped.Load() {
		return false
	}
	file, info, err := safefile.Open(t.file)
	if err != nil {
		return false // its watch says when there is a file to read
	}
	if info.Size() < max(t.offset, t.historyEnd) || !t.continues(file) {
		t.lines, t.mark, t.replaying = jsonl.Splitter{}, nil, true
		t.offset, t.historyEnd = nearEnd(info.Size()), 0
	}
	piece := make([]byte, min(info.Size()-t.offset, turnBytes))
	n, _ := file.ReadAt(piece, t.offset) // whatever cut the read short wakes us again
	_ = file.Close()
	events, drift := t.decode(piece[:n])
	if drift.Version != "" || len(drift.Unknown) > 0 {
		sink.Drifted(t.key, drift)
	}
	if len(events) > 0 && !t.dropped.Load() {
		sink.Transcribed(t.key, events)
	}
	if n > 0 {
		sink.Grew(t.key, t.offset <= t.historyEnd)
	}
	return n > 0 && t.offset < info.Size()
}

func (t *tail) continues(file io.ReaderAt) bool {
	found := make([]byte, len(t.mark))
	_, err := file.ReadAt(found, t.offset-int64(len(found)))
	return err == nil && bytes.Equal(found, t.mark)
}

// decode moves past the next piece of the file, and returns what it says.
func (t *tail) decode(piece []byte) (events []model.Event, drift agent.Drift) {
	collect := func(isHistory bool) func([]byte) {
		return func(line []byte) {
			found, inLine := t.agent.DecodeTranscript(line)
			if isHistory || t.replaying {
				inLine.Unknown = nil // it may have been counted before, and the first line read may be half of one
			}
			drift.Add(inLine)
			for _, event := range found {
				if event.Kind == model.EventInfo || (!isHistory || t.cameBeforeFirstLook(event)) && t.isNew(event) {
					event.Session = t.key
					events = append(events, event)
				}
			}
		}
	}
	history := min(max(t.historyEnd-t.offset, 0), int64(len(piece)))
	t.lines.Feed(piece[:history], collect(true))
	t.lines.Feed(piece[history:], collect(false))

	t.offset += int64(len(piece))
	t.mark = append(t.mark, piece[max(0, len(piece)-markBytes):]...)
	t.mark = t.mark[max(0, len(t.mark)-markBytes):]
	return events, drift
}

func (t *tail) cameBeforeFirstLook(event model.Event) bool {
	// Agents round their times down to the millisecond.
	return !event.At.Before(t.followed.Truncate(time.Millisecond)) && !event.At.After(t.measured)
}

// isNew records an event's time. It reports false for an event that is read again after a rewrite.
func (t *tail) isNew(event model.Event) bool {
	if event.At.After(t.newest) {
		t.newest, t.replaying = event.At, false
	}
	return !t.replaying
}
