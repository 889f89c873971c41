package agent

import "errors"

// ErrForeign is the error for a payload from another program that runs this
// agent's hooks. That is no fault, so the hook sends nothing and nothing is counted.
var ErrForeign = errors.New("it comes from another program")
