package model

import (
	"errors"
	"fmt"
)

// Every error of a [Board] is an [EndedError], or matches one of these.
var (
	ErrNotFound = errors.New("not found")
	ErrInvalid  = errors.New("invalid")
	// ErrConflict is for something that the present state does not allow.
	ErrConflict = errors.New("conflict")
	ErrLimit    = errors.New("limit reached")
)

// boardError matches its kind, and reads as its message alone.
type boardError struct {
	kind    error
	message string
}

func failure(kind error, format string, args ...any) error {
	return &boardError{kind: kind, message: fmt.Sprintf(format, args...)}
}

func (e *boardError) Error() string { return e.message }
func (e *boardError) Unwrap() error { return e.kind }
