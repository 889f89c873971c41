package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// ErrUnreachable matches every error that left a call without an answer.
var ErrUnreachable = errors.New("cannot reach the bridge")

// Unreachable returns an error that matches both its cause and [ErrUnreachable].
func Unreachable(cause error) error { return fmt.Errorf("%w: %w", ErrUnreachable, cause) }

// RefusalError is the bridge's reason for turning a call away. Package bridgeclient lists the codes.
type RefusalError struct {
	Code    string `json:"error"`
	Message string `json:"message"`
}

func (e *RefusalError) Error() string { return e.Message }

const maxRefusalBytes = 64 << 10

// ReadRefusal reads the body of a reply whose status is no success.
func ReadRefusal(status string, body io.Reader) (*RefusalError, error) {
	var refusal RefusalError
	if err := json.NewDecoder(io.LimitReader(body, maxRefusalBytes)).Decode(&refusal); err != nil || refusal.Code == "" {
		return nil, Unreachable(fmt.Errorf("unexpected reply %q", status))
	}
	return &refusal, nil
}
