package model

// Limits on what the bridge holds. Past one, a report is refused, except that
// quarantined sessions, refused entries and bindings drop their oldest.
const (
	MaxReportBytes     = 16 << 20
	MaxReportDepth     = 100
	MaxSessions        = 5000
	MaxOpenRequests    = 256 // for each session
	MaxBindings        = 512
	MaxQuarantined     = 500
	MaxRefusedEntries  = 200
	MaxSessionIDLength = 256
)
