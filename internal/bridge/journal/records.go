package journal

import (
	"database/sql"
	"errors"

	"github.com/agenttui/agenttui/internal/bridge/bigjson"
	"github.com/agenttui/agenttui/model"
)

// insertRecord fails with a [model.EndedError] if the request already has a record.
func insertRecord(db executor, record model.Record) error {
	standing, err := selectRecord(db, record.Request)
	if err == nil {
		return &model.EndedError{Request: record.Request, Ending: standing.Ending}
	}
	if !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	text, err := encodeRecord(record)
	if err != nil {
		return err
	}
	return exec(db, "INSERT INTO records (request, unix_ms, session, outcome, tool_use_id, record) VALUES (?, ?, ?, ?, ?, ?)",
		record.Request, record.Time.UnixMilli(), record.Session, record.Outcome, record.ToolUseID, text)
}

// updateRecord never changes an outcome: if another got there first, that record stands.
func updateRecord(db executor, record model.Record) error {
	text, err := encodeRecord(record)
	if err != nil {
		return err
	}
	return exec(db, "UPDATE records SET record = ? WHERE request = ? AND outcome = ?", text, record.Request, record.Outcome)
}

func encodeRecord(record model.Record) (string, error) {
	record.Time = record.Time.UTC()
	text, err := bigjson.Marshal(record)
	return string(text), err
}

func selectRecord(db executor, id model.RequestID) (record model.Record, err error) {
	var text blob
	if err = queryRow(db, "SELECT record FROM records WHERE request = ?", id).Scan(&text); err == nil {
		err = decode(text, &record)
	}
	return record, err
}
