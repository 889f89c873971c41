package journal

import (
	"errors"
	"io"
	"sync"

	"github.com/agenttui/agenttui/internal/bridge/bigjson"
	"github.com/agenttui/agenttui/internal/bridge/journal/blobio"
	"github.com/agenttui/agenttui/model"
)

// detailSize estimates the bytes that a detail takes, without walking it.
func detailSize(detail model.Detail) int {
	content := len(detail.Content.Command) + len(detail.Content.Text) + len(detail.Content.Patch)
	if file := detail.Content.File; file != nil && file.Body != nil {
		content += len(*file.Body)
	}
	return len(detail.Payload) + max(len(detail.Payload), content)
}

// writeDetail streams a large detail into its row, so that no whole copy of it is ever made.
func writeDetail(tx *connection, detail model.Detail) error {
	if detailSize(detail) < largeWrite {
		return insertDetail(tx, "REPLACE", detail)
	}
	content := func(out io.Writer) error { return bigjson.WriteContent(out, detail.Content) }
	size, err := bigjson.Length(content)
	if err != nil {
		return err
	}
	var row int64
	const reserve = "INSERT OR REPLACE INTO details VALUES (?, zeroblob(?), zeroblob(?))"
	if err := exec(tx, reserve, detail.ID, size, len(detail.Payload)); err != nil {
		return err
	}
	if err := queryRow(tx, "SELECT last_insert_rowid()").Scan(&row); err != nil {
		return err
	}
	if err := blobio.Write(tx.Conn, detailCell(row, "content"), content); err != nil {
		return err
	}
	return blobio.Write(tx.Conn, detailCell(row, "payload"), func(out io.Writer) error {
		_, err := out.Write(detail.Payload)
		return err
	})
}

func detailCell(row int64, column string) blobio.Cell {
	return blobio.Cell{Table: "details", Column: column, Row: row}
}

func insertDetail(db executor, onConflict string, detail model.Detail) error {
	content, err := bigjson.Marshal(detail.Content)
	if err != nil {
		return err
	}
	return exec(db, "INSERT OR "+onConflict+" INTO details VALUES (?, ?, ?)", detail.ID, string(content), detail.Payload)
}

func selectDetail(conn *connection, id model.RequestID) (model.Detail, error) {
	detail := model.Detail{ID: id}
	err := transact(conn, func(executor) error { // so that the row stays the same from one read to the next
		var row int64
		var hasPayload bool
		if err := queryRow(conn, "SELECT rowid, octet_length(payload) > 0 IS TRUE FROM details WHERE request = ?", id).Scan(&row, &hasPayload); err != nil {
			return err
		}
		content, err := blobio.Read(conn.Conn, detailCell(row, "content"))
		if err == nil {
			err = decode(content, &detail.Content)
		}
		if err == nil && hasPayload {
			detail.Payload, err = blobio.Read(conn.Conn, detailCell(row, "payload"))
		}
		return err
	})
	return detail, err
}

// review is what was shown beside a request's content.
type review struct {
	request        model.RequestID
	diff, diffNote string
	warnings       []string
}

func writeReview(db executor, r review) error {
	warnings, err := bigjson.Marshal(r.warnings)
	if err != nil {
		return err
	}
	return exec(db, `INSERT INTO reviews VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET diff = ?2, diff_note = ?3, warnings = ?4
		WHERE diff != ?2 OR diff_note != ?3 OR warnings != ?4`, r.request, r.diff, r.diffNote, string(warnings))
}

// selectReview returns the zero review if there is none.
func selectReview(db executor, id model.RequestID) (r review, err error) {
	var warnings blob
	if err = queryRow(db, "SELECT diff, diff_note, warnings FROM reviews WHERE request = ?", id).Scan(&r.diff, &r.diffNote, &warnings); err == nil {
		err = decode(warnings, &r.warnings)
	}
	return r, optional(err)
}

// lostDetails remembers why the content of an open request was given up, for a better message.
type lostDetails struct {
	mu     sync.Mutex
	causes map[model.RequestID]error
}

func (l *lostDetails) add(id model.RequestID, cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.causes[id] = cause
}

func (l *lostDetails) forget(id model.RequestID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.causes, id)
}

// explain replaces an error that says only that a request's content is missing.
func (l *lostDetails) explain(id model.RequestID, err error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if cause := l.causes[id]; cause != nil && (errors.Is(err, errNoContent) || errors.Is(err, model.ErrNotFound)) {
		return cause
	}
	return err
}
