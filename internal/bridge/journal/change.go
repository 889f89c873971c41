package journal

import (
	"errors"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// A change is one thing to be written.
type change interface {
	// key is the same for changes of which only the latest matters.
	key() changeKey
	// size estimates the bytes to be written, in constant time.
	size() int
	write(tx *connection) error
}

// changeKind is worded to fit in a message about a change that was given up.
type changeKind string

const (
	kindSession   changeKind = "the state of session"
	kindBindings  changeKind = "the pane bindings"
	kindDetail    changeKind = "the content of request"
	kindReview    changeKind = "the diff and warnings of request"
	kindTicket    changeKind = "the ticket"
	kindRecord    changeKind = "the record of request"
	kindAmendment changeKind = "an addition to the record of request"
	kindDecision  changeKind = "the decision on request"
)

type changeKey struct {
	kind  changeKind
	id    string
	agent model.Agent
	// result tells decisions apart, as none replaces another.
	result chan<- error
}

func keyOf[ID ~string](kind changeKind, id ID) changeKey {
	return changeKey{kind: kind, id: string(id)}
}

func (k changeKey) String() string { return strings.TrimSpace(string(k.kind) + " " + k.id) }

// rowSize is a generous size for a row that has no long text.
const rowSize = 1 << 10

type sessionChange struct {
	session model.SessionKey
	saved   []byte
}

func (c sessionChange) key() changeKey {
	return changeKey{kind: kindSession, id: string(c.session.ID), agent: c.session.Agent}
}
func (c sessionChange) size() int                  { return rowSize + len(c.saved) }
func (c sessionChange) write(tx *connection) error { return writeSession(tx, c.session, c.saved) }

type bindingsChange []byte

func (c bindingsChange) key() changeKey { return changeKey{kind: kindBindings} }
func (c bindingsChange) size() int      { return rowSize + len(c) }
func (c bindingsChange) write(tx *connection) error {
	return exec(tx, "INSERT INTO bindings VALUES (1, ?1) ON CONFLICT DO UPDATE SET saved = ?1 WHERE saved != ?1", []byte(c))
}

type detailChange model.Detail

func (c detailChange) key() changeKey             { return keyOf(kindDetail, c.ID) }
func (c detailChange) size() int                  { return rowSize + detailSize(model.Detail(c)) }
func (c detailChange) write(tx *connection) error { return writeDetail(tx, model.Detail(c)) }

type reviewChange review

func (c reviewChange) key() changeKey             { return keyOf(kindReview, c.request) }
func (c reviewChange) size() int                  { return rowSize + len(c.diff) }
func (c reviewChange) write(tx *connection) error { return writeReview(tx, review(c)) }

type ticketChange struct {
	token  string
	ticket Ticket
}

func (c ticketChange) key() changeKey { return keyOf(kindTicket, c.token) }
func (c ticketChange) size() int      { return rowSize }
func (c ticketChange) write(tx *connection) error {
	if err := exec(tx, "INSERT OR REPLACE INTO tickets VALUES (?, ?, ?)", c.token, c.ticket.Request, c.ticket.Digest); err != nil {
		return err
	}
	return hideTicketsIfEdited(tx, c.ticket.Request) // a sender can join while the edit is being synced
}

// editedPrefix goes before the token in the tickets of a request whose command was edited.
const editedPrefix = "edited:"

// hideTicketsIfEdited keeps a release that knows nothing of edits from finding a request's tickets. It
// would read the record as a plain approval, and so tell a sender that comes back to run the original.
func hideTicketsIfEdited(tx *connection, id model.RequestID) error {
	return exec(tx, `UPDATE OR REPLACE tickets SET token = ?1 || token WHERE request = ?2 AND NOT instr(token, ?1)
		AND EXISTS (SELECT 1 FROM records WHERE request = ?2 AND instr(record, '"edited_command":'))`, editedPrefix, id)
}

type recordChange model.Record

func (c recordChange) key() changeKey { return keyOf(kindRecord, c.Request) }
func (c recordChange) size() int      { return rowSize + len(c.Reason) }
func (c recordChange) write(tx *connection) error {
	if err := insertRecord(tx, model.Record(c)); !errors.As(err, new(*model.EndedError)) {
		return err
	}
	return nil // the first outcome stands
}

type amendment model.Record

func (c amendment) key() changeKey             { return keyOf(kindAmendment, c.Request) }
func (c amendment) size() int                  { return rowSize + len(c.Reason) }
func (c amendment) write(tx *connection) error { return updateRecord(tx, model.Record(c)) }

// errNoContent refuses a decision, because history must show what was decided on.
var errNoContent = errors.New("the request's content is not in the journal, as it could not be written or was lost to damage: answer it in its pane")

type decision struct {
	record model.Record
	result chan<- error
	// refusal is why it was left out of its transaction. That must not fail the rest of the group.
	refusal error
}

func (d *decision) key() changeKey {
	return changeKey{kind: kindDecision, id: string(d.record.Request), result: d.result}
}
func (d *decision) size() int { return rowSize + len(d.record.Reason) }
func (d *decision) write(tx *connection) error {
	d.refusal = nil
	var hasContent bool
	if err := queryRow(tx, "SELECT EXISTS (SELECT 1 FROM details WHERE request = ?)", d.record.Request).Scan(&hasContent); err != nil {
		return err
	}
	if !hasContent {
		d.refusal = errNoContent
		return nil
	}
	err := insertRecord(tx, d.record)
	if errors.As(err, new(*model.EndedError)) {
		d.refusal = err
		return nil
	}
	if err != nil || d.record.EditedCommand == "" {
		return err
	}
	return hideTicketsIfEdited(tx, d.record.Request)
}

func isDecision(s *staged) bool { return s.key().kind == kindDecision }
