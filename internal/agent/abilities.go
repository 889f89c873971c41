package agent

import (
	"time"

	"github.com/agenttui/agenttui/model"
)

// Each interface here is an ability that an [Adapter] may have. Whoever needs
// one asks for it with a type assertion, and does without if the agent lacks it.

// A ConfigFinder knows where the agent keeps its own files.
type ConfigFinder interface {
	// ConfigDir returns the agent's folder for this environment.
	ConfigDir(getenv Getenv) string
	// ConfigDirOf returns the agent's folder that a transcript lies in.
	ConfigDirOf(transcript string) (string, bool)
}

// A Lister reads the agent's registry, its own list of running sessions.
type Lister interface {
	ConfigFinder
	// RegistryDir returns the folder with one listing for each process.
	RegistryDir(configDir string) string
	// ReadListing reads what the registry says of a process. It may be stale.
	// With an error, the listing has only its Drift, and the agent in Session.
	ReadListing(configDir string, pid int) (Listing, error)
}

// A TranscriptDecoder finds in a transcript the events that hooks miss.
type TranscriptDecoder interface {
	// DecodeTranscript returns the events in one line, with no Session set.
	DecodeTranscript(line []byte) ([]model.Event, Drift)
}

// A SubagentFinder knows where subagents write transcripts of their own.
type SubagentFinder interface {
	TranscriptDecoder
	// SubagentTranscript returns the path for a subagent of the session with this transcript.
	SubagentTranscript(transcript, subagent string) string
}

// A ConversationDecoder reads what was said and done from a transcript.
type ConversationDecoder interface {
	// DecodeConversation returns what one line says, whatever the lines around it are.
	// It reports false for a line that is no JSON object.
	DecodeConversation(line []byte, detail Detail) (Entry, bool)
	// FindSubagent returns the transcript of a subagent, if that is one of the session's own.
	// The id has only letters, digits, hyphens and underscores.
	FindSubagent(transcript, subagent string) (string, bool)
}

// A SubagentLister is an agent whose transcript leaves out the tokens of its subagents.
type SubagentLister interface {
	// SubagentTranscripts returns the transcripts of all the session's subagents.
	SubagentTranscripts(transcript string) []string
}

// A ForkTracer knows which sessions were forked from which.
type ForkTracer interface {
	ConfigFinder
	// Ancestors returns the sessions that this one was forked from, nearest first.
	Ancestors(configDir string, id model.SessionID) []model.SessionID
}

// A WorkerDetector can tell a session that the agent's daemon runs.
type WorkerDetector interface {
	// IsWorker reports whether a hook with this environment runs under the daemon.
	IsWorker(getenv Getenv) bool
}

// An EntrypointFinder can tell from a process's environment what started it.
type EntrypointFinder interface {
	// Entrypoint returns what [Listing.Entrypoint] will be, or "" if the environment does not say.
	Entrypoint(getenv Getenv) string
}

// An EditTaker is an agent that can be told to run another command than it asked for.
type EditTaker interface {
	// TakesEdit reports whether the reply to this request would apply [model.Ending.EditedCommand].
	TakesEdit(content model.Content) bool
}

// A Pinner is an agent whose command line can give a new session its id.
type Pinner interface {
	// JudgeArgs says what the agent would do with these arguments.
	JudgeArgs(args []Arg) CommandKind
	// SessionIDArgs returns the arguments that give a new session this id.
	SessionIDArgs(id model.SessionID) []string
}

// Arg is one argument of a command.
type Arg struct {
	Text string
	// Quoted says that it was written in quotes, as a prompt is and a subcommand is not.
	Quoted bool
}

// CommandKind is what an agent's command would do.
type CommandKind int

// The kinds of command. Where several apply, the greatest counts.
const (
	// NewSession starts a session that can be given an id.
	NewSession CommandKind = iota
	// OtherSession may run a session, but one whose id is not ours to choose.
	OtherSession
	// NoSession runs no session in this process, as with a subcommand or --help.
	NoSession
)

// Listing is one process in an agent's registry.
type Listing struct {
	Session model.SessionKey
	PID     int
	// Started is the process's start time in the agent's own words. It may be empty.
	Started string
	// Registered is when the listing was first written.
	Registered time.Time
	Facts      model.Facts
	Status     model.Status
	StatusAt   time.Time
	WaitingFor string
	// Dialog says that what waits is a dialog, such as one that the person opened,
	// which says nothing of the turn behind it.
	Dialog bool
	// NoSession marks a process that has no conversation, such as a daemon or a spare worker.
	NoSession bool
	// Unsure marks a listing of an unknown kind or status, which is no reason for a row.
	Unsure bool
	// Job names the background job that the process runs. ParkedJob names the one that its
	// conversation has moved to, after which its own session and status mean nothing.
	Job, ParkedJob string
	// Worker marks a background session, which Attach opens in a terminal.
	Worker bool
	Attach []string
	// Headless marks a session that has no terminal of any kind, such as an editor's.
	Headless bool
	// Entrypoint is the agent's word for what started the session, such as "cli" or "sdk-ts".
	Entrypoint string
	Drift      Drift
}
