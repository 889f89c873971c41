package store

import (
	"github.com/agenttui/agenttui/model"
	"github.com/agenttui/agenttui/ui/internal/rowset"
)

// Starts is what the form that starts a session keeps from one time to the next, whichever view opened it.
type Starts struct {
	// Last is the latest session that was asked for, and From the row that was then selected.
	Last model.NewSession
	From rowset.ID
	// Folders are those that sessions were started in, newest first.
	Folders []string
	// Unstarted are the forms that were closed with text in them, or whose start failed, oldest first.
	Unstarted []Unstarted
}

// Unstarted is a session that was asked for and has not started.
type Unstarted struct {
	model.NewSession
	// Err is nil if it was never tried.
	Err error
}
