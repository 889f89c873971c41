package safefile

import (
	"errors"
	"os"
)

// Replace writes a private file in one step, so that a crash leaves the old content or the new.
// Only one call at a time may name a path: the draft has a fixed name, so that crashes cannot pile drafts up.
func Replace(path string, data []byte) error {
	draft, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(data)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		os.Remove(draft.Name())
	}
	return err
}
