package journal

import (
	"errors"
	"fmt"

	"github.com/agenttui/agenttui/model"
)

// Note records an ending when there is no bridge to do it. If the request has
// ended already that ending stands, and gains only the record's Host. A record
// with no request id gets one.
//
// It never changes the schema of a journal. It does create a missing one, since
// guard can lose its host in a folder where no bridge has been able to start.
func Note(path string, record model.Record, content model.Content) error {
	if record.Outcome.IsDecision() {
		return errors.New("only the bridge records decisions")
	}
	if record.Request == "" {
		record.Request = MintRequestID()
	}
	existing, err := openReadOnly(path)
	if err != nil {
		return err
	}
	if existing != nil {
		existing.Close()
	} else if err := createPrivate(path); err != nil {
		return fmt.Errorf("create the journal: %w", err)
	}
	db, err := connect(path, readWrite)
	if err != nil {
		return describe("open "+path, err)
	}
	defer db.Close()
	return describe("write the journal", transact(db, func(tx executor) error {
		if existing == nil {
			if err := createTables(tx, baseTables); err != nil {
				return err
			}
		}
		return writeNote(tx, record, content)
	}))
}

// writeNote uses the base tables alone, as the journal may be an older release's.
func writeNote(tx executor, record model.Record, content model.Content) error {
	if err := insertDetail(tx, "IGNORE", model.Detail{ID: record.Request, Content: content.Readable()}); err != nil {
		return err
	}
	if err := insertRecord(tx, record); !errors.As(err, new(*model.EndedError)) {
		return err
	}
	standing, err := selectRecord(tx, record.Request)
	if err != nil {
		return err
	}
	return updateRecord(tx, standing.With(model.Receipt{Host: record.Host}))
}
