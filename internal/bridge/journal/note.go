package journal

import (
	"database/sql"
	"errors"

	"github.com/agenttui/agenttui/model"
)

// Note records an ending when there is no bridge to do it. If the request has
// ended already that ending stands, and gains only the record's Host. A record
// with no request id gets one.
func Note(path string, record model.Record, content model.Content) error {
	if record.Outcome.IsDecision() {
		return errors.New("only the bridge records decisions")
	}
	db, err := openForWriting(path)
	if err != nil {
		return err
	}
	defer db.Close()
	return describe("write the journal", transact(db, func(tx *sql.Tx) error {
		if record.Request == "" {
			record.Request = MintRequestID()
		}
		if err := writeDetail(tx, "IGNORE", model.Detail{ID: record.Request, Content: content.Readable()}); err != nil {
			return err
		}
		err := insertRecord(tx, record)
		if errors.As(err, new(*model.EndedError)) {
			_, err = amendRecord(tx, record.Request, func(standing model.Record) model.Record {
				return standing.With(model.Receipt{Host: record.Host})
			})
		}
		return err
	}))
}
