package model

import (
	"encoding/json"
	"strings"
)

// Warnings are the warnings on a request, and a list in JSON. The zero value has none.
type Warnings struct {
	// lines is one string, so that a [Request] can still be compared with ==.
	lines string
}

// NewWarnings returns these warnings, each made into one safe line.
func NewWarnings(warnings ...string) Warnings {
	var lines []string
	for _, warning := range warnings {
		if warning != "" {
			lines = append(lines, Line(warning))
		}
	}
	return Warnings{strings.Join(lines, "\n")}
}

// Any reports whether there is a warning.
func (w Warnings) Any() bool { return w.lines != "" }

// List returns the warnings, the gravest first. It is never nil.
func (w Warnings) List() []string {
	if !w.Any() {
		return []string{}
	}
	return strings.Split(w.lines, "\n")
}

// Equal reports whether both have the same warnings in the same order. It lets
// a library such as go-cmp compare two of [Request].
func (w Warnings) Equal(other Warnings) bool { return w == other }

// MarshalJSON implements [json.Marshaler].
func (w Warnings) MarshalJSON() ([]byte, error) { return json.Marshal(w.List()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (w *Warnings) UnmarshalJSON(data []byte) error {
	var warnings []string
	if err := json.Unmarshal(data, &warnings); err != nil {
		return err
	}
	*w = NewWarnings(warnings...)
	return nil
}
