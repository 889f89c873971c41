package journal

import (
	"bufio"
	"encoding/json"
	"slices"

	"github.com/agenttui/agenttui/model"
)

// pieceSize is the most of a large value that is handed to SQLite at once, since
// the driver and SQLite each make a copy of what they are given.
const pieceSize = 64 << 10

// joinedPieces is the value that the pieces of request ?1 add up to.
const joinedPieces = "(SELECT group_concat(piece, '') FROM (SELECT piece FROM pieces WHERE request = ?1 ORDER BY position))"

// detailSize estimates the bytes that a detail takes, without walking it.
func detailSize(detail model.Detail) int {
	content := len(detail.Content.Command) + len(detail.Content.Text) + len(detail.Content.Patch)
	if file := detail.Content.File; file != nil && file.Body != nil {
		content += len(*file.Body)
	}
	return len(detail.Payload) + max(len(detail.Payload), content)
}

func writeDetail(db executor, detail model.Detail) error {
	if err := deletePieces(db, detail.ID); err != nil {
		return err
	}
	if detailSize(detail) <= 2*pieceSize {
		return insertDetail(db, "REPLACE", detail)
	}
	if err := writeLargeContent(db, detail); err != nil {
		return err
	}
	payload := pieceWriter{db: db, request: detail.ID, total: len(detail.Payload)}
	_, err := payload.Write(detail.Payload)
	return err
}

// insertDetail uses the base tables alone.
func insertDetail(db executor, onConflict string, detail model.Detail) error {
	content, err := encode(detail.Content)
	if err != nil {
		return err
	}
	return exec(db, "INSERT OR "+onConflict+" INTO details VALUES (?, ?, ?)", detail.ID, string(content), detail.Payload)
}

// writeLargeContent has SQLite join the content from pieces, so that there is no whole
// copy of it in Go or in the driver. The payload's pieces then reuse their pages.
func writeLargeContent(db executor, detail model.Detail) error {
	pieces := bufio.NewWriterSize(&pieceWriter{db: db, request: detail.ID}, pieceSize)
	if err := streamContent(pieces, detail.Content); err != nil {
		return err
	}
	if err := pieces.Flush(); err != nil {
		return err
	}
	if err := exec(db, "INSERT OR REPLACE INTO details VALUES (?1, "+joinedPieces+", NULL)", detail.ID); err != nil {
		return err
	}
	return deletePieces(db, detail.ID)
}

func deletePieces(db executor, id model.RequestID) error {
	return exec(db, "DELETE FROM pieces WHERE request = ?", id)
}

type pieceWriter struct {
	db      executor
	request model.RequestID
	// total is the size of the whole, by which a reader knows that no piece was lost.
	total, position int
}

func (w *pieceWriter) Write(data []byte) (int, error) {
	for piece := range slices.Chunk(data, pieceSize) {
		if err := exec(w.db, "INSERT INTO pieces VALUES (?, ?, ?, ?)", w.request, w.position, w.total, piece); err != nil {
			return 0, err
		}
		w.position++
	}
	return len(data), nil
}

func selectDetail(db executor, id model.RequestID) (model.Detail, error) {
	detail := model.Detail{ID: id}
	var content, payload blob
	const whole = "SELECT CAST(" + joinedPieces + " AS BLOB) WHERE (SELECT sum(length(piece)) = max(total) FROM pieces WHERE request = ?1)"
	if err := optional(queryRow(db, whole, id).Scan((*blob)(&detail.Payload))); err != nil {
		return detail, err
	}
	if err := queryRow(db, "SELECT CAST(content AS BLOB), payload FROM details WHERE request = ?", id).Scan(&content, &payload); err != nil {
		return detail, err
	}
	if payload != nil {
		detail.Payload = payload
	}
	err := json.Unmarshal(content, &detail.Content)
	return detail, err
}

// review is what was shown beside a request's content.
type review struct {
	request        model.RequestID
	diff, diffNote string
	warnings       []string
}

func writeReview(db executor, r review) error {
	warnings, err := encode(r.warnings)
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
		err = json.Unmarshal(warnings, &r.warnings)
	}
	return r, optional(err)
}
