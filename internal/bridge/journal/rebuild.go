package journal

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/agenttui/agenttui/internal/sys/safefile"
)

// A journal is rebuilt in three steps, so that a kill at any moment loses nothing:
// the draft is written and synced, the old file is moved aside, and the draft
// takes its name. [resumeRebuild] deals with what a kill leaves.

func writeDraft(ctx context.Context, old openFiles) (kept tally, err error) {
	draft := old.path + draftSuffix
	defer func() {
		if err != nil {
			os.Remove(draft)
		}
	}()
	if err := errors.Join(ignoreMissing(os.Remove(draft)), createPrivate(draft)); err != nil {
		return nil, err
	}
	db, err := connect(draft, draftMode)
	if err != nil {
		return nil, err
	}
	if kept, err = salvage(ctx, old, db); err == nil {
		err = exec(db, "PRAGMA journal_mode = WAL") // left to the first opening, it would make look-ups wait for a sync
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return nil, err
	}
	return kept, safefile.Sync(draft)
}

// installDraft returns where it has put the file that was in the journal's place, if there was one.
func installDraft(old openFiles, cause fault) (aside string, err error) {
	path := old.path
	if !isMissing(path) {
		aside = asidePath(path)
		if err := os.Rename(path, aside); err != nil {
			return "", err
		}
		// Our log must not go with someone else's file, which SQLite would apply it to.
		isForeign := cause == replaced || cause == overwritten
		if !isForeign || !isAt(path+logSuffix, old.log) {
			if err := ignoreMissing(os.Rename(path+logSuffix, aside+logSuffix)); err != nil {
				return aside, err
			}
		}
	}
	return aside, promoteDraft(path)
}

func promoteDraft(path string) error {
	if err := removeSideFiles(path); err != nil {
		return err
	}
	return os.Rename(path+draftSuffix, path)
}

// resumeRebuild takes a draft that a killed bridge left, if the old file has gone.
// Otherwise the draft may be incomplete, and the damage will be found again.
func resumeRebuild(path string) error {
	switch {
	case isMissing(path + draftSuffix):
		return nil
	case isMissing(path):
		return promoteDraft(path)
	default:
		return os.Remove(path + draftSuffix)
	}
}

func recoveryText(cause fault, kept tally, aside string) string {
	text := fmt.Sprintf("%s. A new one has all that could be read: %s and %s.",
		cause.describe("The journal"), counted(kept[recordsTable], "record"), counted(kept[sessionsTable], "session"))
	switch {
	case aside == "":
		return text
	case cause == replaced:
		return text + " The other file is kept as " + aside
	default:
		return text + " The old file is kept as " + aside
	}
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}
