package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

const lateCheckDelay = 3 * time.Second

// Check reads the whole journal at path, with or without a bridge, and changes
// nothing. Damage is an error that matches [ErrDamaged]. A missing journal is sound.
func Check(ctx context.Context, path string) error {
	db, err := openReadOnly(path)
	if db == nil {
		return err
	}
	defer db.Close()
	var verdict string
	err = db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict)
	if err == nil && verdict != "ok" {
		err = fmt.Errorf("%w: %s", ErrDamaged, verdict)
	}
	return describe("check "+path, err)
}

// checkAfterOpening does what would delay the start, beside the writer: it checks
// a large file, and looks for rows that an older release left behind.
func checkAfterOpening(ctx context.Context, s *store, q *queue, opened *attachment, log *slog.Logger) {
	var err error
	if sizeOf(s.path) > quickCheckBytes {
		select {
		case <-time.After(lateCheckDelay):
			err = opened.noteDamage(Check(ctx, s.path))
		case <-ctx.Done():
		}
	}
	for _, rows := range leftovers {
		var found bool
		if err == nil && ctx.Err() == nil {
			err = s.read(historyPage, func(db *sql.Conn) error { return queryRow(db, "SELECT EXISTS (SELECT 1 FROM "+rows+")").Scan(&found) })
		}
		if found {
			q.add(sweep(rows))
		}
	}
	if errors.Is(err, ErrDamaged) {
		q.wakeWriter()
	} else if err != nil && ctx.Err() == nil {
		log.Error("the journal could not be checked", "error", err)
	}
}
