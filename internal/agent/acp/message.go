// Package acp reads and writes the Agent Client Protocol: JSON-RPC, one message
// a line, between an editor and any agent that speaks it.
package acp

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/agenttui/agenttui/model"
)

// Method names a request or a notification. A response has none.
type Method string

// The methods that bear on a row.
const (
	NewSession    Method = "session/new"
	ForkSession   Method = "session/fork"
	LoadSession   Method = "session/load"
	ResumeSession Method = "session/resume"
	CloseSession  Method = "session/close"
	DeleteSession Method = "session/delete"
	Prompt        Method = "session/prompt"
	CancelTurn    Method = "session/cancel"

	SessionUpdate     Method = "session/update"
	RequestPermission Method = "session/request_permission"
	Elicit            Method = "elicitation/create"
	CancelRequest     Method = "$/cancel_request"
)

// ID is a request's id as its sender wrote it: a number or a string.
type ID string

// Key is the same for every way to write an id, since the other side may write it anew.
func (id ID) Key() string {
	if len(id) > 0 && id[0] == '"' {
		return `"` + string(unquoted([]byte(id)))
	}
	if _, err := strconv.ParseInt(string(id), 10, 64); err == nil {
		return string(id)
	}
	if number, err := strconv.ParseFloat(string(id), 64); err == nil {
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	return string(id)
}

// Message is one line. It refers to that line's bytes, so it lasts no longer.
type Message struct {
	// ID is empty in a notification.
	ID     ID
	Method Method
	// Session is the one that the parameters name.
	Session model.SessionID
	// Update goes with [SessionUpdate], and Call with that and with [RequestPermission].
	Update UpdateKind
	Call   ToolCall
	// Chunk is the text of a chunk, as it stands between its quotes.
	Chunk []byte

	line, params, update, result, failure json.RawMessage
	// chunkAt is where Chunk begins in the line.
	chunkAt int
}

// IsResponse reports whether the message answers a request. JavaScript leaves out a result that is undefined.
func (m *Message) IsResponse() bool { return m.ID != "" && m.Method == "" }

// Failed reports whether a response is an error.
func (m *Message) Failed() bool { return m.failure != nil }

// decode reports whether a line is a message. One that asks or answers must be valid throughout.
func (m *Message) decode(line []byte) bool {
	*m = Message{line: line}
	s := &skimmer{text: line}
	s.object(func(key []byte) {
		switch string(key) {
		case "id":
			m.ID = ID(s.given())
		case "method":
			m.Method = Method(s.word())
		case "params":
			m.params = s.object(func(key []byte) { m.readParameter(s, key) })
		case "result":
			m.result = s.value()
		case "error":
			m.failure = s.given()
		default:
			s.value()
		}
	})
	if s.peek(); s.broken || s.at < len(line) || m.Method == "" && m.ID == "" {
		return false
	}
	return m.ID == "" || json.Valid(line)
}

func (m *Message) readParameter(s *skimmer, key []byte) {
	switch string(key) {
	case "sessionId":
		m.Session = model.SessionID(s.word())
	case "toolCall":
		s.object(func(key []byte) { m.Call.read(s, key) })
		m.Call.status = "" // whatever it says, a call that asks has not ended
	case "update":
		m.update = s.object(func(key []byte) { m.readUpdate(s, key) })
	default:
		s.value()
	}
}

func (m *Message) readUpdate(s *skimmer, key []byte) {
	switch {
	case string(key) == "sessionUpdate":
		m.Update = UpdateKind(s.word())
	case string(key) == "content" && s.peek() == '{':
		s.object(func(key []byte) {
			if value := s.value(); string(key) == "text" && !s.broken && value[0] == '"' {
				m.Chunk, m.chunkAt = value[1:len(value)-1], s.at-len(value)+1
			}
		})
	default:
		m.Call.read(s, key)
	}
}

const (
	// maxForms is enough for the messages and the thoughts of several sessions at once.
	maxForms     = 8
	maxFormBytes = 1 << 10
)

// Decoder reads the lines of one direction. The zero value is ready.
type Decoder struct {
	last Message
	// forms are those of the latest chunks, the newest first. Nearly
	// every line is a chunk that differs from an earlier one only in its text.
	forms []*form
}

// form is a chunk's line without its text.
type form struct {
	before, after []byte
	message       Message
}

// Decode returns a line's message, which is good until the next call, or nil if it has none.
func (d *Decoder) Decode(line []byte) *Message {
	for _, f := range d.forms {
		if f.fits(line) {
			return &f.message
		}
	}
	m := &d.last
	if !m.decode(line) {
		return nil
	}
	if m.ID == "" && m.Update.isChunk() && m.Chunk != nil && len(line)-len(m.Chunk) <= maxFormBytes {
		newest := &form{
			before: bytes.Clone(line[:m.chunkAt]), after: bytes.Clone(line[m.chunkAt+len(m.Chunk):]),
			message: Message{Method: m.Method, Session: m.Session, Update: m.Update},
		}
		d.forms = append([]*form{newest}, d.forms[:min(len(d.forms), maxForms-1)]...)
	}
	return m
}

// fits gives the form's message the line's text, if the line has this form.
func (f *form) fits(line []byte) bool {
	rest, ok := bytes.CutPrefix(line, f.before)
	if !ok {
		return false
	}
	end := closingQuote(rest)
	if end < 0 || !bytes.Equal(rest[end:], f.after) {
		return false
	}
	f.message.Chunk = rest[:end]
	return true
}
