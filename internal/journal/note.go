package journal

import (
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// idLength gives 50 bits: no clash is likely in millions of requests.
const idLength = 10

// MintID returns a random id that is easy to type.
func MintID() string { return strings.ToLower(rand.Text()[:idLength]) }

// MintRequestID returns an id like those that the bridge gives requests.
func MintRequestID() model.RequestID { return model.RequestID("r" + MintID()) }

// IsRequestID reports whether an id has the form of a minted one.
func IsRequestID(id model.RequestID) bool {
	rest, ok := strings.CutPrefix(string(id), "r")
	return ok && len(rest) == idLength && strings.Trim(rest, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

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
