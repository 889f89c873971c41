package identity

import (
	"errors"
	"fmt"

	"github.com/agenttui/agenttui/model"
)

// ErrEnded is for an event of a session that its process has left. It is
// dropped, but its sender is no stranger.
var ErrEnded = errors.New("that session has ended")

// NotOwnError says why a session is not the sender's to report on.
type NotOwnError struct{ reason string }

func (e *NotOwnError) Error() string { return e.reason }

// NotOwn returns a [NotOwnError].
func NotOwn(format string, args ...any) error { return &NotOwnError{fmt.Sprintf(format, args...)} }

// IsNotOwn reports whether err is a [NotOwnError].
func IsNotOwn(err error) bool { return errors.As(err, new(*NotOwnError)) }

// TakenError says that a session cannot be launched, as another process runs it. It matches [model.ErrConflict].
type TakenError struct {
	Session model.SessionKey
	By      model.Process
}

func (e *TakenError) Error() string {
	return fmt.Sprintf("session %s already runs in pid %d", e.Session.ID, e.By.PID)
}

func (e *TakenError) Unwrap() error { return model.ErrConflict }
