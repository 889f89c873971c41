package recorder

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/internal/agent/agents"
	"github.com/agenttui/agenttui/internal/recording"
	"github.com/agenttui/agenttui/internal/sys/jsonl"
	"github.com/agenttui/agenttui/internal/sys/safefile"
	"github.com/agenttui/agenttui/model"
)

const (
	// lookBack is how far before a transcript's end to look for lines that came before we heard of it.
	lookBack   = 256 << 10
	pieceBytes = 512 << 10
)

// transcripts records the lines that are added to transcripts, and none that is older than the recording.
type transcripts struct {
	out   *output
	since time.Time
	tails map[transcriptKey]*tail
}

type transcriptKey struct {
	session  model.SessionKey
	subagent string
}

type tail struct {
	path string
	// process is zero once it has exited. The offset is kept, so that a resumed session's lines are not recorded twice.
	process int
	decoder agent.TranscriptDecoder
	lines   jsonl.Splitter
	offset  int64
	// oldEnd is where the file ended when we first looked. A line before that is
	// new only if it, or an earlier one, has a time to show it.
	oldEnd int64
}

// follow starts on a session's transcript. A second path replaces one that leads to no file.
func (t *transcripts) follow(process int, session model.SessionKey, path string) {
	t.add(process, transcriptKey{session: session}, path)
}

// followSubagent is for a subagent that asks, as a No in the pane shows only in its own transcript.
func (t *transcripts) followSubagent(process int, session model.SessionKey, subagent string) {
	finder, ok := agents.Ability[agent.SubagentFinder](session.Agent)
	if main := t.tails[transcriptKey{session: session}]; ok && main != nil && subagent != "" {
		t.add(process, transcriptKey{session, subagent}, finder.SubagentTranscript(main.path, subagent))
	}
}

func (t *transcripts) add(process int, key transcriptKey, path string) {
	decoder, ok := agents.Ability[agent.TranscriptDecoder](key.session.Agent)
	if !ok || !filepath.IsAbs(path) {
		return
	}
	if known := t.tails[key]; known != nil && (known.path == path || known.offset > 0 && known.process != 0) {
		known.process = process
		return
	}
	added := &tail{path: path, process: process, decoder: decoder}
	if info, err := os.Stat(path); err == nil {
		added.startNear(info.Size())
	}
	t.tails[key] = added
}

func (t *tail) startNear(end int64) {
	t.lines, t.offset, t.oldEnd = jsonl.Splitter{}, max(0, end-lookBack), end
}

// pause stops reading the transcripts of a process that has exited.
func (t *transcripts) pause(process int) {
	for _, known := range t.tails {
		if known.process == process {
			known.process = 0
		}
	}
}

func (t *transcripts) read() {
	for key, known := range t.tails {
		if known.process == 0 {
			continue
		}
		if info, err := os.Stat(known.path); err == nil && info.Size() != known.offset {
			t.readTail(key, known)
		}
	}
}

func (t *transcripts) readTail(key transcriptKey, from *tail) {
	file, info, err := safefile.Open(from.path)
	if err != nil {
		return
	}
	defer file.Close()
	if info.Size() < from.offset {
		from.startNear(info.Size()) // it was rewritten
	}
	entry := recording.Entry{Kind: recording.KindTranscript, At: writtenAt(from.path), Agent: key.session.Agent, Session: key.session.ID, Subagent: key.subagent}
	emit := func(line []byte) {
		if from.offset < from.oldEnd && !t.isNew(from, line) {
			return
		}
		if from.oldEnd = 0; len(bytes.TrimSpace(line)) > 0 {
			t.out.write(entry.With(line))
		}
	}
	for from.offset < info.Size() {
		end := min(info.Size(), from.offset+pieceBytes)
		if from.offset < from.oldEnd {
			end = min(end, from.oldEnd)
		}
		piece := make([]byte, end-from.offset)
		if _, err := file.ReadAt(piece, from.offset); err != nil {
			return
		}
		from.lines.Feed(piece, emit)
		from.offset = end
	}
}

func (t *transcripts) isNew(from *tail, line []byte) bool {
	events, _ := from.decoder.DecodeTranscript(line)
	return slices.ContainsFunc(events, func(event model.Event) bool { return event.At.After(t.since) })
}
