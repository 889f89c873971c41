package agent

import "github.com/agenttui/agenttui/model"

const (
	// maxUnknown and maxUnknownName bound what one payload can make the bridge keep.
	maxUnknown     = 64
	maxUnknownName = 80
)

// Drift is what an adapter did not know in what it read. Agents change faster
// than agenttui does, so the bridge counts it and `doctor` shows it.
type Drift struct {
	// Version is the agent's, if what was read gives it. It is worth passing on even with nothing unknown.
	Version string    `json:"version,omitempty"`
	Unknown []Unknown `json:"unknown,omitempty"`
}

// Unknown is one event, tool or value that an adapter does not know.
type Unknown struct {
	Kind model.DriftKind `json:"kind"`
	Name string          `json:"name"`
}

// Note adds something unknown. The name is shown to the person, who may paste it
// into a bug report: it names an event, a tool or a value, and is never free text.
func (d *Drift) Note(kind model.DriftKind, name string) {
	if len(d.Unknown) < maxUnknown {
		d.Unknown = append(d.Unknown, Unknown{Kind: kind, Name: name[:min(len(name), maxUnknownName)]})
	}
}

// NoteValue adds an unknown value of a field, as "field=value". An empty value says nothing, and is left out.
func (d *Drift) NoteValue(kind model.DriftKind, field, value string) {
	if value != "" {
		d.Note(kind, field+"="+value)
	}
}

// Add takes in what was found in a later line of the same file.
func (d *Drift) Add(later Drift) {
	if later.Version != "" {
		d.Version = later.Version
	}
	d.Unknown = append(d.Unknown, later.Unknown...)
}
