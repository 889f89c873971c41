package ttywatch

// timeGrain is how coarsely a terminal's times are compared, in seconds.
const timeGrain = 1

// events is never opened on macOS, where the times are fine enough.
type events struct{}

func openEvents([]string) *events { return nil }

func (*events) take() Use { return Use{} }

func (*events) close() {}
