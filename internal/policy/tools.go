package policy

import (
	"slices"
	"strings"

	"github.com/agenttui/agenttui/model"
)

// Use is what a tool is for, whatever its agent calls it. A rule names a use by these words.
type Use string

// The uses.
const (
	RunsCommand Use = "Bash"
	EditsFiles  Use = "Edit"
	ReadsFiles  Use = "Read"
	Fetches     Use = "WebFetch"
	Other       Use = ""
)

// UseOf returns the use of a tool, by the names that agents have for them.
func UseOf(tool string) Use {
	switch strings.ToLower(tool) {
	case "bash", "shell", "sh", "monitor":
		return RunsCommand
	case "edit", "write", "multiedit", "notebookedit", "apply_patch", "patch":
		return EditsFiles
	case "read", "view_image":
		return ReadsFiles
	case "webfetch", "web_fetch":
		return Fetches
	default:
		return Other
	}
}

// sandboxTools ask for more room than the agent's sandbox gives.
var sandboxTools = []string{"request_permissions", "external_directory", "SandboxNetworkAccess"}

// shellArguments are those of a shell tool that have no bearing on what its command does.
var shellArguments = []string{
	"timeout", "timeout_ms", "run_in_background", "background", "persistent", "workdir", "description", "justification",
	"yield_time_ms", "max_output_tokens", "tty", "prefix_rule", "asks for", "tool",
}

// whyBarred says what, apart from its commands and its paths, keeps every allow rule from covering a call.
func whyBarred(content model.Content, call Call) string {
	switch {
	case call.Kind == model.KindQuestion || call.Kind == model.KindPlan:
		return "a " + string(call.Kind) + " is for the person"
	case call.Kind != model.KindApproval:
		return "it is an Unknown request"
	case content.Unclear != "":
		return model.Line(content.Unclear)
	case slices.Contains(sandboxTools, content.Tool) || slices.ContainsFunc(content.Fields, leavesSandbox):
		return "it asks to leave the sandbox"
	case call.Folder == "" || call.Root == "":
		return "its folder is not known"
	case call.Use == RunsCommand && content.Command == "":
		return "its command is not known"
	case call.Use != RunsCommand && content.Command != "":
		return "what " + content.Tool + " takes cannot be read as Bash"
	case (call.Use == EditsFiles || call.Use == ReadsFiles) && content.File == nil && len(content.Paths) == 0:
		return "its file is not known"
	}
	for _, field := range content.Fields {
		label, _, _ := strings.Cut(field.Label, "[")
		if call.Use == RunsCommand && !slices.Contains(shellArguments, label) && !isOff(field) {
			return "rules do not know its argument " + label
		}
	}
	return ""
}

func leavesSandbox(field model.Field) bool {
	label, _, _ := strings.Cut(field.Label, ".")
	asks := []string{"dangerouslyDisableSandbox", "sandbox_permissions", "with_escalated_permissions", "additional_permissions"}
	return slices.Contains(asks, label) && !isOff(field)
}

func isOff(field model.Field) bool {
	return slices.Contains([]string{"false", "use_default", "(none)", "(empty)"}, field.Value)
}
