package bridgeclient

import (
	"errors"
	"net/http"

	"github.com/agenttui/agenttui/internal/wire"
)

// ErrUnreachable matches every error that left a call without an answer. The
// call may still have taken effect.
var ErrUnreachable = wire.ErrUnreachable

// Code names the reason for a refusal.
type Code string

// The codes, each with its HTTP status.
const (
	CodeBadRequest     Code = "bad_request"     // 400
	CodeUnauthorized   Code = "unauthorized"    // 401: no secret, or an old one
	CodeUnknownSession Code = "unknown_session" // 403
	CodeForbidden      Code = "forbidden"       // 403: the caller's role does not allow it
	CodeNotFound       Code = "not_found"       // 404
	CodeUnknownRoute   Code = "unknown_route"   // 404: the bridge may be older than its client
	CodeEnded          Code = "ended"           // 409: the request had already ended
	CodeConflict       Code = "conflict"        // 409
	CodeNoEdit         Code = "no_edit"         // 409: the request takes no edit
	CodeTooLarge       Code = "too_large"       // 413
	CodeLimit          Code = "limit"           // 429
	CodeInternal       Code = "internal"        // 500: the journal or tmux failed
)

// Error is a refusal by the bridge. The call changed nothing.
type Error struct {
	Code    Code   `json:"error"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Message }

// HasCode reports whether err is a refusal with this code.
func HasCode(err error, code Code) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == code
}

// IsTransient reports whether the next bridge might do what this one did not.
// One that is starting listens just before it writes its new secret.
func IsTransient(err error) bool {
	return errors.Is(err, ErrUnreachable) || HasCode(err, CodeUnauthorized)
}

func readError(response *http.Response) error {
	refusal, err := wire.ReadRefusal(response.Status, response.Body)
	if err != nil {
		return err
	}
	return &Error{Code: Code(refusal.Code), Message: refusal.Message}
}
