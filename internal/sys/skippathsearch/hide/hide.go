// Package hide empties PATH as the program starts. It is for skippathsearch alone.
//
// It works because Go initialises this package first: keep its imports to
// os alone, and its import path sorting before the clipboard package's.
package hide

import "os"

var path string

func init() {
	if path = os.Getenv("PATH"); path != "" {
		_ = os.Setenv("PATH", "") // it fails only for a bad name or value
	}
}

// Undo puts PATH back as it was.
func Undo() {
	if path != "" {
		_ = os.Setenv("PATH", path)
	}
}
