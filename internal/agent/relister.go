package agent

// A Relister can give a recorded registry entry to another process, for a replay.
type Relister interface {
	Lister
	// Relist returns the entry as the process with this pid and start would have written it.
	Relist(entry []byte, pid int, started string) []byte
}
