package model

import "strings"

// Mute names a class of sessions that do not call the person when they finish,
// fail or die. Their requests still do. A session must match each field that is set.
type Mute struct {
	// Folder is a full path, and covers the folders below it.
	Folder string `json:"folder,omitempty"`
	Agent  Agent  `json:"agent,omitempty"`
	// Entrypoint is as [Session] has it.
	Entrypoint string `json:"entrypoint,omitempty"`
	// InConfig marks a mute from the config file, which only an edit of that file removes.
	InConfig bool `json:"in_config,omitempty"`
}

// ProblemMutes says that the file of mutes made from the dashboard cannot be read.
const ProblemMutes ProblemKind = "mutes"

// String describes the class, as in "claude sessions started by sdk-ts in /src/shop".
// It is foreign text: pass it through [Line] before it reaches a terminal.
func (m Mute) String() string {
	words := []string{"all", "sessions"}
	if m.Agent != "" {
		words[0] = string(m.Agent)
	}
	if m.Entrypoint != "" {
		words = append(words, "started by", m.Entrypoint)
	}
	if m.Folder != "" {
		words = append(words, "in", m.Folder)
	}
	return strings.Join(words, " ")
}
