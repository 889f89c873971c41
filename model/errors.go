package model

import (
	"errors"
	"fmt"
)

// Every refusal by a [Board] is an [EndedError], or matches one of these.
var (
	ErrNotFound = errors.New("not found")
	ErrInvalid  = errors.New("invalid")
	// ErrConflict is for something that the present state does not allow.
	ErrConflict = errors.New("conflict")
	ErrLimit    = errors.New("limit reached")
)

// refusal matches its kind, and reads as its message alone.
type refusal struct {
	kind    error
	message string
}

func refuse(kind error, format string, args ...any) error {
	return &refusal{kind: kind, message: fmt.Sprintf(format, args...)}
}

func (r *refusal) Error() string { return r.message }
func (r *refusal) Unwrap() error { return r.kind }
