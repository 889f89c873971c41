package agent

// An Interrupter is an agent whose turn can be ended by keys in its terminal.
type Interrupter interface {
	// InterruptKeys returns the keys to press, in order. They mean that only while the agent works.
	InterruptKeys() []Key
}

// Key is the byte that a terminal sends for a key.
type Key byte

// Escape is the Esc key.
const Escape Key = 0x1b
