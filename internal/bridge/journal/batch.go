package journal

import (
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"github.com/agenttui/agenttui/model"
)

// Ticket ties a sender's token to its request, and to the content that it asked about.
type Ticket struct {
	Request model.RequestID
	Digest  string
}

// batch is what has been staged and not yet written.
type batch struct {
	sessions map[model.SessionKey][]byte // nil removes
	details  map[model.RequestID]model.Detail
	tickets  map[string]Ticket
	records  []model.Record
	bindings []byte
}

func newBatch() batch {
	return batch{
		sessions: map[model.SessionKey][]byte{},
		details:  map[model.RequestID]model.Detail{},
		tickets:  map[string]Ticket{},
	}
}

func (b *batch) isEmpty() bool {
	return len(b.sessions)+len(b.details)+len(b.tickets)+len(b.records) == 0 && b.bindings == nil
}

func (b *batch) record(id model.RequestID) *model.Record {
	if i := slices.IndexFunc(b.records, func(r model.Record) bool { return r.Request == id }); i >= 0 {
		return &b.records[i]
	}
	return nil
}

func (b *batch) write(tx *sql.Tx) error {
	for key, saved := range b.sessions {
		if err := writeSession(tx, key, saved); err != nil {
			return err
		}
	}
	for _, detail := range b.details {
		if err := writeDetail(tx, "REPLACE", detail); err != nil {
			return err
		}
	}
	for token, ticket := range b.tickets {
		if err := exec(tx, "INSERT OR REPLACE INTO tickets VALUES (?, ?, ?)", token, ticket.Request, ticket.Digest); err != nil {
			return err
		}
	}
	for _, record := range b.records {
		if err := insertRecord(tx, record); err != nil && !errors.As(err, new(*model.EndedError)) {
			return err
		}
	}
	if b.bindings == nil {
		return nil
	}
	return exec(tx, "INSERT OR REPLACE INTO bindings VALUES (1, ?)", b.bindings)
}

func writeSession(db executor, key model.SessionKey, saved []byte) error {
	if saved == nil {
		return exec(db, "DELETE FROM sessions WHERE agent = ? AND id = ?", key.Agent, key.ID)
	}
	return exec(db, "INSERT INTO sessions VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET saved = excluded.saved", key.Agent, key.ID, saved)
}

func writeDetail(db executor, onConflict string, detail model.Detail) error {
	content, err := json.Marshal(detail.Content)
	if err != nil {
		return err
	}
	return exec(db, "INSERT OR "+onConflict+" INTO details VALUES (?, ?, ?)", detail.ID, string(content), detail.Payload)
}

// insertRecord fails with a [model.EndedError] if the request already has a record.
func insertRecord(db executor, record model.Record) error {
	standing, err := selectRecord(db, record.Request)
	if err == nil {
		return &model.EndedError{Request: record.Request, Ending: standing.Ending}
	}
	if !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	record.Time = record.Time.UTC()
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return exec(db, "INSERT INTO records (request, unix_ms, session, outcome, tool_use_id, record) VALUES (?, ?, ?, ?, ?, ?)",
		record.Request, record.Time.UnixMilli(), record.Session, record.Outcome, record.ToolUseID, string(text))
}

func selectRecord(db executor, id model.RequestID) (record model.Record, err error) {
	err = queryRow(db, "SELECT record FROM records WHERE request = ?", id).Scan(asJSON(&record))
	return record, err
}

func amendRecord(db executor, id model.RequestID, amend func(model.Record) model.Record) (model.Record, error) {
	record, err := selectRecord(db, id)
	if err != nil {
		return model.Record{}, err
	}
	record = amend(record)
	text, err := json.Marshal(record)
	if err != nil {
		return model.Record{}, err
	}
	return record, exec(db, "UPDATE records SET record = ? WHERE request = ?", string(text), id)
}
