package journal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

// A journal up to quickCheckBytes is checked before it opens. A larger one is checked
// a little later, so that a long history does not delay the first frame.
const (
	quickCheckBytes = 1 << 20
	lateCheckDelay  = 3 * time.Second
)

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

// checkLater checks a journal that was too large to check as it opened, and reports whether it is damaged.
func checkLater(ctx context.Context, path string, opened *connections, log *slog.Logger) bool {
	if sizeOf(path) <= quickCheckBytes {
		return false
	}
	select {
	case <-time.After(lateCheckDelay):
	case <-ctx.Done():
		return false
	}
	err := opened.noteDamage(Check(ctx, path))
	if err != nil && ctx.Err() == nil {
		log.Error("the journal failed its check", "error", err)
	}
	return errors.Is(err, ErrDamaged)
}

// inspect looks for a newer format and for damage, and changes nothing.
func inspect(ctx context.Context, path string) error {
	size := sizeOf(path)
	if size == 0 && !isMissing(path) && sizeOf(path+logSuffix) > 0 { // SQLite would delete the log
		return fmt.Errorf("%w: it is empty", ErrDamaged)
	}
	if size <= quickCheckBytes {
		return Check(ctx, path)
	}
	db, err := openReadOnly(path)
	if db != nil {
		db.Close()
	}
	return err
}
