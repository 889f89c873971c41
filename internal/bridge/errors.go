package bridge

import (
	"errors"
	"fmt"

	"github.com/agenttui/agenttui/bridgeclient"
)

// Refuse returns the error for a call that is turned away, and has changed nothing.
func Refuse(code bridgeclient.Code, format string, args ...any) error {
	return &bridgeclient.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// asConflict marks an error as the fault of the present state rather than of the bridge.
func asConflict(err error) error {
	if err == nil || errors.Is(err, ErrClosed) || errors.As(err, new(*bridgeclient.Error)) {
		return err
	}
	return Refuse(bridgeclient.CodeConflict, "%v", err)
}

// CountedError is a refusal that the service counts itself, if a second look does not undo it.
type CountedError struct{ error }

func (e CountedError) Unwrap() error { return e.error }
