package journal

import "fmt"

// migration takes a journal from one format to the next.
type migration struct {
	// schema runs first, once. It must be quick, so whatever goes through history belongs in records.
	schema string
	// records runs for each batch of history: the records whose seq is above ?1, and up to ?2.
	records string
}

// migrations[n] leads from format n+1, and a new journal goes through all of them. Append, and edit none.
// [Reader] and [Note] may meet a file before the bridge has migrated it, and [salvage] one of any format.
var migrations []migration

// migrationBatch is how many records are migrated between two reports of progress.
const migrationBatch = 2000

// format is the user_version of a file that is up to date. It rises only if older releases can no longer use the file.
func format() int64 { return 1 + int64(len(migrations)) }

// migrate does all its work in the caller's transaction, so a kill leaves the old format whole.
func migrate(tx executor, progress func(text string)) error {
	version, err := pragma(tx, "user_version")
	for ; err == nil && version < format(); version++ {
		if err = migrations[version-1].run(tx, version+1, progress); err != nil {
			return fmt.Errorf("migrate to format %d, which left the journal as it was: %w", version+1, err)
		}
	}
	return err
}

func (m migration) run(tx executor, to int64, progress func(text string)) error {
	if err := exec(tx, m.schema); err != nil {
		return err
	}
	all, err := selectColumn[int64](tx, "SELECT seq FROM records ORDER BY seq")
	if err != nil {
		return err
	}
	for done := 0; done < len(all); done += migrationBatch {
		progress(fmt.Sprintf("migrating the journal to format %d: %d of %d records", to, done, len(all)))
		if err := exec(tx, m.records, all[done]-1, all[min(done+migrationBatch, len(all))-1]); err != nil {
			return err
		}
	}
	return exec(tx, fmt.Sprintf("PRAGMA user_version = %d", to))
}
