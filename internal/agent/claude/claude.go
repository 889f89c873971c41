// Package claude is the adapter for Claude Code: its hooks, its permission
// decisions, and the registry, roster and transcripts in its config folder.
package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/agenttui/agenttui/internal/agent"
	"github.com/agenttui/agenttui/model"
)

const program = "claude"

// Adapter translates for Claude Code.
type Adapter struct{}

var (
	_ agent.Lister           = Adapter{}
	_ agent.SubagentFinder   = Adapter{}
	_ agent.ForkTracer       = Adapter{}
	_ agent.WorkerDetector   = Adapter{}
	_ agent.EntrypointFinder = Adapter{}
	_ agent.EditTaker        = Adapter{}
	_ agent.Pinner           = Adapter{}

	_ agent.ConversationDecoder = Adapter{}
	_ agent.SubagentLister      = Adapter{}
)

// Name implements [agent.Adapter].
func (Adapter) Name() model.Agent { return program }

func (a Adapter) key(id string) model.SessionKey {
	return model.SessionKey{Agent: a.Name(), ID: model.SessionID(id)}
}

// Recognize implements [agent.Adapter], for the native program, the versioned
// file that it links to, and the script in the npm packages.
func (Adapter) Recognize(command []string) bool {
	if len(command) == 0 {
		return false
	}
	folder, file := filepath.Split(command[0])
	folder = "/" + folder
	switch {
	case strings.TrimSuffix(strings.TrimSpace(file), ".exe") == program:
		return true
	case file == "cli.js":
		return strings.HasSuffix(folder, "/@anthropic-ai/claude-code/") ||
			strings.HasSuffix(folder, "/@anthropic-ai/claude-agent-sdk/")
	default:
		return file != "" && strings.HasSuffix(folder, "/claude/versions/")
	}
}

// Traits implements [agent.Adapter].
func (Adapter) Traits(args []string) agent.Traits {
	if len(args) > 1 && args[0] == "attach" && !strings.HasPrefix(args[1], "-") {
		return agent.Traits{Attaches: model.SessionID(args[1])}
	}
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return agent.Traits{
		Headless: agent.HasArg(args, "--print", "-p", "-cp", "-pc") && !agent.HasArg(args, "--permission-prompt-tool"),
		Lead:     model.SessionID(flagValue(args, "--parent-session-id")),
	}
}

// flagValue returns what follows a flag, as the next argument or after "=".
func flagValue(args []string, flag string) string {
	for i, arg := range args {
		if value, joined := strings.CutPrefix(arg, flag+"="); joined {
			return value
		}
		if arg == flag && i+1 < len(args) {
			return args[i+1]
		}
	}
	return ""
}

// IsWorker implements [agent.WorkerDetector].
func (Adapter) IsWorker(getenv agent.Getenv) bool { return getenv("CLAUDE_JOB_DIR") != "" }

// Entrypoint implements [agent.EntrypointFinder]. An SDK sets the variable for the process that it starts.
func (Adapter) Entrypoint(getenv agent.Getenv) string { return getenv("CLAUDE_CODE_ENTRYPOINT") }

// ConfigDir implements [agent.ConfigFinder]. It is empty when the environment names no folder.
func (Adapter) ConfigDir(getenv agent.Getenv) string {
	if dir := getenv("CLAUDE_CONFIG_DIR"); dir != "" {
		return filepath.Clean(dir)
	}
	if home := getenv("HOME"); home != "" {
		return filepath.Join(home, ".claude")
	}
	return ""
}

// ConfigDirOf implements [agent.ConfigFinder], for CONFIG/projects/PROJECT/ID.jsonl alone.
func (Adapter) ConfigDirOf(transcript string) (string, bool) {
	_, file := filepath.Split(transcript)
	projects := filepath.Dir(filepath.Dir(transcript))
	id, isTranscript := strings.CutSuffix(file, transcriptExt)
	if !isTranscript || id == "" || filepath.Base(projects) != "projects" ||
		!filepath.IsAbs(transcript) || slices.Contains(strings.Split(transcript, "/"), "..") {
		return "", false
	}
	return filepath.Dir(projects), true
}
